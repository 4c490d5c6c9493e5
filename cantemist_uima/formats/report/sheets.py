"""A document as a page shows it beside a record."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from markupsafe import Markup

from cantemist_uima.formats.report.marks import Mark, highlighted
from cantemist_uima.oncology.tumour import Evidence


@dataclass
class Sheet:
    name: str
    text: str
    marks: list[Mark]
    #: Its own id on the page, and the prefix of its marks' ids.
    anchor: str = "at"
    date: str | None = None
    #: Empty if it is not known.
    language: str = ""
    notes: Sequence[str] = field(default=())
    #: It is not a source of the record beside it.
    is_aside: bool = False

    @property
    def body(self) -> Markup:
        return highlighted(self.text, self.marks, prefix=self.anchor)

    def tag_of(self, begin: int, end: int) -> str:
        return next((mark.tag for mark in self.marks if mark.tag and (mark.begin, mark.end) == (begin, end)), "")


#: Those on one page, by name.
Sheets = Mapping[str, Sheet]


def cite(sheets: Sequence[Sheet], evidence: Iterable[Evidence]) -> Sheets:
    """Highlights the evidence of the values, so that links can lead to it."""
    cited = {(item.document, item.begin, item.end) for item in evidence}
    for sheet in sheets:
        spans = {(begin, end) for name, begin, end in cited if name == sheet.name}
        marks = [
            replace(mark, kinds=["cited"]) if (mark.begin, mark.end) in spans and "describing" in mark.kinds else mark
            for mark in sheet.marks
        ]
        unmarked = sorted(spans - {(mark.begin, mark.end) for mark in marks})
        sheet.marks = marks + [Mark(*span, ["cited"], {}) for span in unmarked]
    return {sheet.name: sheet for sheet in sheets}
