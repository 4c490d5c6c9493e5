"""What counts as distant spread, by the primary site."""

from functools import lru_cache

from cantemist_uima.oncology.groups import are_neighbours, is_carcinoma, site_group
from cantemist_uima.oncology.histology import is_untyped, tissue_of
from cantemist_uima.oncology.prior import implied_site
from cantemist_uima.oncology.topography import DISTANT_ORGANS

_NODES, _LUNG, _GIST = "C77", "C34", "8936"
_NERVOUS_SYSTEM = ("C70", "C71", "C72")
#: The regional nodes of each site, by the last digit of C77: head and neck, chest, abdomen, axilla, groin, pelvis.
_REGIONAL_NODES = {
    "C00 C01 C02 C03 C04 C05 C06 C07 C08 C09 C10 C11 C12 C13 C14 C30 C31 C32 C69": "0",
    "C33 C34 C37 C38 C73": "01",
    "C15": "012",
    "C16 C17 C22 C23 C24 C25 C64 C74": "2",
    "C18 C19 C20 C53 C54 C55 C56 C57 C62 C65 C66": "25",
    "C21 C51 C52 C60": "45",
    "C40 C41 C44 C47 C49": "0345",
    "C50": "013",
    "C61 C67 C68": "5",
}
#: By these sites, the nodes of the mediastinum or the retroperitoneum share a code with regional ones, but are distant.
_FAR_CHAINS = {"C50": "C77.1", "C16 C17 C18 C19 C20 C22 C23 C24 C25": "C77.2"}
#: The other organs in which a tumour's spread counts for its T, and not its M.
_REGIONAL_ORGANS = {
    "C48 C56 C57": "C17 C18 C19 C20 C26 C48 C53 C54 C55 C56 C57 C67",
    "C53 C54 C55": "C20 C52 C53 C54 C55 C56 C57 C67",
    "C51 C52": "C21 C51 C52 C53 C68",
    "C61": "C63 C67 C68",
    "C67": "C61 C63.7",
    "C62": "C63",
}
#: The usual organs of metastases that a tumour may also grow into from next door.
_ADJACENT_ORGANS = {
    "C00 C01 C02 C03 C04 C05 C06 C07 C08 C09 C10 C11 C12 C13 C14 C30 C31 C32 C44 C73": "C41.0 C41.1 C41.9",
    "C34 C37 C38 C50": "C34 C38.4 C41.2 C41.3 C41.9",
    "C16 C23 C24": "C22",
    "C48 C49 C64 C65 C74": "C22 C40 C41 C48 C74",
}
#: A metastasis within these is distant, though it has the primary's code: the other lung, another bone.
_SPREAD_WITHIN = ("C34", "C40", "C41", "C44", "C49")
#: A metastasis in the hilum, the mediastinum, the retroperitoneum or a region is in their nodes, or further.
_AS_NODES = {
    **dict.fromkeys(("C34.0", "C38.1", "C38.2", "C38.3", "C76.1"), "C77.1"),
    **dict.fromkeys(("C48.0", "C76.2"), "C77.2"),
    "C76.0": "C77.0",
    "C76.3": "C77.5",
}
#: At these sites, in some edition in use, these groups also hold tumours that are only locally advanced.
_LOCAL_STAGE_FOUR = {
    "C00 C01 C02 C03 C04 C05 C06 C07 C08 C09 C10 C11 C12 C13 C14 C23 C30 C31 C32 C73": ("IV", "IVA", "IVB"),
    "C15 C22 C37 C51 C52 C53 C54 C55 C60 C61 C64 C65 C66 C67 C68": ("IV", "IVA"),
    "C76 C80": ("IVA", "IVB"),
}
#: Liver, bone, marrow, peritoneum, pleura, brain and adrenal, where few carcinomas and melanomas arise.
_SELDOM_PRIMARY = tuple(organ for organ in DISTANT_ORGANS if organ != _LUNG)
#: Beside the histologies that imply them: serous carcinomas of the peritoneum, and carcinomas of the bile ducts.
_OWN_KINDS = {("C48", "844"), ("C48", "846"), ("C22", "816")}
_PLACES = {
    "bone": ("C40", "C41"),
    "brain": ("C70", "C71"),
    "liver": ("C22",),
    "lung": ("C34",),
    "pleura": ("C38.4",),
    "peritoneum": ("C48",),
    "adrenal": ("C74",),
    "skin": ("C44",),
}


def _of_site(table: dict[str, str], primary: str) -> str | None:
    return next((value for sites, value in table.items() if primary[:3] in sites), None)


def is_distant_node(primary: str, node: str) -> bool:
    """False where either is too vague to tell."""
    regional = _of_site(_REGIONAL_NODES, primary)
    return regional is not None and node[-1] not in regional + "89"


def is_far_chain(primary: str, chain: str) -> bool:
    """For C77.1 if it means the mediastinum, and C77.2 if it means the retroperitoneum."""
    return _of_site(_FAR_CHAINS, primary) == chain


def _is_regional_organ(primary: str, site: str) -> bool:
    return site.startswith(tuple((_of_site(_REGIONAL_ORGANS, primary) or "").split()))


def is_far_organ(primary: str, site: str) -> bool:
    """Whether it is one of the usual organs of metastases, in which any growth of this tumour is distant."""
    is_own = site_group(site) == site_group(primary) or _is_regional_organ(primary, site)
    return site.startswith(DISTANT_ORGANS) and not is_own and not primary.startswith(_NERVOUS_SYSTEM)


def can_grow_into(primary: str, site: str) -> bool:
    """Whether a tumour that is found at both sites may be one growth."""
    is_adjacent = site.startswith(tuple((_of_site(_ADJACENT_ORGANS, primary) or "").split()))
    return is_adjacent or _is_regional_organ(primary, site) or are_neighbours(primary, site)


def as_nodes(site: str) -> str | None:
    """The nodes that a metastasis at this site is in, unless the site is an organ."""
    return site if site.startswith(_NODES) else _AS_NODES.get(site)


def is_distant_site(primary: str, site: str) -> bool:
    """For what is said to be a metastasis at this site."""
    if nodes := as_nodes(site):
        return is_distant_node(primary, nodes)
    if site_group(site) == site_group(primary):
        return primary.startswith(_SPREAD_WITHIN)
    is_near = site.startswith("C76") or are_neighbours(site, primary) or _is_regional_organ(primary, site)
    return is_far_organ(primary, site) or not is_near


def stage_means_spread(site: str, stage: str) -> bool:
    local = next((stages for sites, stages in _LOCAL_STAGE_FOUR.items() if site[:3] in sites), ())
    return stage.startswith("IV") and stage not in local and not site.startswith(_NERVOUS_SYSTEM)


@lru_cache(maxsize=4096)
def is_likely_metastasis(site: str, histology: str) -> bool:
    """A carcinoma or a melanoma in the liver or a bone, say, unless it is of that organ's own kind."""
    travels = (is_carcinoma(histology) and not is_untyped(histology)) or tissue_of(histology) == "skin"
    travels = travels or (histology == _GIST and site.startswith("C22"))
    is_own_kind = implied_site(histology)[:3] == site[:3] or (site[:3], histology[:3]) in _OWN_KINDS
    return site.startswith(_SELDOM_PRIMARY) and (travels or histology == "8010") and not is_own_kind


def place_of_spread(site: str) -> str:
    """One of the places that a registry lists for distant metastases."""
    if as_nodes(site):
        return "distant_nodes"
    return next((place for place, sites in _PLACES.items() if site.startswith(sites)), "other")
