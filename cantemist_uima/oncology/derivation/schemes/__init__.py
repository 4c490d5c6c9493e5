"""The staging schemes, by body system. `tables` explains their rows. Sizes and depths are in millimetres."""

from cantemist_uima.oncology.derivation.scheme import Scheme
from cantemist_uima.oncology.derivation.schemes import (
    breast,
    chest,
    endocrine,
    gut,
    gynaecological,
    head_and_neck,
    liver_and_pancreas,
    melanoma,
    urological,
)

_SYSTEMS = (breast, chest, endocrine, gut, gynaecological, head_and_neck, liver_and_pancreas, melanoma, urological)
SCHEMES: tuple[Scheme, ...] = tuple(scheme for system in _SYSTEMS for scheme in system.SCHEMES)


def scheme_for(site: str, histology: str, edition: int) -> Scheme | None:
    return next((one for one in SCHEMES if edition in one.editions and one.covers(site, histology)), None)
