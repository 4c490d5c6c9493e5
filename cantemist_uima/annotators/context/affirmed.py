"""The status of a mention whose annotator has read its sentence's denials and relatives, so that no scope is sought."""

from collections.abc import Collection

from cantemist_uima.annotators.context.cues import CONDITION, FAMILY, GENERAL, HISTORICAL, OTHER_PERSON
from cantemist_uima.annotators.context.passages import Passages
from cantemist_uima.annotators.context.status import BY_ROLE, UNMARKED, Status
from cantemist_uima.core.cas import Annotation
from cantemist_uima.core.labels import ECOG
from cantemist_uima.core.mentions import FAMILY_MEMBER, OTHER, PATIENT
from cantemist_uima.lang.sections import Role


def status_by_section(mention: Annotation, passages: Passages, by_tumour: bool, kinds: Collection[str] = ()) -> Status:
    """`kinds` are those of the scopes that were found for other mentions, and that hold this one.

    A note seldom marks the end of its family history, so that section counts only near a tumour's name.
    """
    role = passages.role(mention.begin)
    if not kinds and role not in BY_ROLE:
        return UNMARKED
    is_relatives = FAMILY in kinds or (role is Role.FAMILY and by_tumour)
    subject = OTHER if OTHER_PERSON in kinds else FAMILY_MEMBER if is_relatives else PATIENT
    is_past = HISTORICAL in kinds or role is Role.HISTORY
    if mention.label == ECOG:
        return Status(uncertain=CONDITION in kinds or GENERAL in kinds, historical=is_past)
    return Status(historical=is_past, subject=subject)
