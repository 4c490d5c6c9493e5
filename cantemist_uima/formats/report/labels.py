"""The words of a page in one language: its phrases, and the names of columns, values and codes."""

from typing import Any, NamedTuple

from cantemist_uima.fields import Schema
from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.lang.sites import site_name
from cantemist_uima.lang.staging_words import StagingWords
from cantemist_uima.oncology.codes import parse_code


class Shown(NamedTuple):
    """A value as a person reads it. A coded one has both parts."""

    code: str = ""
    name: str = ""

    def __str__(self) -> str:
        return f"{self.code} {self.name}".strip()


class Labels:
    def __init__(self, schema: Schema, language: str) -> None:
        self.schema, self.language = schema, language
        self.words = schema.wording(language)
        self.staging = get_language(language).get(StagingWords)
        self.say = self.words.phrases | get_language(language).phrases("report")

    def heading(self, column: str) -> str:
        return self.schema[column].heading.text(self.language)

    def shown(self, column: str, value: Any, behaviour: str | None = None) -> Shown | None:
        """A histology is named with its `behaviour`, if that is known."""
        if value is None or value == []:
            return None
        if column == "site":
            return Shown(value, self.site_name(value))
        if column == "histology":
            code = f"{value}/{behaviour}" if behaviour else value
            return Shown(code, self.morphology_name(f"{value}/{behaviour or 3}"))
        name = self.schema[column].show(value, self.language)
        is_coded = isinstance(value, str) and value.isdigit() and not name.startswith(value)
        return Shown(value if is_coded else "", name)

    def text(self, column: str, value: Any) -> str:
        return str(self.shown(column, value) or "")

    @staticmethod
    def share(part: float) -> str:
        return f"{part * 100:.0f}\xa0%"

    def site_name(self, code: str) -> str:
        return site_name(code, get_language(self.language)) or site_name(code) or ""

    def morphology_name(self, code: str) -> str:
        own = tumour_vocabulary(get_language(self.language)).nearest_name(code)
        return own or tumour_vocabulary().nearest_name(code) or ""

    def code_meaning(self, text: str | None) -> str | None:
        """What follows the histology in a morphology code, such as /32/H."""
        if not (code := parse_code(text)):
            return None

        def digit(column: str, value: str) -> str:
            return self.say.get(f"{column}_{value}") or self.schema[column].show(value, self.language)

        parts = [f"/{code.behaviour} {digit('behaviour', code.behaviour)}"]
        parts += [f"{code.grade} {digit('grade', code.grade)}"] if code.grade else []
        parts += [f"{code.modifier} {self.say['more_specific']}"] if code.modifier else []
        return ", ".join(parts)
