"""The words that people read in the HTML report and the workbook, in each language."""

from copy import copy

from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.lang import LANGUAGES
from cantemist_uima.lang.language import Language, get_language
from cantemist_uima.lang.sections import section_role


class Wording:
    def __init__(self, language: Language) -> None:
        self.language, tables = language.code, language.phrases("wording")
        self.phrases: dict[str, str] = tables["phrases"]
        self.statuses: dict[str, str] = tables["statuses"]
        #: For each column whose values are fixed words for programs, what a person reads instead.
        self.values: dict[str, dict[str, str]] = tables["values"]
        self._sections: dict[str, str] = tables["sections"]
        self._columns: dict[str, list[str]] = tables["columns"]

    def including(self, table: str, columns: dict[str, list[str]], values: dict[str, dict[str, str]]) -> "Wording":
        """A copy with the columns of one more table. Other tables share them, unless they have their own."""
        more = copy(self)
        more._columns = columns | self._columns | {f"{table}.{name}": words for name, words in columns.items()}
        more.values = self.values | values
        return more

    def heading(self, column: str, table: str = "") -> str:
        """A user's own column keeps its name."""
        return self._column(column, table)[0]

    def meaning(self, column: str, table: str = "") -> str:
        return self._column(column, table)[1]

    def value(self, column: str, value: object) -> str:
        if isinstance(value, bool):
            return self.phrases["yes" if value else "no"]
        return self.values.get(column, {}).get(str(value), str(value))

    def section(self, name: str | None) -> str | None:
        return self._sections.get(section_role(name) or "", name and name.replace("_", " "))

    def _column(self, column: str, table: str) -> list[str]:
        found = self._columns.get(f"{table}.{column}") or self._columns.get(column)
        return found or [column, self.phrases["kept_column"]]


def check_language(language: str) -> None:
    if language not in LANGUAGES:
        raise CantemistError(f"--language {language}: there is no such language. {suggest(language, LANGUAGES)}")


def wording(language: str = "en") -> Wording:
    check_language(language)
    return get_language(language).get(Wording)
