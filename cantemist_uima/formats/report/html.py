"""One text with its marks, as a page or in a notebook."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from cassis import Cas

from cantemist_uima.core.cas import language_code, text_of
from cantemist_uima.core.text import xml_safe
from cantemist_uima.fields import schema_in, schema_of
from cantemist_uima.formats.report.index import Chip, ChipKind, Entry, Listed, write_list
from cantemist_uima.formats.report.labels import Labels
from cantemist_uima.formats.report.marks import Mark, highlighted
from cantemist_uima.formats.report.mentions import legend, mention_marks
from cantemist_uima.formats.report.sheets import Sheet
from cantemist_uima.formats.report.templating import rendered
from cantemist_uima.formats.tables.rows import mention_rows


def _english() -> Labels:
    return Labels(schema_of(), "en")


def marked_page(sheet: Sheet, key: Sequence[Mark], labels: Labels, **more: Any) -> str:
    """`key` has a mark for each style of the legend. Marks with no details are only targets of links."""
    listed = [mark for mark in sheet.marks if mark.details]
    columns = [name for name in (listed[0].details if listed else ()) if any(mark.details[name] for mark in listed)]
    rows = [(xml_safe(sheet.text[mark.begin : mark.end]), mark) for mark in listed]
    values = {"title": sheet.name, "documents": [sheet], "cards": None, "patient": None} | more
    return rendered("document.html", labels, legend=key, columns=columns, rows=rows, **values)


def document_page(name: str, text: str, marks: Sequence[Mark], legend: Mapping[str, str]) -> str:
    """A page with no diagnosis. `legend` says what each style means."""
    key = [Mark(0, 0, [kind], {"meaning": meaning}) for kind, meaning in legend.items()]
    return marked_page(Sheet(name, text, list(marks)), key, _english())


def write_index(folder: Path, title: str, lines: Iterable[Mapping[str, Any]]) -> None:
    """A line has a document's `name`, its `stem`, and `counts` by kind. `lines` is read more than once."""

    def entries() -> Iterator[Entry]:
        for line in lines:
            chips = [Chip(kind, *count) for kind, counts in line["counts"].items() for count in counts.items()]
            yield Entry([(line["name"], line["stem"])], chips)

    kinds = {kind: ChipKind(kind) for line in lines for kind in line["counts"]}
    write_list(folder, Listed(title, entries, kinds, (chip for entry in entries() for chip in entry.chips)), _english())


def notebook_html(cas: Cas) -> str:
    labels = Labels(schema_in(cas), "en")
    marks = mention_marks(mention_rows(cas, ""), labels)
    body = highlighted(text_of(cas), marks, details_attribute="title")
    return rendered("text.html", labels, body=body, legend=legend(marks, labels), language=language_code(cas))
