"""The declaration of a field, and of a layer of mentions that fields read."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.fields.base.kinds import Kind, ListOf
from cantemist_uima.fields.base.label import Label
from cantemist_uima.fields.base.places import Place
from cantemist_uima.fields.base.reasons import Doubt
from cantemist_uima.fields.base.result import Result
from cantemist_uima.fields.base.rules import RULES

if TYPE_CHECKING:
    from cantemist_uima.fields.base.case import Case

Compute = Callable[["Case"], Result | None]
Check = Callable[["Case"], Iterable[Doubt]]


@dataclass(frozen=True)
class Layer:
    """The mentions of one label. `value` and `code` say what a person may type in those features."""

    label: str
    heading: Label
    value: Kind | None = None
    code: Kind | None = None
    #: Its name in INCEpTION, if that is not the label in mixed case.
    name: str = ""
    #: Its mentions belong to no one tumour, as a date does not. Fields read them by `Case.patient_observations`.
    of_patient: bool = False


@dataclass(frozen=True, eq=False)
class Field:
    """A column of the tumour record. Tables, workbooks, pages, the registry file and `evaluate` follow it.

    Attributes:
        column: Its name in tables: lower-case letters, digits and underscores.
        kind: The type of its values, such as `Choice` or `Number`. An unknown value is None; 0 and False are values.
        heading: Its name for people.
        meaning: What it holds, in a sentence.
        layers: The labels of the mentions that it reads. A `Layer` stands for one whose values are not the field's.
        code: It reads only the mentions with this code.
        organs: The sites that such a finding is usually about, such as "C18 C20". They assign it to a tumour where
            the text does not.
        merge: How the value comes from all that the documents state: `first`, `last`, `highest`, `lowest`, `any` for
            a `Flag`, `all` for a `ListOf`, or a function of the `Case`. A `Choice` goes from its lowest value to its
            highest.
        stable: The value seldom changes, so a person should look if the documents give two.
        derive: In place of `merge`, a function that reads other values only. It runs again after a correction.
        check: Gives the doubts about the final values. It runs again after a correction.
        sets: For a derived value that a person may type: gives the values that it stands for.
        of_patient: It belongs to the patient, and reads the findings of all their documents.
        hidden: It is a fact that other fields need, and has no column.
        read_only: A person cannot set it.
        score: The figure that `evaluate` counts it in. Unset, it has its own.
        standards: Its places in the standards: a `CanReg5`, an `Omop` and an `Mcode`, or any of them.
    """

    column: str
    kind: Kind
    heading: Label
    meaning: Label = Label("")  # noqa: RUF009
    _: KW_ONLY
    layers: Sequence[str | Layer] = ()
    code: str | None = None
    organs: str = ""
    merge: str | Compute = "first"
    stable: bool = False
    derive: Compute | None = None
    check: Check | None = None
    sets: Callable[[Any], Mapping[str, Any]] | None = None
    of_patient: bool = False
    hidden: bool = False
    read_only: bool = False
    score: str = ""
    standards: Sequence[Place] = ()

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", self.column):
            raise CantemistError(f"the column '{self.column}' needs a name of lower-case letters, digits and _.")
        if not (isinstance(self.kind, Kind) and isinstance(self.heading, Label) and isinstance(self.meaning, Label)):
            raise CantemistError(f"the column '{self.column}' needs a kind, such as Text(), and a Label as heading.")
        if isinstance(self.layers, str):
            raise CantemistError(f"the layers of the column '{self.column}' are a list. Put brackets around them.")
        if isinstance(self.standards, Place) or not all(isinstance(place, Place) for place in self.standards):
            raise CantemistError(f"the standards of the column '{self.column}' are a list of CanReg5, Omop and Mcode.")
        if isinstance(self.merge, str) and self.merge not in RULES:
            raise CantemistError(f"the column '{self.column}' has no such merge. {suggest(self.merge, RULES)}")
        if self.merge == "all" and not isinstance(self.kind, ListOf):
            raise CantemistError(f"the column '{self.column}' merges with 'all', so its kind must be a ListOf.")

    @cached_property
    def labels(self) -> list[str]:
        """Those of its layers."""
        return [layer.label if isinstance(layer, Layer) else layer for layer in self.layers]

    @property
    def is_derived(self) -> bool:
        return self.derive is not None

    @property
    def editable(self) -> bool:
        return not (self.read_only or self.hidden)

    def parse(self, typed: object) -> Any:
        """The value that a person means, in either language. None if it is empty. Raises `InvalidValue`."""
        return self.kind.parse(typed)

    def show(self, value: Any, language: str = "en") -> str:
        return "" if value is None else self.kind.show(value, language)

    def own_layer(self, label: str) -> Layer:
        """For a label that no `Layer` declares: its mentions hold the field's own values."""
        return Layer(label, self.heading, self.kind.item if isinstance(self.kind, ListOf) else self.kind)
