"""The words of lang/*/cases.toml."""

import tomllib
from functools import cache
from importlib.resources import files

from cantemist_uima.fields import Label

LANGUAGES = ("en", "es")


@cache
def phrases(language: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((files("cantemist_uima.lang") / language / "cases.toml").read_text(encoding="utf-8"))


def phrase(language: str, group: str, key: str, /, **facts: object) -> str:
    """A fact that is a `Label` is put in the language too."""
    worded = {name: fact.text(language) if isinstance(fact, Label) else fact for name, fact in facts.items()}
    return phrases(language)[group][key].format(**worded)


def label(group: str, key: str) -> Label:
    return Label(*(phrases(language)[group][key] for language in LANGUAGES))


def phrase_list(group: str, key: str) -> list[str]:
    """The words of an entry in every language."""
    return [word for words in label(group, key) for word in words.split()]
