"""A text with stretches of it highlighted."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup, escape

from cantemist_uima.core.text import xml_safe


@dataclass(frozen=True)
class Mark:
    begin: int
    end: int
    #: Style classes, which the legend explains.
    kinds: Sequence[str]
    #: Shown on hover or focus, and in the table below the text.
    details: Mapping[str, object]
    #: A short word after it, such as NEG, for readers who cannot see the colour.
    tag: str = ""


def anchor(begin: int, end: int, prefix: str = "at") -> str:
    """The id of the stretch. Each of several documents on a page has its own prefix."""
    return f"{prefix}-{begin}-{end}"


def highlighted(text: str, marks: Sequence[Mark], details_attribute: str = "data-info", prefix: str = "at") -> Markup:
    """Nested marks nest. Of two that cross, the later is closed and opened again."""
    text = xml_safe(text)
    starting = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: -mark.end):
        if mark.begin < mark.end:
            starting[mark.begin].append(mark)
    pieces: list[str] = []
    stack: list[Mark] = []
    anchored: set[str] = set()
    edges = sorted({0, len(text), *(edge for mark in marks for edge in (mark.begin, mark.end))})
    for begin, end in pairwise([*edges, len(text)]):
        outermost = next((depth for depth, mark in enumerate(stack) if mark.end <= begin), len(stack))
        pieces.append("</mark>" * (len(stack) - outermost))
        opening = [mark for mark in stack[outermost:] if mark.end > begin] + starting[begin]
        stack[outermost:] = opening
        for mark in opening:
            name = anchor(mark.begin, mark.end, prefix)
            attributes = {"class": " ".join(mark.kinds), "data-at": name}
            if mark.details:
                attributes |= {"tabindex": "0", details_attribute: _details(mark)}
            if mark.tag:
                attributes["data-tag"] = mark.tag
            if name not in anchored:
                anchored.add(name)
                attributes["id"] = name
            pieces.append("<mark " + " ".join(f'{key}="{escape(value)}"' for key, value in attributes.items()) + ">")
        # A parser would fold a raw CRLF into one character.
        pieces.append(str(escape(text[begin:end])).replace("\r", "&#13;"))
    return Markup("".join(pieces))


def _details(mark: Mark) -> str:
    return "\n".join(f"{name}: {value}" for name, value in mark.details.items() if value not in (None, ""))
