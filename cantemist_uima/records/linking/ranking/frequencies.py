"""The bundled frequencies of each pair of histology and site."""

from functools import cache
from pathlib import Path

from cantemist_uima.core.files import read_text
from cantemist_uima.oncology.prior import SitePrior

DATA = Path(__file__).parent / "data"


@cache
def site_prior() -> SitePrior:
    _unit, _credit, *rows = map(str.split, read_text(DATA / "site_frequencies.txt").splitlines())
    return SitePrior({(histology, item[:3]): float(item[4:]) for histology, *sites in rows for item in sites})
