"""For the fields whose values the linker gives each document's tumour: the site, the morphology and distant spread."""

from typing import Any

from cantemist_uima.fields.base.case import Case
from cantemist_uima.fields.base.result import Result
from cantemist_uima.fields.base.rules import with_rivals
from cantemist_uima.oncology.tumour import Account


def account_result(account: Account, column: str, value: Any = None) -> Result:
    """The document's own value, unless another is given, with the document's evidence."""
    cited = [item for item in account.tumour.evidence if item.column == column]
    return Result(account.tumour.values.get(column) if value is None else value, cited)


def other_accounts(case: Case, column: str, chosen: Result) -> Result:
    """Adds as rivals what the other documents say, and then the linker's runners-up."""
    stated = [account_result(account, column) for account in case.accounts if column in account.tumour.values]
    runners_up = [Result(value) for account in case.accounts for value in account.tumour.rivals.get(column, ())]
    return with_rivals(chosen, [*stated, *runners_up])
