"""IARC's checks, as reasons to review a record."""

from collections.abc import Iterator

from cantemist_uima.fields import Case, Doubt, Label
from cantemist_uima.oncology.checks import CHECKED_COLUMNS, failed_checks

_WORDING = {
    "sex_and_site": Label("the sex does not fit the site", "el sexo no concuerda con la localización"),
    "sex_and_histology": Label("the histology is rare in this sex", "histología rara en este sexo"),
    "age_and_tumour": Label("the tumour is rare at this age", "tumor raro a esta edad"),
    "behaviour_and_site": Label("in situ at a site with no epithelium", "in situ en una localización sin epitelio"),
    "behaviour_and_spread": Label("in situ, yet with distant metastasis", "in situ, pero con metástasis a distancia"),
    "basis_and_histology": Label(
        "a histology that needs microscopy, but none is recorded", "histología que exige microscopía, y no consta"
    ),
    "grade_and_behaviour": Label("a high grade in a tumour that is not malignant", "grado alto en un tumor no maligno"),
    "grade_and_histology": Label("the grade does not fit the histology", "el grado no concuerda con la histología"),
    "incidence_before_birth": Label("the incidence date is before birth", "incidencia anterior al nacimiento"),
    "incidence_in_future": Label("the incidence date is in the future", "la fecha de incidencia es futura"),
    "age_and_dates": Label("the age does not fit the dates", "la edad no concuerda con las fechas"),
    "nodes_above_examined": Label("more positive nodes than were examined", "más ganglios afectados que examinados"),
}


def _iarc_checks(case: Case) -> Iterator[Doubt]:
    for check in failed_checks({column: case[column] for column in CHECKED_COLUMNS}):
        yield Doubt(check.name, _WORDING[check.name], check.columns)


CHECKS = [_iarc_checks]
