"""The options of the standards. Each sets the field of `StandardOptions` that has its name."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from typer import Option

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.formats.options import StandardOptions

_DEFAULT = StandardOptions()
_option = partial(Option, rich_help_panel="Standards")


@dataclass(frozen=True)
class Standards:
    """For every command that writes CanReg5, OMOP or mCODE."""

    canreg5_names: Annotated[
        list[str] | None,
        _option("--canreg5-name", metavar="COLUMN=NAME", help="A short name in your database. Repeatable."),
    ] = None
    canreg5_encoding: Annotated[str, _option(metavar="NAME", help="The character set that you pick on import.")] = (
        _DEFAULT.canreg5_encoding
    )
    omop_vocabulary: Annotated[
        Path | None, _option(metavar="PATH", help="Your Athena download, zip or folder. Without it, concept ids are 0.")
    ] = None
    omop_placeholder_year: Annotated[
        int | None,
        _option(min=1000, max=9999, metavar="YEAR", help="Keep what has no year of birth or no date, with this year."),
    ] = None
    mcode_system: Annotated[str, _option(metavar="URI", help="Names the issuer of your patient ids.")] = (
        _DEFAULT.mcode_system
    )
    mcode_transaction: Annotated[
        bool, _option("--mcode-transaction", help="Write transactions to post to a FHIR server, not collections.")
    ] = False

    def standard_options(self) -> StandardOptions:
        if self.omop_vocabulary:
            from cantemist_uima.formats.standards.omop.athena import check_download

            check_download(self.omop_vocabulary)
        try:
            "".encode(self.canreg5_encoding)
        except LookupError:
            raise CantemistError(f"--canreg5-encoding {self.canreg5_encoding}: there is no such encoding.") from None
        if not urlsplit(self.mcode_system).scheme or len(self.mcode_system.split()) > 1:
            raise CantemistError("--mcode-system needs a URI, such as https://hospital.example/patients.")
        return StandardOptions(
            tuple(map(_column_and_name, self.canreg5_names or ())),
            self.canreg5_encoding,
            str(self.omop_vocabulary) if self.omop_vocabulary else None,
            self.omop_placeholder_year,
            self.mcode_system,
            self.mcode_transaction,
        )


def _column_and_name(given: str) -> tuple[str, str]:
    column, _, name = given.rpartition("=")
    if not column.strip():
        raise CantemistError(f"--canreg5-name {given}: give a column and its name, such as site=Topog.")
    return column.strip(), name.strip()
