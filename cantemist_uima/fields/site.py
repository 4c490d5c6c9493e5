"""The primary site and its side."""

import re
from collections import Counter
from collections.abc import Iterator

from cantemist_uima.core.labels import LATERALITY, SITE, SIZE
from cantemist_uima.fields import (
    CanReg5,
    Case,
    Choice,
    Code,
    Doubt,
    Field,
    Label,
    Layer,
    Observation,
    Omop,
    Result,
    Text,
    conflict,
    doubt,
)
from cantemist_uima.fields.base.accounts import account_result, other_accounts
from cantemist_uima.fields.base.places import elements
from cantemist_uima.lang.sites import site_name
from cantemist_uima.oncology.groups import is_ill_defined, is_paired, needs_side
from cantemist_uima.oncology.histology import is_untyped
from cantemist_uima.oncology.spread import is_likely_metastasis
from cantemist_uima.oncology.topography import DISTANT_ORGANS
from cantemist_uima.oncology.tumour import Account, Reason

#: Two documents that each give a site with this confidence settle it, unless it is a common place of metastases.
_AGREED_SITE = 0.7
_ANY_NODES = "C77.9"
#: Bone, skin and soft tissue, where another subsite is another part of the body.
_WHOLE_BODY = ("C40", "C41", "C44", "C47", "C49")
#: The codes of SEER and of the European network of registries, which agree on these.
_SIDE_CODES, _NO_SIDE_CODES = {"1": "right", "2": "left", "4": "bilateral"}, ("0", "3", "5", "9")


class _Topography(Code):
    def read(self, text: str) -> str | None:
        match = re.fullmatch(self.pattern, text, re.IGNORECASE)
        return match and f"C{match[1]}" + (f".{match[2]}" if match[2] else "")


class _Side(Choice):
    def is_unknown(self, text: str) -> bool:
        return text in _NO_SIDE_CODES or super().is_unknown(text)

    def read(self, text: str) -> str | None:
        return _SIDE_CODES.get(text) or super().read(text)


TOPOGRAPHY = _Topography(r"(?:C ?-?)?(\d\d)(?: ?[.,]? ?(\d))?(?!\d|[.,]\d)(?:\W.*)?", "C50.4")
SIDE = _Side({"right": Label("right", "derecha"), "left": Label("left", "izquierda"), "bilateral": Label("bilateral")})


def _strength(account: Account) -> tuple[bool, ...]:
    tumour = account.tumour
    is_sure = Reason.DOUBTFUL_SITE not in tumour.review
    is_primary = not is_ill_defined(tumour.site), not is_likely_metastasis(tumour.site, tumour.histology)
    # A lymphoma is given the nodes where its document names no organ.
    return *is_primary, is_sure, tumour.site != _ANY_NODES, tumour.by_pathology, not is_untyped(tumour.histology)


def _in_organ(case: Case, site: str) -> list[Account]:
    return [account for account in case.all_accounts if account.tumour.site[:3] == site[:3]]


def _measured(case: Case, site: str) -> list[Observation]:
    """The growths in that organ that a scan has measured, perhaps before anyone called them a tumour."""
    return [one for one in case.observations(SIZE) if one.site and one.site[:3] == site[:3] and not one.negated]


def _site(case: Case) -> Result:
    """The organ of the best-supported document, with a stated subsite from any document."""
    strongest = max(case.accounts, key=_strength).tumour
    in_organ = _in_organ(case, strongest.site)
    exact = max(
        in_organ, key=lambda one: (not one.tumour.site.endswith("9"), not one.tumour.suspected, one.tumour.by_pathology)
    )
    result = account_result(exact, "site", exact.tumour.site)
    subsites = {one.site: one for one in reversed(_measured(case, result.value)) if one.site != result.value}
    if result.value.endswith("9") and len(subsites) == 1 and not result.value.startswith((*_WHOLE_BODY, "C77")):
        (growth,) = subsites.values()
        result = Result(growth.site, [growth])
    result = other_accounts(case, "site", result)
    agreeing = [one for one in in_organ if one.tumour.site_confidence >= _AGREED_SITE and not one.tumour.suspected]
    is_agreed = len(agreeing) > 1 and not strongest.site.startswith(DISTANT_ORGANS)
    if Reason.DOUBTFUL_SITE in strongest.review and not is_agreed:
        values = [result.value, *(one.value for one in result.rivals if one.value[:3] != result.value[:3])]
        return result._replace(doubts=[doubt(Reason.DOUBTFUL_SITE, values=values[:3])])
    return result


def _proven(accounts: list[Account]) -> list[Account]:
    """The accounts whose side is no slip: a pathologist's, an earlier tumour's, or one of two in one document."""
    orders = Counter(account.order for account in accounts)
    has_pathology = any(account.tumour.by_pathology for account in accounts)

    def is_proven(account: Account) -> bool:
        tumour = account.tumour
        is_typed_note = not has_pathology and not is_untyped(tumour.histology)
        return tumour.by_pathology or tumour.historical or orders[account.order] > 1 or is_typed_note

    return sorted(filter(is_proven, accounts), key=lambda account: not account.tumour.by_pathology)


def _side(case: Case) -> Result:
    """The pathologist's. Proven tumours on both sides make it bilateral."""
    site, doubts = case["site"], []
    here = in_organ = _in_organ(case, site) or list(case.all_accounts)
    if site.startswith(_WHOLE_BODY):
        here = [account for account in in_organ if account.tumour.site in (site, f"{site[:3]}.9")]
        doubts += [doubt(Reason.SECOND_PRIMARY)] if len(here) < len(in_organ) else []
    if not (stated := [account for account in here if "laterality" in account.tumour.values]):
        sided = [one for one in _measured(case, site) if one.side] if needs_side(site) else []
        is_one_side = len({one.side for one in sided}) == 1
        return Result(sided[0].side, sided[:1], doubts) if is_one_side else Result(None, doubts=doubts)
    affirmed = [account for account in stated if not account.tumour.suspected] or stated
    proven = [account_result(account, "laterality") for account in _proven(affirmed)]
    sides = [account_result(account, "laterality") for account in affirmed]
    side = (proven or sides)[0]
    if (other := next((one for one in proven if one.value != side.value), None)) and is_paired(site):
        doubts.append(doubt(Reason.SECOND_PRIMARY, "tumour", "laterality"))
        return Result("bilateral", [*side.sources, *other.sources], doubts, [side, other])
    if any(one.value != side.value for one in sides):
        doubts.append(conflict("laterality", [one.value for one in (side, *sides)]))
    return other_accounts(case, "laterality", side._replace(doubts=doubts))


def _check_site(case: Case) -> Iterator[Doubt]:
    if case["site"] and is_ill_defined(case["site"]):
        yield doubt(Reason.UNKNOWN_PRIMARY)


def _check_side(case: Case) -> Iterator[Doubt]:
    if case["site"] and needs_side(case["site"]) and not case["laterality"]:
        yield doubt(Reason.NO_SIDE)


LAYERS = [
    Layer(SITE, Label("Site", "Localización"), code=TOPOGRAPHY),
    Layer(LATERALITY, Label("Side", "Lateralidad"), SIDE),
]
FIELDS = [
    Field(
        "site",
        TOPOGRAPHY,
        Label("Site", "Localización"),
        Label(
            "ICD-O topography of the primary. C80.9 is an unknown primary.",
            "Topografía CIE-O del primario. C80.9 es primario desconocido.",
        ),
        merge=_site,
        check=_check_site,
        standards=[
            CanReg5("Top", without="C."),
            *elements("condition_occurrence.condition_source_value", "Condition.bodySite"),
        ],
    ),
    Field(
        "site_name",
        Text(),
        Label("Site name", "Nombre de la localización"),
        Label("The name of that site.", "Nombre de esa localización."),
        derive=lambda case: Result(site_name(case["site"])),
        read_only=True,
        standards=elements(mcode="Condition.bodySite.text"),
    ),
    Field(
        "laterality",
        SIDE,
        Label("Side", "Lateralidad"),
        Label("Right, left or bilateral.", "Derecha, izquierda o bilateral."),
        merge=_side,
        check=_check_side,
        standards=[Omop("measurement"), *elements(mcode="Condition.bodySite.extension:lateralityQualifier")],
    ),
]
