"""The groups of sites and histologies by which IARC's 2004 rules tell one primary from two."""

from functools import cache

#: Codes that are newer than the rules are with their neighbours.
_HISTOLOGIES = {
    1: "8051-8086 8120-8131",
    2: "8090-8110",
    3: "8140-8149 8160-8163 8190-8221 8260-8337 8350-8552 8570-8576 8940-8941",
    4: "8023 8030-8046 8150-8158 8170-8180 8230-8257 8339-8349 8560-8562 8580-8671",
    5: "8010-8015 8020-8022 8050",
    6: "8680-8714 8800-8921 8990-8991 9040-9045 9120-9126 9130-9138 9141-9252 9370-9373 9540-9582",
    7: "9050-9055",
    8: "9840 9861-9931 9945-9946 9950 9961-9964 9980-9987 9991-9993",
    9: "9597 9670-9699 9712 9728 9731-9738 9761-9767 9769 9811-9819 9823-9826 9833 9836 9940",
    10: "9700-9726 9729 9768 9827-9831 9834 9837 9948",
    11: "9650-9667",
    12: "9740-9742",
    13: "9749-9759",
    14: "9590-9591 9596 9727 9760 9800-9809 9820 9832 9835 9860 9960 9965-9975 9989",
    15: "9140",
    16: "8720-8790 8930-8936 8950-8983 9000-9030 9060-9110 9260-9365 9380-9539",
    17: "8000-8005",
}
_RANGES = [(item[:4], item[-4:], group) for group, ranges in _HISTOLOGIES.items() for item in ranges.split()]
#: The specific groups that each unspecific one joins. A tumour that is only called a cancer may also be in the blood.
_JOINS = {5: range(1, 5), 14: range(8, 14), 17: range(1, 17)}
SYSTEMIC_GROUPS = range(8, 16)
_HAEMATOLOGICAL_GROUPS = range(8, 15)
_CARCINOMA_GROUPS = range(1, 6)
_JOINED_SITES = ("C01 C02", "C00 C03 C04 C05 C06", "C09 C10 C12 C13 C14", "C19 C20", "C23 C24", "C33 C34")
_SITE_GROUPS = {site: group[:3] for group in (*_JOINED_SITES, "C40 C41", "C65 C66 C67 C68") for site in group.split()}
#: As SEER has them.
_PAIRED = tuple(
    "C07 C08.0 C08.1 C09 C30.0 C30.1 C31.0 C31.2 C34 C38.4 C40.0 C40.1 C40.2 C40.3 C41.3 C41.4 C44.1 C44.2 C44.3 "
    "C44.5 C44.6 C44.7 C47.1 C47.2 C49.1 C49.2 C50 C56 C57.0 C62 C63.0 C63.1 C64 C65 C66 C69 C70.0 C71.0 C71.1 "
    "C71.2 C71.3 C71.4 C72.2 C72.3 C72.4 C72.5 C74 C75.4".split()
)
#: The paired organs whose side a report is expected to give. A tumour of the skin, say, may lie on the midline.
_NEEDS_SIDE = ("C07", "C34", "C50", "C56", "C62", "C64", "C65", "C66", "C69", "C74")
_NEIGHBOURS = (
    *("C00 C01 C02 C03 C04 C05 C06 C09 C10 C14", "C10 C11 C12 C13 C14 C32", "C07 C08", "C30 C31", "C15 C16"),
    *("C18 C19 C20 C26", "C20 C21", "C22 C23 C24", "C37 C38", "C47 C48 C49", "C53 C55", "C54 C55", "C48 C56 C57"),
    *("C64 C65", "C70 C71 C72"),
)
_NERVOUS_SYSTEM = ("C70", "C71", "C72", "C75.1", "C75.2", "C75.3")


@cache
def histology_group(histology: str) -> int:
    """A code that the rules do not list counts as another specified type."""
    return next((group for first, last, group in _RANGES if first <= histology <= last), 16)


def site_group(site: str) -> str:
    return _SITE_GROUPS.get(site[:3], site[:3])


def is_haematological(histology: str) -> bool:
    return histology_group(histology) in _HAEMATOLOGICAL_GROUPS


def is_carcinoma(histology: str) -> bool:
    return histology_group(histology) in _CARCINOMA_GROUPS


def groups_agree(one: int, other: int) -> bool:
    """The same histology group, or an unspecific one and one that it may stand for."""
    return one == other or other in _JOINS.get(one, ()) or one in _JOINS.get(other, ())


def is_unspecific(group: int) -> bool:
    return group in _JOINS


def can_spread(histology: str, behaviour: str) -> bool:
    """A carcinoma in situ or a basal cell carcinoma is seldom what has spread."""
    return behaviour == "3" and histology_group(histology) != 2


def is_paired(site: str) -> bool:
    return site.startswith(_PAIRED)


def needs_side(site: str) -> bool:
    return site.startswith(_NEEDS_SIDE)


def is_reportable(site: str, histology: str, behaviour: str) -> bool:
    """Malignant or in situ, or of any behaviour in the central nervous system."""
    # ICD-O gives intraepithelial neoplasia of the prostate behaviour 2, but it is no carcinoma in situ.
    return (behaviour in ("2", "3") or site.startswith(_NERVOUS_SYSTEM)) and (site[:3], histology) != ("C61", "8148")


def is_ill_defined(site: str) -> bool:
    """An unknown primary, or a part of the body that is no organ."""
    return site.startswith(("C26", "C39", "C76", "C80"))


def are_neighbours(site: str, other: str) -> bool:
    """Whether a clinician may loosely call a tumour of one by the name of the other."""
    return any(site[:3] in group and other[:3] in group for group in _NEIGHBOURS)
