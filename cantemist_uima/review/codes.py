"""Finds the codes of sites and morphologies by their names, for a person to pick from."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from cantemist_uima.core.text import folded
from cantemist_uima.formats.report.labels import Labels, Shown
from cantemist_uima.lang.language import Language, all_languages
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.lang.sites import ORGAN, site_entries, site_name

_MOST_OFFERED = 30
#: The wordings of each code, as folded words.
_Names = Mapping[str, Sequence[Sequence[str]]]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", folded(text))


def _sites(language: Language) -> _Names:
    entries = site_entries(language).items()
    return {
        code: [_words(name), *map(_words, entry.words(ORGAN))]
        for code, entry in entries
        if (name := site_name(code, language))
    }


def _morphologies(language: Language) -> _Names:
    """Only behaviours 0 to 3, since a record is of the primary."""
    vocabulary, names = tumour_vocabulary(language), defaultdict[str, list[Sequence[str]]](list)
    for term in vocabulary.terms.values():
        if term.current[-1] in "0123":
            names[term.current].append(term.words)
    return {code: [_words(vocabulary.name(code) or ""), *wordings] for code, wordings in names.items()}


_NAMES: dict[str, Callable[[Language], _Names]] = {"site": _sites, "histology": _morphologies}
CODED_COLUMNS = tuple(_NAMES)


@cache
def code_names(column: str) -> _Names:
    """In every language: a registrar may type the document's words on a page in another language."""
    names = defaultdict[str, list[Sequence[str]]](list)
    for language in all_languages():
        for code, wordings in language.get(_NAMES[column]).items():
            names[code] += wordings
    return names


def find_codes(column: str, typed: str, labels: Labels) -> list[Shown]:
    """Each typed word starts a word of the name. The name with the least left untyped comes first."""
    names, words = code_names(column), _words(typed)
    if start := re.match(r"\s*[CM]?-?(\d[\d./]*)(?!\w)", typed, re.IGNORECASE):
        digits = _digits(start[1])
        codes = sorted((code for code in names if _digits(code).startswith(digits)), key=_usual_first)
    else:
        ranked = ((_untyped(words, names[code]), code) for code in names if words)
        codes = [code for *_, code in sorted((rank, _usual_first(code), code) for rank, code in ranked if rank)]
    name = labels.site_name if column == "site" else labels.morphology_name
    return [Shown(code, name(code)) for code in codes[:_MOST_OFFERED]]


def _digits(code: str) -> str:
    return re.sub(r"\D", "", code)


def _usual_first(code: str) -> tuple[str, bool, str]:
    """A histology typed alone is mostly malignant, and an organ typed alone has no stated part."""
    return re.split(r"[./]", code)[0], not code.endswith(("/3", ".9")), code


def _untyped(typed: Sequence[str], wordings: Sequence[Sequence[str]]) -> tuple[int, int] | None:
    """The words, and then the letters, that the best wording has beyond those typed. None if no wording fits."""
    fitting = (words for words in wordings if all(any(word.startswith(one) for word in words) for one in typed))
    return min(((len(words), sum(map(len, words))) for words in fitting), default=None)
