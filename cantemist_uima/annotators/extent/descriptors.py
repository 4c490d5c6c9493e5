"""TNM's short forms for invasion and residual tumour, as in "pT3 pN0 L1 V0 Pn1 R0"."""

import re
from bisect import bisect_right
from typing import NamedTuple

from cantemist_uima.annotators.extent.lexicon import find_terms
from cantemist_uima.annotators.extent.terms import Kind
from cantemist_uima.lang.plain import PlainText

#: A scan often has the letter O for a zero, and no spaces. "PD-L1" is a marker.
_DESCRIPTOR = re.compile(
    r"([LVPR])(?<!PD..)(?:(?<![A-Za-z].)|(?<=[NMLV][OX].))(?:(?<=P)n|(?<!P))"
    r" ?([0O12])(?![.,]\d|[A-KM-OQS-UW-Za-z\d])"
)
_CATEGORY = re.compile(r"p[TN] ?[0-4OXx]")
#: In characters.
_AFTER_CATEGORY, _AFTER_OPERATION = 60, 25


class Descriptor(NamedTuple):
    #: P stands for Pn.
    letter: str
    is_present: bool
    begin: int
    end: int


def descriptors(document: PlainText) -> list[Descriptor]:
    """Those after a pathological category, and an R after an operation."""
    matches = list(_DESCRIPTOR.finditer(document.written))
    settings = [clause.terms[place] for clause, place in find_terms(document, Kind.SETTING)] if matches else []
    operations = [term.end for term in settings if term.value == "resection"]
    found = []
    for match in matches:
        begin, last = match.start(), bisect_right(operations, match.start())
        is_residual = match[1] == "R" and match[2] != "O" and last and begin - operations[last - 1] < _AFTER_OPERATION
        if is_residual or _CATEGORY.search(document.written, max(begin - _AFTER_CATEGORY, 0), begin):
            found.append(Descriptor(match[1], match[2] in "12", *match.span()))
    return found
