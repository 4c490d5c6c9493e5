"""Sets of histologies, written as in coding manuals: "8050-8086 8120"."""

from functools import lru_cache


@lru_cache(maxsize=20_000)
def in_ranges(histology: str, ranges: str) -> bool:
    return any(item[:4] <= histology <= item[-4:] for item in ranges.split())
