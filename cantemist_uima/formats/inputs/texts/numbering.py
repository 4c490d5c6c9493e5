"""The labels that Word gives the items of a list, such as a report's specimens "A." and "B."."""

import re
from collections import defaultdict
from string import ascii_uppercase
from typing import Any

from docx.oxml.ns import qn


class Numbering:
    def __init__(self, definitions: Any | None) -> None:
        #: By list and level: the label's format, its template and the first number.
        self._levels: dict[tuple[str, int], tuple[str, str, int]] = {}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        if definitions is None:
            return
        shared = {one.get(qn("w:abstractNumId")): one for one in definitions.iter(qn("w:abstractNum"))}
        for instance in definitions.iter(qn("w:num")):
            definition = shared.get(_value(instance, "abstractNumId"), instance)
            for level in definition.iter(qn("w:lvl")):
                described = _value(level, "numFmt"), _value(level, "lvlText"), int(_value(level, "start") or 1)
                self._levels[instance.get(qn("w:numId")), int(level.get(qn("w:ilvl")))] = described

    def label(self, number: str | None, level: str | None) -> str:
        """That of the next item of this list, or nothing for a paragraph that is in none."""
        depth = int(level or 0)
        if number is None or (number, depth) not in self._levels:
            return ""
        form, template, first = self._levels[number, depth]
        counts = {outer: count for outer, count in self._counts[number].items() if outer <= depth}
        self._counts[number] = counts | {depth: counts.get(depth, first - 1) + 1}
        return "•" if form == "bullet" else re.sub(r"%(\d)", lambda at: self._written(number, int(at[1]) - 1), template)

    def _written(self, number: str, depth: int) -> str:
        count, form = self._counts[number].get(depth, 1), self._levels.get((number, depth), ("",))[0]
        letter = ascii_uppercase[(count - 1) % len(ascii_uppercase)]
        return {"upperLetter": letter, "lowerLetter": letter.lower()}.get(form, str(count))


def _value(element: Any, name: str) -> str:
    child = element.find(qn(f"w:{name}"))
    return "" if child is None else str(child.get(qn("w:val"), ""))
