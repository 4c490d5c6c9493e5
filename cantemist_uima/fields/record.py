"""The columns that say whose record it is and what it rests on. Their values are the record's own attributes."""

from cantemist_uima.fields import CanReg5, Date, Field, Flag, Kind, Label, Number, Text
from cantemist_uima.fields.base.places import Place, elements


class _Columns(Text):
    @property
    def python_type(self) -> type:
        return list


def _column(name: str, kind: Kind, heading: Label, en: str, es: str, *standards: Place) -> Field:
    return Field(name, kind, heading, Label(en, es), read_only=name != "reportable", standards=standards)


FIELDS = [
    _column(
        "patient",
        Text(),
        Label("Patient", "Paciente"),
        "The patient's id as it was given; the document's name if there is none.",
        "Identificador del paciente tal como se dio; si no lo hay, el nombre del documento.",
        CanReg5("RegNo"),
        *elements("person.person_source_value", "Patient.identifier"),
    ),
    _column(
        "tumour",
        Number(1, 999, whole=True),
        Label("Tumour", "Tumor"),
        "The patient's tumours are numbered from 1.",
        "Los tumores de cada paciente se numeran desde 1.",
    ),
    _column(
        "main",
        Flag(),
        Label("Main", "Principal"),
        "The tumour that the documents are chiefly about.",
        "El tumor del que tratan sobre todo los documentos.",
    ),
    _column(
        "reportable",
        Flag(),
        Label("Reportable", "Registrable"),
        "An affirmed malignant or in-situ tumour of the patient, or any in the central nervous system.",
        "Tumor maligno o in situ afirmado del paciente, o cualquiera del sistema nervioso central.",
    ),
    _column(
        "review",
        Text(),
        Label("Review", "Revisión"),
        "Why a person should look. Empty if nothing calls for it.",
        "Por qué debe revisarlo una persona. Vacío si nada lo pide.",
    ),
    _column(
        "date",
        Date(),
        Label("Date", "Fecha"),
        "Of the first document that affirms the tumour, as YYYY-MM-DD.",
        "Del primer documento que afirma el tumor, como AAAA-MM-DD.",
        *elements(mcode="Condition.recordedDate"),
    ),
    _column(
        "documents",
        Text(),
        Label("Documents", "Documentos"),
        "The documents that mention the tumour.",
        "Documentos que hablan del tumor.",
    ),
    _column(
        "evidence",
        Text(),
        Label("Evidence", "Evidencia"),
        "Where each value was read: document, offsets and words.",
        "Dónde se leyó cada valor: documento, posición y palabras.",
    ),
    _column(
        "set_by_person",
        Text(),
        Label("Set by a person", "Indicado por una persona"),
        "The values that a person gave in review.",
        "Valores que indicó una persona al revisar.",
    ),
    _column(
        "review_fields",
        _Columns(),
        Label("Columns in doubt", "Columnas dudosas"),
        "The columns that the reasons to review are about.",
        "Columnas a las que se refieren los motivos de revisión.",
    ),
]
