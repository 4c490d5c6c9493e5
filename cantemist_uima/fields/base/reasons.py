"""Why a person should look at a record."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from cantemist_uima.fields.base.label import Label
from cantemist_uima.oncology.tumour import Reason

_CORE = ("site", "histology", "behaviour")
#: Each reason's wording, and the columns that it is about unless a field says otherwise.
_REASONS = {
    Reason.ONLY_SUSPECTED: (Label("only a suspicion", "solo es una sospecha"), ("reportable", *_CORE)),
    Reason.PASSING_MENTION: (Label("named only in passing", "solo se nombra de pasada"), ("reportable", *_CORE)),
    Reason.CONFLICT: (Label("the documents conflict", "los documentos no coinciden"), ("histology",)),
    Reason.UNKNOWN_PRIMARY: (Label("unknown primary", "primario desconocido"), ("site",)),
    Reason.DOUBTFUL_SITE: (Label("the site is doubtful", "la localización es dudosa"), ("site",)),
    Reason.DOUBTFUL_CODE: (
        Label("the morphology code is doubtful", "el código de morfología es dudoso"),
        ("histology",),
    ),
    Reason.UNSPECIFIC_HISTOLOGY: (
        Label("no histological type is stated", "no consta el tipo histológico"),
        ("histology",),
    ),
    Reason.IMPLAUSIBLE: (
        Label("the histology is unusual at this site", "histología inusual en esta localización"),
        ("site", "histology"),
    ),
    Reason.NO_SIDE: (Label("a paired organ with no side", "órgano par sin lateralidad"), ("laterality",)),
    Reason.SECOND_PRIMARY: (Label("a possible second primary", "posible segundo primario"), ("tumour",)),
    Reason.NO_PATIENT_ID: (Label("the patient is not identified", "el paciente no está identificado"), ("patient",)),
    Reason.SIMILAR_PATIENT_ID: (
        Label("another patient has almost the same id", "otro paciente tiene un identificador casi igual"),
        ("patient",),
    ),
    Reason.PRELIMINARY_REPORT: (Label("a report is preliminary", "un informe es preliminar"), _CORE),
    Reason.OTHER_LANGUAGE: (
        Label("written in a language that is not supported", "escrito en un idioma no admitido"),
        ("reportable", *_CORE),
    ),
    Reason.UNCLEAR_OWNER: (Label("a value may be another tumour's", "un dato puede ser de otro tumor"), ()),
    Reason.FAILED: (Label("a value could not be worked out", "no se pudo calcular un dato"), ()),
    Reason.UNUSED_CORRECTION: (
        Label("a corrected mention did not reach the record", "una mención corregida no llegó al registro"),
        ("site", "laterality", "histology"),
    ),
}
_PLACES = {reason.value: place for place, reason in enumerate(Reason)}


class Doubt(NamedTuple):
    #: A key for programs, such as `conflict`.
    reason: str
    wording: Label
    columns: Sequence[str] = ()
    #: The rival values of the first column, the chosen one first.
    values: Sequence[Any] = ()
    #: The value is nearly always right, so this counts only in a record that a person must open anyway.
    minor: bool = False

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> "Doubt":
        reason, wording, columns, values, *minor = data
        return cls(reason, Label(*wording), tuple(columns), tuple(values), *minor)


def doubt(reason: Reason, *columns: str, values: Iterable[Any] = ()) -> Doubt:
    """One of the reasons that several fields and the linker share."""
    wording, usual_columns = _REASONS[reason]
    return Doubt(reason.value, wording, columns or usual_columns, _distinct(values))


def conflict(column: str, values: Iterable[Any]) -> Doubt:
    return doubt(Reason.CONFLICT, column, values=values)


def in_order(doubts: Iterable[Doubt]) -> list[Doubt]:
    """Each once: the shared reasons in their own order, and then the fields' own."""
    frozen = (one._replace(columns=tuple(one.columns), values=tuple(one.values)) for one in doubts)
    return sorted(_distinct(frozen), key=lambda one: _PLACES.get(one.reason, len(_PLACES)))


def _distinct(items: Iterable[Any]) -> tuple[Any, ...]:
    """A value may be a list, so they are compared and not hashed."""
    distinct: list[Any] = []
    for item in items:
        if item not in distinct:
            distinct.append(item)
    return tuple(distinct)
