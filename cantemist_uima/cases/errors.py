"""Why the registry refused something, in either language."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cantemist_uima.cases.phrases import phrase
from cantemist_uima.core.errors import CantemistError

if TYPE_CHECKING:
    from cantemist_uima.cases.model import Case, Decision


class Refusal(CantemistError):
    """`key` names its wording in the `errors` of lang/*/cases.toml, and `facts` fill that in."""

    def __init__(self, key: str, /, **facts: object) -> None:
        super().__init__(key)
        self.key, self.facts = key, facts

    def text(self, language: str) -> str:
        return phrase(language, "errors", self.key, **self.facts)

    def __str__(self) -> str:
        return self.text("en")


class FileFault(Refusal):
    """The registry file cannot be read or written."""


class NotFound(Refusal):
    """There is no such case, patient, document or decision."""


class WrongValue(Refusal):
    """A column cannot hold what a person typed."""

    @property
    def column(self) -> str:
        return str(self.facts["column"])


class Conflict(Refusal):
    """The case changed after the person saw it: by `decision` or, if that is None, by its documents."""

    def __init__(self, case: "Case", decision: "Decision | None") -> None:
        if decision:
            super().__init__("changed_by_person", case=case.id, who=decision.who, when=decision.when)
        else:
            super().__init__("changed_by_documents", case=case.id)
        self.case, self.decision = case, decision


class Problem(Refusal):
    """What is wrong at one `place` of an edited table, such as the cell H12."""

    def __init__(self, place: str, cause: Refusal) -> None:
        super().__init__(cause.key, **cause.facts)
        self.place = place

    def text(self, language: str) -> str:
        return f"{self.place}: {super().text(language)}"


class ImportRefused(Refusal):
    _MOST_SHOWN = 100

    def __init__(self, path: object, problems: Sequence[Problem]) -> None:
        super().__init__("import_refused", path=path, count=len(problems))
        self.problems = problems

    def text(self, language: str) -> str:
        shown = (f"  {problem.text(language)}" for problem in self.problems[: self._MOST_SHOWN])
        return "\n".join([super().text(language), *shown])
