"""Checks of a tumour's values against each other, after those of IARC's tools for cancer registries.

Checks that ordinary right records fail are left out: a graded carcinoma in situ, a WHO grade in the brain, or Burkitt's
lymphoma in an adult.
"""

from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple

from cantemist_uima.oncology.ranges import in_ranges

_FEMALE_SITES = ("C51", "C52", "C53", "C54", "C55", "C56", "C57", "C58")
_MALE_SITES = ("C60", "C61", "C62", "C63")
_FEMALE_TYPES = "8380-8384 8441-8444 8460-8463 8472-8474 8620-8623 8930 8931 8950"
_MALE_TYPES = "8080 9061-9063 9102"
_NO_EPITHELIUM = ("C40", "C41", "C42", "C47", "C49", "C70", "C71", "C72")
_ADULT_SITES = ("C15", "C19", "C20", "C21", "C23", "C24", "C38.4", "C50", "C53", "C54", "C55")
#: Sites, histologies, and the youngest and oldest ages at which they are expected.
_USUAL_AGES = (
    (("C61",), "8000-9999", 5, 130),
    (("C61",), "8140-8149", 40, 130),
    (_ADULT_SITES, "8000-9999", 20, 130),
    (("C17",), "8000-9589", 20, 130),
    (("C18", "C33", "C34"), "8000-8239 8250-9589", 20, 130),
    (("C69",), "9510-9514", 0, 5),
    (("C58",), "9100", 15, 45),
    (("C",), "9823", 26, 130),
    (("C",), "9724 9732", 15, 130),
    (("C",), "8910 8960 8970 8981 8991 9072 9470 9490 9500", 0, 14),
)
_MICROSCOPIC = ("cytology", "histology_metastasis", "histology_primary")
#: What imaging, a marker or the eye can name without a microscope.
_CLINICAL_TYPES = (
    "8000 8150-8154 8170 8270-8281 8800 8960 9050 9100 9140 9350 9380 9384 9500 9510 9530-9539 9560 9590 9732 9761 9800"
)
#: Histologies whose name says how differentiated they are, and the grades that agree with it.
_IMPLIED_GRADES = (
    ("8331 8851 9187 9511", "12"),
    ("8249 8332 9083 9243 9372", "23"),
    ("8020 8021 8631 8634 8805 9062 9082 9392 9401 9440-9442 9451 9512", "34"),
)


class Check(NamedTuple):
    name: str
    #: It runs when all of these have a value.
    columns: tuple[str, ...]
    fails: Callable[..., bool]


def sex_of_site(site: str) -> str | None:
    """For an organ that only one sex has."""
    return "female" if site.startswith(_FEMALE_SITES) else "male" if site.startswith(_MALE_SITES) else None


def _sex_and_site(sex: str, site: str) -> bool:
    return sex_of_site(site) not in (sex, None)


def _sex_and_histology(sex: str, histology: str) -> bool:
    return in_ranges(histology, _FEMALE_TYPES if sex == "male" else _MALE_TYPES)


def _age_and_tumour(age: int, site: str, histology: str) -> bool:
    return any(
        site.startswith(sites) and in_ranges(histology, histologies) and not youngest <= age <= oldest
        for sites, histologies, youngest, oldest in _USUAL_AGES
    )


def needs_microscopy(histology: str) -> bool:
    return histology != "8720" and not in_ranges(histology, _CLINICAL_TYPES)


def _basis_and_histology(basis: str, histology: str) -> bool:
    return basis not in _MICROSCOPIC and needs_microscopy(histology)


def _grade_and_behaviour(grade: str, behaviour: str) -> bool:
    """A benign or borderline tumour has WHO's grade 1 or 2 at most."""
    return behaviour in ("0", "1") and grade in ("3", "4")


def _grade_and_histology(grade: str, histology: str) -> bool:
    return any(in_ranges(histology, codes) and grade not in grades for codes, grades in _IMPLIED_GRADES)


def _is_before(one: str, other: str) -> bool:
    """Dates may lack a day or a month; they are compared as far as both go."""
    shared = min(len(one), len(other))
    return one[:shared] < other[:shared]


def _age_and_dates(age: int, birth_date: str, incidence_date: str) -> bool:
    years = int(incidence_date[:4]) - int(birth_date[:4])
    if len(birth_date) == len(incidence_date) == len("YYYY-MM-DD"):
        return years >= 0 and age != years - (incidence_date[5:] < birth_date[5:])
    return years >= 0 and age not in (years - 1, years)


CHECKS = (
    Check("sex_and_site", ("sex", "site"), _sex_and_site),
    Check("sex_and_histology", ("sex", "histology"), _sex_and_histology),
    Check("age_and_tumour", ("age", "site", "histology"), _age_and_tumour),
    Check("behaviour_and_site", ("behaviour", "site"), lambda code, site: code == "2" and site[:3] in _NO_EPITHELIUM),
    Check("behaviour_and_spread", ("behaviour", "distant_metastasis"), lambda code, spread: code == "2" and spread),
    Check("basis_and_histology", ("basis", "histology"), _basis_and_histology),
    Check("grade_and_behaviour", ("grade", "behaviour"), _grade_and_behaviour),
    Check("grade_and_histology", ("grade", "histology"), _grade_and_histology),
    Check("incidence_before_birth", ("incidence_date", "birth_date"), _is_before),
    Check("incidence_in_future", ("incidence_date",), lambda day: _is_before(date.today().isoformat(), day)),
    Check("age_and_dates", ("age", "birth_date", "incidence_date"), _age_and_dates),
    Check("nodes_above_examined", ("nodes_positive", "nodes_examined"), lambda found, examined: found > examined),
)
CHECKED_COLUMNS = tuple(dict.fromkeys(column for check in CHECKS for column in check.columns))


def failed_checks(values: Mapping[str, Any]) -> Iterator[Check]:
    for check in CHECKS:
        given = [values.get(column) for column in check.columns]
        if None not in given and check.fails(*given):
            yield check
