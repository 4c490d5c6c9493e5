"""The rule behind a value, such as a derived stage, and the facts in it, as a person reads them."""

import re
import tomllib

from cantemist_uima.core.files import read_text
from cantemist_uima.lang.language import Language

#: Such as "UICC 8, breast: T2 if 20<size<=50". oncology/derivation/tables.py describes the conditions.
_RULE = re.compile(r"(?P<edition>[^,]+), (?P<scheme>[^:]+): (?P<result>.+?) if (?P<conditions>.+)")
_NAME = re.compile(r"\b[a-z_]{3,}\b")
_SIGNS = {"<=": " ≤ ", ">=": " ≥ ", "<": " < ", ">": " > ", "=": " = "}


class StagingWords:
    def __init__(self, language: Language) -> None:
        self._tables: dict[str, dict[str, str]] = tomllib.loads(read_text(language.folder / "staging.toml"))
        self._say = self._tables["phrases"]

    def fact(self, name: str) -> str:
        """One that the language does not name is shown as it is, with spaces."""
        return self._tables["facts"].get(name, name.replace("_", " "))

    def rule(self, text: str) -> str:
        """A rule in any other form, such as that of a user's field, stays as it is."""
        if text in self._say:
            return self._say[text]
        if not (match := _RULE.fullmatch(text)):
            axis, _, rest = text.partition(" ")
            return f"{axis} {self._say.get(rest, rest)}".strip()
        scheme = self._tables.get("schemes", {}).get(match["scheme"], match["scheme"])
        rows = (", ".join(map(self._condition, row.split())) for row in match["conditions"].split(" or "))
        result, conditions = match["result"].replace("stage", self._say["stage"]), f"; {self._say['or']} ".join(rows)
        return f"{result}: {conditions} ({match['edition']}, {scheme})"

    def _condition(self, condition: str) -> str:
        if condition[0].isupper():
            return condition.replace(",", "/")
        prefix = next((prefix for prefix in ("!", "2of:") if condition.startswith(prefix)), "")
        if (whole := self._tables["facts"].get(condition)) and prefix:
            return whole
        worded = _NAME.sub(lambda name: self.fact(name[0]), condition.removeprefix(prefix))
        worded = re.sub("|".join(_SIGNS), lambda sign: _SIGNS[sign[0]], worded).replace("|", f" {self._say['or']} ")
        return f"{self._say[prefix]} {worded}" if prefix else worded
