"""ICD-O morphology codes and their parts."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

_CODE = re.compile(r"([0-9]{4})/([012369])([1-9]?)(/H)?")


class Code(NamedTuple):
    histology: str
    behaviour: str
    grade: str
    #: "/H" where the mention is more specific than its code.
    modifier: str

    @property
    def pair(self) -> str:
        """Histology and behaviour alone, such as 8500/3."""
        return f"{self.histology}/{self.behaviour}"

    def __str__(self) -> str:
        return f"{self.histology}/{self.behaviour}{self.grade}{self.modifier}"


@lru_cache(maxsize=4096)
def parse_code(code: str | None) -> Code | None:
    match = _CODE.fullmatch((code or "").strip().upper())
    return Code(*match.groups("")) if match else None


def format_alternatives(ranked: Iterable[tuple[str, float]]) -> str | None:
    return " ".join(f"{code}={confidence:.4f}" for code, confidence in ranked) or None
