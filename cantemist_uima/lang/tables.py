"""The words of tables and of reports' headers. These have no language of their own, so all languages count."""

import re
from collections.abc import Iterable

from cantemist_uima.core.text import folded, one_line
from cantemist_uima.lang.language import Language, all_languages, from_all_languages
from cantemist_uima.lang.lists import forms

_BRACKETS = re.compile(r"\([^()]*\)|\[[^][]*\]")
_CAMEL_HUMP = re.compile(r"(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ])")


def _listed(group: str, languages: Iterable[Language]) -> list[str]:
    return [form for language in languages for line in language.lists("tables")[group].lines for form in forms(line)]


def letter_runs(text: str) -> list[str]:
    """Its words and numbers, folded."""
    return re.findall(r"[^\W_]+", folded(one_line(text)))


@from_all_languages
def table_words(group: str, language: Language | None = None) -> tuple[str, ...]:
    """A group's phrases in order, folded and without spaces or punctuation."""
    return tuple("".join(letter_runs(phrase)) for phrase in _listed(group, [language] if language else all_languages()))


@from_all_languages
def heading_key(heading: str) -> str:
    """Equal for "Fecha de nacimiento (dd/mm/aaaa)", "FECHA_NACIMIENTO" and "fechaNacimiento"."""
    words = letter_runs(_CAMEL_HUMP.sub(" ", _BRACKETS.sub(" ", heading)))
    return "".join(word for word in words if word not in table_words("heading filler"))


@from_all_languages
def heading_ranks(role: str) -> dict[str, int]:
    """The keys of a role's usual headings. The role's own name is the best, and has rank 0."""
    keys = dict.fromkeys([heading_key(role), *table_words(role)])
    return {key: rank for rank, key in enumerate(keys)}


def language_of_heading(heading: str, role: str) -> Language | None:
    return next((language for language in all_languages() if heading_key(heading) in table_words(role, language)), None)
