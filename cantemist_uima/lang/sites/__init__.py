"""The codes of ICD-O-3 topography, their names, and the ways in which a text names a site."""

from cantemist_uima.lang.language import Language, get_language
from cantemist_uima.lang.lists import Group, WordLists

#: How a site is named. It is the first word of a site mention's `value`.
ORGAN, ADJECTIVE, PROCEDURE, EXAMINATION = "organ", "adjective", "procedure", "examination"
NODE, REGION = "node", "region"


def site_entries(language: Language | None = None) -> WordLists:
    """By code, or by the name of a region of the body. All languages have the same codes and regions."""
    return (language or get_language()).lists("sites")


def site_name(code: str | None, language: Language | None = None) -> str | None:
    """The name of a code such as C50.4, by default in Spanish, or None if there is no such code."""
    entry = site_entries(language).get(code or "")
    return entry.title if entry and entry.name[1:3].isdigit() else None


def naming(value: str | None) -> str:
    """How a site mention with this value was named. One that a person made, with no value, is an organ."""
    return (value or ORGAN).partition(" ")[0]


def tissue_codes(region: Group) -> dict[str, str]:
    return {item[:-6]: item[-5:] for item in region.fields.get("tissues", ())}


def site_in_tissue(value: str | None, tissue: str) -> str | None:
    """The code of a region's "skin", "soft tissue", "bone", "nerve" or "node". None if the mention is no region."""
    region = site_entries().get((value or "").removeprefix(f"{REGION} "))
    return tissue_codes(region).get(tissue) if region else None
