"""A staging scheme: the tumours that it covers, and its tables."""

from dataclasses import dataclass

from cantemist_uima.oncology.derivation.tables import Row, rows
from cantemist_uima.oncology.ranges import in_ranges

#: With a tumour that is only called malignant, and without the well-differentiated neuroendocrine tumours.
CARCINOMAS = "8000-8149 8154 8160-8231 8243-8248 8250-8576"
ONE_N = """
    1    nodes
    0    !nodes
"""
ONE_M = """
    1    distant
    0    !distant
"""


@dataclass(frozen=True, eq=False)
class Scheme:
    name: str
    editions: tuple[int, ...]
    #: Codes, or their first three characters.
    sites: str
    histologies: str = CARCINOMAS
    #: Each from the highest category to the lowest. A row with "+" says only that nodes are involved.
    t: str = ""
    n: str = ONE_N
    m: str = ONE_M
    groups: str = ""

    def covers(self, site: str, histology: str) -> bool:
        return site.startswith(tuple(self.sites.split())) and in_ranges(histology, self.histologies)

    def rules(self, axis: str) -> tuple[Row, ...]:
        return rows(getattr(self, axis))

    def categories(self, axis: str) -> set[str]:
        """All that its tables name on this axis."""
        grouped = {category for row in rows(self.groups) for category in row.categories.get(axis, ())}
        return (grouped | {row.result for row in self.rules(axis)}) - {"+", "x"}
