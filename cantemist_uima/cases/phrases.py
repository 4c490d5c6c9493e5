"""The words of lang/*/cases.toml."""

from cantemist_uima.fields import Label
from cantemist_uima.lang import LANGUAGES
from cantemist_uima.lang.language import get_language


def phrase(language: str, group: str, key: str, /, **facts: object) -> str:
    """A fact that is a `Label` is put in the language too."""
    worded = {name: fact.text(language) if isinstance(fact, Label) else fact for name, fact in facts.items()}
    template: str = get_language(language).phrases("cases")[group][key]
    return template.format(**worded)


def label(group: str, key: str) -> Label:
    return Label(*(get_language(language).phrases("cases")[group][key] for language in LANGUAGES))


def phrase_list(group: str, key: str) -> list[str]:
    """The words of an entry in every language."""
    return [word for words in label(group, key) for word in words.split()]
