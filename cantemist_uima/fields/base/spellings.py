"""The other ways in which registrars write a heading or a value, from each language's registry_table.txt."""

import re

from cantemist_uima.core.text import folded
from cantemist_uima.lang.language import Language, all_languages


def letters(text: str) -> str:
    """Without letter case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", folded(text))


def _spellings(language: Language) -> dict[str, frozenset[str]]:
    return {name: frozenset(map(letters, group.words())) for name, group in language.lists("registry_table").items()}


def spells(text: str, value: str, group: str = "value") -> bool:
    """Whether `text` is the value's own name, or stands under `[value NAME]` in some language."""
    key = letters(text)
    listed = (language.get(_spellings).get(f"{group} {value}", ()) for language in all_languages())
    return bool(key) and (key == letters(value) or any(key in words for words in listed))


def same_word(text: str, word: str) -> bool:
    """Apart from gender and number."""
    one, other = letters(text), letters(word)
    return one == other or any(
        stem(one) == stem(other) for stem in (language.stemmer("site") for language in all_languages())
    )
