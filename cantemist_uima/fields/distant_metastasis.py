"""Whether the tumour has spread beyond the regional nodes."""

from cantemist_uima.fields import Case, Field, Flag, Label, Result
from cantemist_uima.fields.base.accounts import account_result
from cantemist_uima.oncology.groups import is_haematological
from cantemist_uima.oncology.topography import DISTANT_ORGANS


def _spread(case: Case) -> Result | None:
    """A document says so, or a pathologist found the tumour in a distant organ."""
    if is_haematological(case["histology"]):
        return None
    for account in case.accounts:
        if account.tumour.values.get("distant_metastasis"):
            return account_result(account, "distant_metastasis")
    for account in case.accounts:
        site = account.tumour.site
        if account.tumour.by_pathology and site[:3] != case["site"][:3] and site.startswith(DISTANT_ORGANS):
            return account_result(account, "site", True)
    return Result(False)


FIELDS = [
    Field(
        "distant_metastasis",
        Flag(),
        Label("Distant metastasis", "Metástasis a distancia"),
        Label(
            "Spread beyond the regional nodes is affirmed, at any time.",
            "Se afirma extensión más allá de los ganglios regionales, en cualquier momento.",
        ),
        merge=_spread,
    )
]
