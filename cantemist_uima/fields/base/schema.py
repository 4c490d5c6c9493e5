"""All the fields of a record: the built-in ones, and a user's own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, TypeVar

from cassis import Cas

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.fields.base.declarations import declared_field, stored_declarations
from cantemist_uima.fields.base.field import Check, Field, Layer
from cantemist_uima.fields.base.kinds import Choice
from cantemist_uima.fields.base.label import Label
from cantemist_uima.fields.base.reasons import Doubt
from cantemist_uima.lang.wording import Wording, wording
from cantemist_uima.oncology.tumour import Reason

P = TypeVar("P")
_PACKAGE = "cantemist_uima.fields"
#: The columns whose places users' scripts rely on, each with its part of a case's page. Any others follow them.
_LAYOUT = (
    ("record", "patient tumour main reportable review date"),
    ("tumour", "site site_name laterality histology behaviour grade term"),
    ("stage", "t n m tnm stage distant_metastasis"),
    ("markers", "er pr her2 ki67 alk pdl1 egfr kras nras braf"),
    ("record", "documents evidence set_by_person review_fields"),
    ("patient", "sex birth_date age"),
    ("tumour", "incidence_date basis"),
    ("extent", "size_mm breslow_mm nodes_positive nodes_examined"),
    ("course", "ecog"),
    ("extent", "margins lvi pni gleason"),
    ("course", "recurrence treatments metastasis_sites"),
    ("stage", "derived_t derived_n derived_m derived_stage tnm_edition"),
    ("tumour", "icd10"),
)
_TOPICS = {column: topic for topic, columns in _LAYOUT for column in columns.split()}
#: The wording of these does not say which column is in doubt.
_ABOUT_ANY_COLUMN = (Reason.CONFLICT, Reason.UNCLEAR_OWNER, Reason.FAILED)
_NO_VALUE = Label("none", "ninguno")
#: An export of a registry file adds these.
REGISTRY_COLUMNS = ("case", "status", "changes", "notes", "row_key")


class Schema:
    """`schema[column]` is a field, and iterating gives them all in table order, the hidden ones too.

    Attributes:
        columns: The fields that a table shows.
        layers: Those that some field reads or declares, by label.
        read_labels: The labels of the mentions that some field reads.
        declarations: Those of the user's own fields.
    """

    def __init__(self, declarations: Sequence[str] = ()) -> None:
        fields, layers, checks = _built_in()
        self.declarations = list(declarations)
        self._fields = {field.column: field for field in fields}
        for field in map(declared_field, declarations):
            if field.column in self._fields or field.column in REGISTRY_COLUMNS:
                raise CantemistError(f"there are two columns called '{field.column}'. Give yours another name.")
            self._fields[field.column] = field
        self.columns = [field for field in self if not field.hidden]
        self.checks: list[Check] = [*(field.check for field in self if field.check), *checks]
        self.read_labels = {label for field in self for label in field.labels}
        declared = [*layers, *(layer for field in self for layer in field.layers if isinstance(layer, Layer))]
        self.layers: dict[str, Layer] = {}
        for layer in (*declared, *(field.own_layer(label) for field in self for label in field.labels)):
            self.layers.setdefault(layer.label, layer)
        self._organs = {(label, one.code): one.organs for one in self if one.organs for label in one.labels}
        self._wordings: dict[str, Wording] = {}

    def __getitem__(self, column: str) -> Field:
        return self._fields[column]

    def __contains__(self, column: object) -> bool:
        return column in self._fields

    def __iter__(self) -> Iterator[Field]:
        return iter(self._fields.values())

    @staticmethod
    def topic(column: str) -> str:
        """record, patient, tumour, extent, stage, markers, course or other."""
        return _TOPICS.get(column, "other")

    def shows(self, column: str) -> bool:
        return column in self and not self[column].hidden

    def placed(self, kind: type[P]) -> list[tuple[Field, P]]:
        """The columns that have a place of this kind in a standard, each with that place."""
        return [(field, place) for field in self.columns for place in field.standards if isinstance(place, kind)]

    def not_held(self, standard: str) -> list[Field]:
        """The columns that "canreg5", "omop" or "mcode" has no place for."""
        return [
            field
            for field in self.columns
            if not any(place.standard == standard and place.place for place in field.standards)
        ]

    def expanded(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """A person's values, with each that stands for others, such as a whole TNM, replaced by those."""
        setting = {column: sets for column in values if column in self and (sets := self[column].sets)}
        implied = {name: one for column, sets in setting.items() for name, one in sets(values[column]).items()}
        return implied | {column: value for column, value in values.items() if column not in setting}

    def organs(self, label: str, code: str) -> str:
        """The sites that such a finding is usually about. Of several codes, the first counts."""
        return self._organs.get((label, code.lower().partition(" ")[0])) or self._organs.get((label, None), "")

    def review_text(self, doubts: Iterable[Doubt], language: str = "en") -> str | None:
        """Each reason once, with what it is about: "the documents conflict: HER2 positive / negative"."""
        details: dict[str, dict[str, None]] = {}
        for doubt in doubts:
            details.setdefault(doubt.wording.text(language), {})[self._detail(doubt, language)] = None
        listed = ((reason, ", ".join(filter(None, own))) for reason, own in details.items())
        return "; ".join(f"{reason}: {own}" if own else reason for reason, own in listed) or None

    def doubt_text(self, doubt: Doubt, language: str = "en") -> str:
        return self.review_text([doubt], language) or ""

    def _detail(self, doubt: Doubt, language: str) -> str:
        if not (doubt.columns and self.shows(doubt.columns[0])):
            return ""
        field = self[doubt.columns[0]]
        shown = [field.show(value, language) or _NO_VALUE.text(language) for value in doubt.values]
        values = " / ".join(shown) if len(shown) > 1 else ""
        heading = field.heading.text(language) if doubt.reason in _ABOUT_ANY_COLUMN else ""
        return f"{heading} {values}".strip()

    def wording(self, language: str = "en") -> Wording:
        """The words of pages and workbooks, with the fields' own."""
        if language not in self._wordings:

            def names(kinds: Iterable[object]) -> dict[str, str]:
                choices = (kind for kind in kinds if isinstance(kind, Choice))
                worded = (item for kind in choices for item in kind.labels.items() if not item[0].isdigit())
                return {value: label.text(language) for value, label in worded}

            columns = {one.column: [one.heading.text(language), one.meaning.text(language)] for one in self.columns}
            values = {field.column: names([getattr(field.kind, "item", field.kind)]) for field in self.columns}
            values["label"] = {label: layer.heading.text(language) for label, layer in self.layers.items()}
            values["value"] = names(layer.value for layer in reversed(self.layers.values()))
            self._wordings[language] = wording(language).including("tumours", columns, values)
        return self._wordings[language]


@cache
def _built_in() -> tuple[list[Field], list[Layer], list[Check]]:
    """The `FIELDS`, `LAYERS` and `CHECKS` of each module in the package."""
    names = sorted(module.name for module in iter_modules(import_module(_PACKAGE).__path__) if not module.ispkg)
    modules = [import_module(f"{_PACKAGE}.{name}") for name in names]
    fields, layers, checks = (
        [item for module in modules for item in getattr(module, name, ())] for name in ("FIELDS", "LAYERS", "CHECKS")
    )
    places = {column: place for place, column in enumerate(_TOPICS)}
    return sorted(fields, key=lambda field: places.get(field.column, len(places))), layers, checks


@lru_cache(maxsize=16)
def schema_with(*declarations: str) -> Schema:
    return Schema(declarations)


def schema_in(cas: Cas) -> Schema:
    """The built-in fields, and those that the document declares."""
    return schema_with(*stored_declarations(cas))


def schema_of(summaries: Iterable[Mapping[str, Any]] = ()) -> Schema:
    """The built-in fields, and those that these summaries declare."""
    declared = dict.fromkeys(one for summary in summaries for one in summary.get("fields", ()))
    # Of two versions of one column's declaration, the later summary's holds.
    by_column = {declared_field(one).column: one for one in declared}
    return schema_with(*by_column.values())
