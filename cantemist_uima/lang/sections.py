"""What each section of a report is for, so that no algorithm needs a section's name in any language."""

from enum import StrEnum

from cantemist_uima.lang.language import all_languages, from_all_languages


class Role(StrEnum):
    #: The reason for the visit and the present illness.
    PRESENTATION = "presentation"
    #: The patient's own past.
    HISTORY = "history"
    FAMILY = "family"
    #: What the clinician tells or asks the pathologist or radiologist.
    QUESTION = "question"
    #: The clinician's guess, before the result.
    PROVISIONAL = "provisional"
    DIFFERENTIAL = "differential"
    #: What was sent or done: the specimen, the operation, the imaging technique.
    PROCEDURE = "procedure"
    #: Examination, imaging and laboratory results.
    FINDINGS = "findings"
    #: A pathology result that a clinical note quotes, or the head of a pathology report.
    PATHOLOGY = "pathology"
    GROSS = "gross"
    #: The microscopic description, with stains and molecular tests.
    MICROSCOPIC = "microscopic"
    #: The final diagnosis or conclusion.
    DIAGNOSIS = "diagnosis"
    #: A later addition or correction, which beats the diagnosis.
    ADDENDUM = "addendum"
    COMMENT = "comment"
    TREATMENT = "treatment"
    COURSE = "course"


#: Only a clinician's note has these. A pathology or radiology report does not.
CLINICAL_NOTE = frozenset({Role.TREATMENT, Role.COURSE})


@from_all_languages
def _roles() -> dict[str | None, Role]:
    """The default language's role for a name prevails."""
    lists = [language.lists("section_roles") for language in reversed(all_languages())]
    return {name: Role(role) for groups in lists for role, group in groups.items() for name in group.lines}


def section_role(name: str | None) -> Role | None:
    """None outside any section, and for a name that only a user's own file of headings has."""
    return _roles().get(name)
