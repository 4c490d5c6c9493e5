"""Words that people read, in each language."""

from typing import NamedTuple


class Label(NamedTuple):
    """A heading, a meaning or the name of a value. Without Spanish words, the English ones are shown."""

    en: str
    es: str = ""

    def text(self, language: str = "en") -> str:
        return (language in self._fields and getattr(self, language)) or self.en

    def format(self, *parts: object) -> "Label":
        """Fill in each `{}`. A part that is a `Label` goes in in the same language."""

        def filled(language: str) -> str:
            return self.text(language).format(*(one.text(language) if isinstance(one, Label) else one for one in parts))

        return Label(*map(filled, self._fields))
