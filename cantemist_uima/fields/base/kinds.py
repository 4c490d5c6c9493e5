"""The types of values: how each is read from what a person types, shown, and kept as text."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.text import folded, one_line
from cantemist_uima.fields.base.label import Label
from cantemist_uima.fields.base.spellings import letters, same_word, spells
from cantemist_uima.lang.dates import parse_date

_NUMBER = r"\d{1,9}(?:[.,]\d+)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH = r"(?P<month>0?[1-9]|1[0-2])"
#: Registrars write 99 for an unknown day or month.
_YEAR_OR_MONTH = [
    re.compile(f"{_YEAR}(?:[-/.](?:{_MONTH}|99)(?:[-/.]99)?)?"),
    re.compile(f"{_YEAR}(?:(?P<month>0[1-9]|1[0-2])|99)99"),
    re.compile(f"(?:99[-/.])?(?:{_MONTH}|99)[-/.]{_YEAR}"),
]
_NAMED_MONTH = re.compile(rf"[^\W\d]{{3}}\D*{_YEAR}")


class InvalidValue(CantemistError):
    """The message does not quote the value, since a shifted row may hold a patient's name there."""

    def __init__(self, expected: Label) -> None:
        super().__init__(f"it is not {expected.en}")
        self.expected = expected


class Kind:
    """A type of value. A subclass writes `read` and `expected`."""

    name: ClassVar[str] = "text"
    #: A few words that complete "it is not ...".
    expected = Label("text", "un texto")

    @property
    def python_type(self) -> type:
        return str

    @property
    def values(self) -> Mapping[Any, Label]:
        """The allowed values, if there is a list of them."""
        return {}

    def parse(self, typed: object) -> Any:
        """The value that a person or a table's cell means, or None if it is empty or says "unknown".

        Raises:
            InvalidValue: It is no value of this kind.
        """
        text = "" if typed is None else one_line(self.text(typed)).lstrip("'")
        if not text or self.is_unknown(text):
            return None
        if (value := self.read(text)) is None:
            raise InvalidValue(self.expected)
        return value

    def is_unknown(self, text: str) -> bool:
        return not letters(text) or spells(text, "unknown")

    def read(self, text: str) -> Any:
        """None if the text is no value of this kind."""
        return text

    def text(self, value: Any) -> str:
        """As a mention or a feature in the CAS holds it. `parse` gives the value back."""
        if isinstance(value, list | tuple):
            return ", ".join(map(self.text, value))
        if isinstance(value, float):
            return f"{value:.10g}"
        return str(value).lower() if isinstance(value, bool) else str(value)

    def rank(self, value: Any) -> Any:
        """The key that sorts values from the lowest to the highest."""
        return value

    def show(self, value: Any, language: str = "en") -> str:
        return self.values[value].text(language) if value in self.values else self.text(value)


@dataclass(frozen=True)
class Text(Kind):
    def is_unknown(self, text: str) -> bool:
        return False


@dataclass(frozen=True)
class Choice(Kind):
    """One of some fixed words. A person may type the word or its label in any language."""

    name = "choice"
    labels: Mapping[str, Label]

    @property
    def values(self) -> Mapping[str, Label]:
        return self.labels

    @property
    def expected(self) -> Label:  # type: ignore[override]
        *others, last = self.labels
        shown = [label.text("es") for label in self.labels.values()]
        return Label(f"{', '.join(others)} or {last}", f"{', '.join(shown[:-1])} o {shown[-1]}")

    def rank(self, value: str) -> int:
        return list(self.labels).index(value)

    def is_unknown(self, text: str) -> bool:
        return self.read(text) is None and super().is_unknown(text)

    def read(self, text: str) -> str | None:
        if text in self.labels:
            return text
        names = {value: [name for name in (value, *label) if name] for value, label in self.labels.items()}
        for fits in (
            lambda value: folded(text) in map(folded, names[value]),
            lambda value: spells(text, value) or letters(text) in filter(None, map(letters, names[value])),
            lambda value: any(same_word(text, name) for name in names[value] if letters(name)),
        ):
            if len(fitting := list(filter(fits, names))) == 1:
                return fitting[0]
        return None


@dataclass(frozen=True)
class Code(Kind):
    """Text that fits a regular expression, once it is in capitals and without spaces."""

    name = "code"
    pattern: str
    example: str

    @property
    def expected(self) -> Label:  # type: ignore[override]
        return Label("of the form {}", "de la forma {}").format(self.example)

    def read(self, text: str) -> str | None:
        bare = text.replace(" ", "")
        return next((one for one in (text, bare, bare.upper(), bare.lower()) if re.fullmatch(self.pattern, one)), None)


@dataclass(frozen=True)
class Number(Kind):
    """With a decimal point or comma, and with or without its unit."""

    name = "number"
    least: float
    most: float
    whole: bool = False
    unit: str = ""

    @property
    def python_type(self) -> type:
        return int if self.whole else float

    @property
    def expected(self) -> Label:  # type: ignore[override]
        noun = Label("a whole number", "un número entero") if self.whole else Label("a number", "un número")
        return Label("{} from {} to {}", "{} de {} a {}").format(noun, self.text(self.least), self.show(self.most))

    def read(self, text: str) -> float | None:
        if not (match := re.fullmatch(rf"(-?{_NUMBER}) ?(?:{re.escape(self.unit)})?", text, re.IGNORECASE)):
            return None
        number = float(match[1].replace(",", "."))
        if not self.least <= number <= self.most or (self.whole and not number.is_integer()):
            return None
        return int(number) if number.is_integer() else number

    def show(self, value: float, language: str = "en") -> str:
        return f"{self.text(value).replace('.', Label('.', ',').text(language))} {self.unit}".strip()


@dataclass(frozen=True)
class Flag(Kind):
    """True or false. False is a value: a document denies the finding."""

    name = "bool"
    expected = Label("yes or no", "sí o no")

    @property
    def python_type(self) -> type:
        return bool

    @property
    def values(self) -> Mapping[bool, Label]:
        return {True: Label("yes", "sí"), False: Label("no", "no")}

    def read(self, text: str) -> bool | None:
        return True if spells(text, "true") else False if spells(text, "false") else None


@dataclass(frozen=True)
class Date(Kind):
    """YYYY-MM-DD, or YYYY-MM or YYYY where no more is known."""

    name = "date"
    expected = Label("a date such as 2024-03-25, 2024-03 or 2024", "una fecha como 25/03/2024, 03/2024 o 2024")

    def read(self, text: str) -> str | None:
        if match := next(filter(None, (pattern.fullmatch(text) for pattern in _YEAR_OR_MONTH)), None):
            return match["year"] + (f"-{int(match['month']):02}" if match["month"] else "")
        if _NAMED_MONTH.fullmatch(text) and (first := parse_date(f"1 {text}")):
            return f"{first:%Y-%m}"
        day = parse_date(text)
        return day.isoformat() if day else None


@dataclass(frozen=True)
class ListOf(Kind):
    """Some of a choice's values, in the order of the choice."""

    name = "list"
    item: Choice

    @property
    def python_type(self) -> type:
        return list

    @property
    def values(self) -> Mapping[str, Label]:
        return self.item.labels

    @property
    def expected(self) -> Label:  # type: ignore[override]
        return Label("a list of {}, with commas", "una lista de {}, con comas").format(self.item.expected)

    def read(self, text: str) -> list[str] | None:
        if (stored := set(text.split(", "))) <= self.item.labels.keys():
            return [value for value in self.item.labels if value in stored]
        items: set[str | None] = set()
        joined = " ".join("," if spells(word, "and") else word for word in text.split())
        for part in filter(None, map(str.strip, re.split(r"[,;|+\[\]\"']", text if self.item.read(text) else joined))):
            items |= {item} if (item := self.item.read(part)) else set(map(self.item.read, part.split()))
        return None if None in items else [value for value in self.item.labels if value in items]

    def show(self, value: list[str], language: str = "en") -> str:
        return ", ".join(self.item.show(item, language) for item in value)


@dataclass(frozen=True)
class Data(Kind):
    """Any JSON data: a hidden fact that other fields need."""

    name = "data"

    def parse(self, typed: object) -> Any:
        return typed

    def text(self, value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    def show(self, value: Any, language: str = "en") -> str:
        return self.text(value)
