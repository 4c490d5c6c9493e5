"""The lines of an `.ann` file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.spans import Offsets

#: Holds the lines of the file that a document was read from, where it has more than mentions can hold.
SOURCE_TYPE = "cantemist.type.BratSource"
#: Of the file beside it, with what brat has no place for.
META_EXTENSION = ".meta"
#: The attribute for each flag of a mention.
FLAGS = {"negated": "Negated", "uncertain": "Uncertain", "historical": "Historical"}
SUBJECT, NOTE = "Subject", "AnnotatorNotes"

# In a text with CRLF, brat leaves the CR at the end of a fragment, before the space that joins it to the next.
_LINE_END = re.compile(r"\r?\n|\r(?! )")
_SPAN = re.compile(r"(T\S*)\s+(\S+) +([0-9]{1,12} +[0-9]{1,12}(?: *; *[0-9]{1,12} +[0-9]{1,12})*)(?:[\t ](.*))?")
_NOTE = re.compile(r"(#\S*)\s+(\S+) +(\S+)(?:\s(.*))?")
_OTHER = re.compile(r"([REAMN]\S*(?=\t)|[REAMN]\d+|[*#]\S*)\s+([^\t]*)(?:\t(.*))?")


class Line(NamedTuple):
    number: int
    raw: str
    id: str
    #: A label, or the name of an attribute, a relation or an event.
    type: str
    #: A span's offsets; an attribute's target and value; the `Role:ID` pairs of a relation or an event.
    arguments: list[str]
    #: A span's text or a note's words.
    tail: str | None

    @property
    def kind(self) -> str:
        """T, A, R, E, N, * or #. M is the older name of an attribute."""
        return self.id[0].replace("M", "A")

    @property
    def parts(self) -> list[Offsets]:
        return [(int(begin), int(end)) for begin, end in map(str.split, self.arguments[0].split(";"))]

    @property
    def targets(self) -> list[str]:
        """The ids that it speaks of."""
        if self.kind in "AN#":
            return self.arguments[:1]
        named = {"T": [], "E": [self.type, *self.arguments]}.get(self.kind, self.arguments)
        return [argument.rpartition(":")[2] for argument in named]


def parse_standoff(standoff: str) -> Iterator[Line]:
    for number, raw in enumerate(map(str.lstrip, _LINE_END.split(standoff)), 1):
        if match := _SPAN.fullmatch(raw) or _NOTE.fullmatch(raw):
            yield Line(number, raw, match[1], match[2], [match[3]], match[4])
        elif match := _OTHER.fullmatch(raw):
            kind, *arguments = match[2].split() or [""]
            yield Line(number, raw, match[1], kind, arguments, match[3])
        elif raw:
            raise DocumentError(f"line {number}: not a BRAT line. A span is 'T1<TAB>LABEL BEGIN END<TAB>text'.")
