"""Whether two descriptions are of the same tumour."""

from typing import NamedTuple, Protocol

from cantemist_uima.oncology.groups import SYSTEMIC_GROUPS, are_neighbours, groups_agree, histology_group, site_group
from cantemist_uima.oncology.histology import are_compatible


class Described(Protocol):
    @property
    def site(self) -> str: ...

    @property
    def histology(self) -> str: ...


class Description(NamedTuple):
    site: str
    histology: str


class Likeness(NamedTuple):
    """It is true if IARC's 2004 rules make the two one primary. Its fields serve callers who know more."""

    #: They are in one group of sites.
    same_site: bool
    #: A clinician may loosely call a tumour of one site by the name of the other.
    neighbours: bool
    #: They are in one group of histologies, or one is a wider name that may stand for the other.
    same_type: bool
    #: Both are haematological or Kaposi sarcoma, for which the site does not count.
    systemic: bool

    def __bool__(self) -> bool:
        return self.same_type and (self.same_site or self.systemic)


def same_tumour(one: Described, other: Described) -> Likeness:
    """Compares two tumours: within a document, across a patient's documents, or before and after a correction."""
    group, other_group = histology_group(one.histology), histology_group(other.histology)
    return Likeness(
        same_site=site_group(one.site) == site_group(other.site),
        neighbours=are_neighbours(one.site, other.site),
        same_type=groups_agree(group, other_group) or are_compatible(one.histology, other.histology),
        systemic=group in SYSTEMIC_GROUPS and other_group in SYSTEMIC_GROUPS,
    )
