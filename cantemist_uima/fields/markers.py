"""Receptors, mutations and the Ki-67 index."""

import re
from functools import partial

from cantemist_uima.core.labels import MARKER
from cantemist_uima.fields import Case, Choice, Field, Kind, Label, Layer, Number, Observation, Result
from cantemist_uima.fields.base.places import MARKER_TEST, loinc, measured, snomed
from cantemist_uima.fields.base.preference import authority, best_of_each_document
from cantemist_uima.fields.base.rules import with_rivals
from cantemist_uima.fields.base.spellings import letters

_EQUIVOCAL = "equivocal"
_EXPRESSED = {
    "positive": Label("positive", "positivo"),
    "negative": Label("negative", "negativo"),
    _EQUIVOCAL: Label("equivocal", "dudoso"),
}
_MUTATED = {"mutated": Label("mutated", "mutado"), "wild_type": Label("wild type", "no mutado")}
#: LOINC's codes for ALK and PD-L1 name a method or a clone, which the record does not know.
_TESTS = {
    "er": loinc("16112-5"),
    "pr": loinc("16113-3"),
    "her2": loinc("48676-1"),
    "ki67": loinc("29593-1"),
    "egfr": loinc("21665-5"),
    "kras": loinc("21702-6"),
    "nras": loinc("21719-0"),
}
_RESULTS = {
    "positive": snomed("10828004"),
    "negative": snomed("260385009"),
    _EQUIVOCAL: snomed("42425007"),
    "mutated": snomed("260373001"),
    "wild_type": snomed("260415000"),
}
_SIGNS = {"+": "positive", "++": "positive", "+++": "positive", "-": "negative"}


class _Expression(Choice):
    def read(self, text: str) -> str | None:
        return _SIGNS.get(text.strip("()")) or super().read(text)


class _Percentage(Number):
    """Of a range, the upper end."""

    def read(self, text: str) -> float | None:
        return super().read(re.sub(r"^(?:[<>≤≥~] ?|[\d.,]+ ?%? ?[-–] ?)", "", text))


_PERCENTAGE = _Percentage(0, 100, unit="%")


class _AnyResult(_Expression):
    @property
    def values(self) -> dict[str, Label]:
        """There is no list to pick from, since it may be a number."""
        return {}

    @property
    def expected(self) -> Label:  # type: ignore[override]
        return Label("a percentage or one of {}", "un porcentaje o {}").format(super().expected)

    def read(self, text: str) -> str | None:
        return super().read(text) if (number := _PERCENTAGE.read(text)) is None else self.text(number)


class _Markers(Choice):
    """One or several. A marker that the record lacks is kept as it is."""

    def read(self, text: str) -> str:
        names = [letters(name) for name in text.replace(",", " ").split()]
        return " ".join(names) if all(name in self.labels for name in names) else text


def _rank(observation: Observation) -> tuple[bool, ...]:
    return *authority(observation), observation.value == _EQUIVOCAL


def _result(column: str, case: Case) -> Result | None:
    """The first stated. A definite result replaces an equivocal one, and only definite ones are rivals."""
    stated = []
    for one in best_of_each_document(case.observations(MARKER, column), _rank):
        value = _PERCENTAGE.read(one.value) if column == "ki67" else one.value.lower()
        stated += [] if value is None else [Result(value, [one])]
    definite = [result for result in stated if result.value != _EQUIVOCAL]
    return with_rivals((definite or stated)[0], definite) if stated else None


def _marker(column: str, heading: Label, kind: Kind, meaning: Label, organs: str = "", stable: bool = True) -> Field:
    merge = partial(_result, column)
    return Field(
        column, kind, heading, meaning, layers=[MARKER], code=column, organs=organs, merge=merge, stable=stable,
        score="markers", standards=measured(MARKER_TEST, _TESTS.get(column), _RESULTS),
    )  # fmt: skip


_PROTEIN, _GENE = _Expression(_EXPRESSED), Choice(_MUTATED)
_OF_PROTEIN = Label("Positive, negative or equivocal.", "Positivo, negativo o dudoso.")
_OF_GENE = Label("Mutated or wild type.", "Mutado o no mutado.")
_OF_RECEPTOR = Label("{} receptor: positive, negative or equivocal.", "Receptor de {}: positivo, negativo o dudoso.")
_OF_INDEX = Label("A percentage; the upper end of a range.", "Porcentaje; el extremo superior de un intervalo.")
FIELDS = [
    _marker("er", Label("ER", "RE"), _PROTEIN, _OF_RECEPTOR.format(Label("Oestrogen", "estrógenos")), "C50 C54 C56"),
    _marker(
        "pr",
        Label("PR", "RP"),
        _PROTEIN,
        _OF_RECEPTOR.format(Label("Progesterone", "progesterona")),
        "C50 C54 C56",
        stable=False,
    ),
    _marker("her2", Label("HER2"), _PROTEIN, _OF_PROTEIN, "C50 C16 C15"),
    _marker("ki67", Label("Ki-67"), _PERCENTAGE, _OF_INDEX, stable=False),
    _marker("alk", Label("ALK"), _PROTEIN, _OF_PROTEIN, "C34"),
    _marker("pdl1", Label("PD-L1"), _PROTEIN, _OF_PROTEIN, "C34", stable=False),
    _marker("egfr", Label("EGFR"), _GENE, _OF_GENE, "C34"),
    _marker("kras", Label("KRAS"), _GENE, _OF_GENE, "C18 C19 C20 C34"),
    _marker("nras", Label("NRAS"), _GENE, _OF_GENE, "C18 C19 C20 C44"),
    _marker("braf", Label("BRAF"), _GENE, _OF_GENE, "C18 C19 C20 C34 C44 C73"),
]
LAYERS = [
    Layer(
        MARKER,
        Label("Marker", "Marcador"),
        _AnyResult(_EXPRESSED | _MUTATED),
        _Markers({field.column: field.heading for field in FIELDS}),
    )
]
