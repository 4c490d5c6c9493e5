"""The patient's sex, date of birth and age."""

from collections import Counter
from collections.abc import Iterator

from cantemist_uima.core.labels import AGE, SEX
from cantemist_uima.fields import (
    CanReg5,
    Case,
    Choice,
    Data,
    Date,
    Doubt,
    Field,
    Label,
    Layer,
    Number,
    Observation,
    Result,
    conflict,
)
from cantemist_uima.fields.base.places import elements
from cantemist_uima.fields.base.rules import with_rivals
from cantemist_uima.fields.course.story import DATE_LAYER, agree, days_between, middle_day, story
from cantemist_uima.oncology.checks import sex_of_site

_SEXES = Choice({"female": Label("female", "mujer"), "male": Label("male", "hombre")})
_GROUNDS = {
    "stated": Label("stated", "consta"),
    "grammar": Label("by grammatical gender", "por el género gramatical"),
    "ambiguous": Label("a letter for either sex", "letra que vale para ambos sexos"),
}
_YEARS = Number(0, 120, whole=True)
_EITHER_SEX = Label("the letter may stand for either sex", "la letra puede indicar cualquier sexo")
_OTHER_AGE = Label("the stated age does not fit the date of birth", "la edad que consta no concuerda con el nacimiento")
#: In characters: a line of a header.
_HEADER = 80
_DAYS_A_YEAR = 365.25
_FROM_FACTS = "the document's own data"


def _agreed(column: str, stated: list[Result]) -> Result:
    """A person's correction, or else the commonest value. Two values may mean two people under one id."""
    if corrections := [one for one in stated if any(source.is_correction for source in one.observations)]:
        return with_rivals(corrections[-1], stated)
    votes = Counter(one.value for one in stated)
    result = with_rivals(max(stated, key=lambda one: votes[one.value]), stated)
    return result._replace(doubts=[conflict(column, [result.value, *votes])] if len(votes) > 1 else [])


def _sex(case: Case) -> Result | None:
    by_ground: dict[str, list[Result]] = {ground: [] for ground in _GROUNDS}
    for one in case.stated("sex"):
        source = one.observations[0]
        by_ground[source.code if source.code in _GROUNDS and not source.is_correction else "stated"].append(one)
    known = [Result(one.sex, rule=_FROM_FACTS) for one in case.documents if one.sex]
    if stated := known + by_ground["stated"]:
        return _agreed("sex", stated)
    if grammar := by_ground["grammar"]:
        # The masculine is also used for anyone, as in "el paciente".
        votes = Counter({"female": 0.0, "male": 0.0})
        for one in grammar:
            votes[one.value] += 2 if one.value == "female" else 1
        (sex, most), (other, fewest) = votes.most_common()
        result = with_rivals(next(one for one in grammar if one.value == sex), grammar)
        return result._replace(doubts=[conflict("sex", [sex, other])] if fewest > most / 2 else [])
    if letters := by_ground["ambiguous"]:
        if implied := sex_of_site(case["site"] or ""):
            return letters[0]._replace(value=implied)
        sex = "female" if (case["site"] or "").startswith("C50") else letters[0].value
        either = Doubt("either_sex", _EITHER_SEX, ("sex",), (sex, *(one for one in _SEXES.labels if one != sex)))
        return letters[0]._replace(value=sex, doubts=[either])
    return None


def _birth_date(case: Case) -> Result | None:
    known = [Result(one.birth_date, rule=_FROM_FACTS) for one in case.documents if one.birth_date]
    told = [one for order in range(len(case.documents)) for one in story(case).dates(order, "birth")]
    told = told or _beside_age(case)
    # One whose day and month may be swapped yields to any other.
    told = [one for one in told if not one.code.endswith("unsure") or one.is_correction] or ([] if known else told)
    stated = known + [Result(one.value, [one]) for one in told]
    stated = [one for one in stated if not any(agree(one.value, o.value) and o.value > one.value for o in stated)]
    if not stated:
        return None
    result = _agreed("birth_date", stated)
    return result._replace(doubts=result.doubts or list(_birth_doubts(case, result)))


def _beside_age(case: Case) -> list[Observation]:
    """A date with no label, as in "51 years (30/11/1972)", if the age agrees with it."""
    return [
        one
        for age in case.stated("stated_age")
        for stated in age.observations
        for one in story(case).dates(stated.order, "", "unsure")
        if stated.date and age.value > 1 and abs(one.begin - stated.end) < _HEADER
        if len(one.value) == len("YYYY-MM-DD") and 0 <= _years_between(one.value, stated.date) - age.value <= 1
    ]


def _birth_doubts(case: Case, birth: Result) -> Iterator[Doubt]:
    born = birth.value
    if any(one.code.endswith("unsure") and not one.by_person for one in birth.observations):
        yield conflict("birth_date", [born, f"{born[:4]}-{born[8:]}-{born[5:7]}"])
    ages = [(one.value, day) for one in case.stated("stated_age") if (day := one.observations[0].date)]
    if ages and all(abs(age - _years_between(born, day)) > 1 for age, day in ages):
        yield Doubt("age_and_birth", _OTHER_AGE, ("birth_date", "age"))


def _years_between(earlier: str, later: str) -> int:
    first, last = middle_day(earlier), middle_day(later)
    return last.year - first.year - ((last.month, last.day) < (first.month, first.day))


def _age_by_dates(case: Case) -> Result | None:
    born, incidence = case["birth_date"], case["incidence_date"]
    if born and incidence and 0 <= (years := _years_between(born, incidence)) <= _YEARS.most:
        return Result(years, case.evidence("birth_date"), rule="from birth to incidence")
    return None


def _age(case: Case) -> Result | None:
    stated = case["stated_age"]
    return _age_by_dates(case) or (None if stated is None else Result(stated, case.evidence("stated_age")))


def _age_timing(case: Case) -> Result | None:
    if not (stated := case.result("stated_age").observations):
        return None
    return Result({"stated_on": stated[0].date, "is_past": all(one.tumour.historical for one in case.accounts)})


def _incidence_age(case: Case) -> Result | None:
    """A stated age is moved by the time from its document to the incidence date, if that is a year or more."""
    age, evidence, incidence, timing = case["age"], case.evidence("age"), case["incidence_date"], case["age_timing"]
    if age is None or not timing or "age" in case.set_by_person or _age_by_dates(case):
        return Result(age, evidence)
    if not (incidence and (day := timing["stated_on"])):
        return None if timing["is_past"] else Result(age, evidence)
    years = days_between(day, incidence) / _DAYS_A_YEAR
    age += round(years) if abs(years) >= 1 else 0
    return Result(age, evidence) if 0 <= age <= _YEARS.most else None


FIELDS = [
    Field(
        "sex",
        _SEXES,
        Label("Sex", "Sexo"),
        Label("From a column, a header or the prose.", "De una columna, de una cabecera o del texto."),
        layers=[Layer(SEX, Label("Sex", "Sexo"), _SEXES, Choice(_GROUNDS), of_patient=True)],
        merge=_sex,
        of_patient=True,
        score="sex_and_age",
        standards=[
            CanReg5("Sex", codes={"male": "1", "female": "2"}, unknown="9"),
            *elements("person.gender_source_value", "Patient.gender"),
        ],
    ),
    Field(
        "birth_date",
        Date(),
        Label("Date of birth", "Fecha de nacimiento"),
        Label("From a column, a header or the prose.", "De una columna, de una cabecera o del texto."),
        layers=[DATE_LAYER],
        merge=_birth_date,
        of_patient=True,
        score="sex_and_age",
        standards=[CanReg5("BirthD"), *elements("person.year_of_birth", "Patient.birthDate")],
    ),
    Field(
        "stated_age",
        _YEARS,
        Label("Stated age", "Edad que consta"),
        layers=[Layer(AGE, Label("Age", "Edad"), _YEARS, of_patient=True)],
        of_patient=True,
        hidden=True,
    ),
    Field(
        "age",
        _YEARS,
        Label("Age", "Edad"),
        Label(
            "In years, at the incidence date; without a date of birth, as first stated.",
            "En años, en la fecha de incidencia; sin fecha de nacimiento, la primera que consta.",
        ),
        derive=_age,
        score="sex_and_age",
        standards=[
            CanReg5("Age", unknown="999", digits=3, value_of="incidence_age"),
            *elements(omop="person.year_of_birth"),
        ],
    ),
    Field("age_timing", Data(), Label("When the stated age held"), merge=_age_timing, hidden=True),
    Field(
        "incidence_age", _YEARS, Label("Age at incidence", "Edad en la incidencia"), derive=_incidence_age, hidden=True
    ),
]
