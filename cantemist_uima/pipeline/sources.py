"""What a Python program may hand to a pipeline: texts, CASes, rows as dictionaries, or a pandas frame."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from typing import Any, NamedTuple

from cassis import Cas

from cantemist_uima.core.cas import new_cas
from cantemist_uima.core.errors import CantemistError, DocumentError, suggest
from cantemist_uima.core.facts import set_facts
from cantemist_uima.core.progress import log
from cantemist_uima.core.typesystem import MENTION, METADATA, declare_types, own_typesystem
from cantemist_uima.formats.inputs.cells import cell_id, cell_text
from cantemist_uima.formats.inputs.facts.conventions import Conventions
from cantemist_uima.formats.inputs.facts.values import stated_facts
from cantemist_uima.formats.inputs.tables.columns import SAMPLE_ROWS, Columns
from cantemist_uima.formats.inputs.tables.rows import Layout, Row
from cantemist_uima.formats.inputs.tables.surveying import surveyed
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.lang.dates import DAY_FIRST, MONTH_FIRST


class DisplayedCas(Cas):  # type: ignore[misc]
    """A CAS that a notebook shows with its mentions highlighted."""

    def _repr_html_(self) -> str:
        from cantemist_uima.formats.report.html import notebook_html

        return notebook_html(self)


class Source(NamedTuple):
    cas: Cas
    name: str
    #: The row's other cells as they were given, in the order of the CAS's kept columns.
    kept: Sequence[Any] = ()


def table_options(text_column: str | Sequence[str] | None, reviewed: bool, **named: Any) -> ReadOptions:
    """From the arguments of `Pipeline.rows`. A frame's headings need not be strings."""
    if named.get("date_order") not in (None, DAY_FIRST, MONTH_FIRST):
        raise CantemistError(f"`date_order` is '{DAY_FIRST}' or '{MONTH_FIRST}'.")
    texts = text_column if isinstance(text_column, list | tuple) else [text_column] * (text_column is not None)
    given: dict[str, Any] = {name: str(value) for name, value in named.items() if value is not None}
    return ReadOptions(text_columns=tuple(map(str, texts)), reviewed=reviewed, **given)


def read_sources(documents: Any, options: ReadOptions) -> Iterator[Source]:
    """A document with no id is named by its index label, or else by its place from 0.

    Rows are judged as one table, unless they come as a stream, which can be read only once.
    """
    table = _Table(options)
    if isinstance(documents, Sequence) or hasattr(documents, "itertuples"):
        table.survey(documents)
    for label, item in _labelled(documents):
        try:
            if options.reviewed and not isinstance(item, Cas):
                raise DocumentError("`reviewed` needs a CAS with annotations, and this is only a text.")
            if isinstance(item, _Row):
                yield table.source(item, str(label))
            elif options != ReadOptions(reviewed=options.reviewed):
                raise DocumentError("it has no columns. Give a frame or dictionaries, or name no column.")
            elif isinstance(item, Cas):
                if not item.typesystem.contains_type(MENTION):
                    declare_types(item, own_typesystem())
                yield Source(item, next((m.documentId for m in item.select(METADATA) if m.documentId), str(label)))
            else:
                yield Source(new_cas(_text(item), kind=DisplayedCas), str(label))
        except CantemistError as error:
            raise DocumentError(f"Document {label}: {error}") from None
        except UnicodeEncodeError:
            raise DocumentError(f"Document {label}: it holds half of a UTF-16 pair. Decode it again.") from None


class _Row(list[tuple[str, Any]]):
    """Headings with their cells. A frame may repeat a heading."""

    @property
    def headings(self) -> tuple[str, ...]:
        return tuple(heading for heading, _ in self)


def _labelled(documents: Any) -> Iterable[tuple[object, Any]]:
    # Whoever has a frame has imported pandas, so there is no need to.
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(documents, pandas.DataFrame):
        # An index that has a name, as `set_index` leaves it, is a column too.
        levels = [name for name in documents.index.names if name is not None and name not in documents.columns]
        frame = documents.reset_index(levels) if levels else documents
        headings, rows = list(map(str, frame.columns)), frame.itertuples(index=False, name=None)
        return zip(documents.index, (_Row(zip(headings, row, strict=True)) for row in rows), strict=True)
    if pandas and isinstance(documents, pandas.Series):
        items = documents.items()
    elif isinstance(documents, str | bytes | Cas | Mapping) or not isinstance(documents, Iterable):
        items = [(0, documents)]
    else:
        items = enumerate(documents)
    return (
        (label, _Row((str(key), cell) for key, cell in item.items()) if isinstance(item, Mapping) else item)
        for label, item in items
    )


def _text(item: object) -> str:
    """A missing text is an empty document, so that results stay in step with their rows."""
    if isinstance(item, str):
        return item
    if isinstance(item, Iterable | PathLike):
        raise DocumentError(f"it is a {type(item).__name__}, not a text. Give the text itself, as a str.")
    return cell_text(item) or ""


class _Table:
    """Reads rows by the rules for a table's file. Dictionaries may differ in their keys."""

    def __init__(self, options: ReadOptions) -> None:
        self._options, self._columns = options, Columns(options)
        self._layouts: dict[tuple[str, ...], Layout] = {}
        self._sample: list[_Row] = []
        self._conventions: Conventions | None = None

    def survey(self, documents: Any) -> None:
        def rows() -> Iterator[_Row]:
            return (item for _, item in _labelled(documents) if isinstance(item, _Row))

        self._sample = list(islice(rows(), SAMPLE_ROWS))
        # A row that lacks a column fails later, by its label.
        complete = (row for row in rows() if row.headings in self._layouts or self._columns.are_all_in(row.headings))
        self._conventions = surveyed(map(self._row, complete), "The table", self._options.date_order)

    def _row(self, given: _Row) -> Row:
        if (headings := given.headings) not in self._layouts:
            if missing := self._columns.missing(headings):
                role, name = missing
                hint = suggest(name, headings) if self._options.text_columns or role != "text" else ""
                remedy = hint or f"Give text_column, one of: {', '.join(headings)}."
                raise DocumentError(f"it has no column '{name}'. {remedy}")
            sample = [list(map(dict(row).get, headings)) for row in self._sample or [given]]
            self._layouts[headings] = self._columns.layout(headings, sample)
        return self._layouts[headings].row("", [cell for _, cell in given])

    def source(self, given: _Row, label: str) -> Source:
        row, layout = self._row(given), self._layouts[given.headings]
        # The rows that are returned have these columns already.
        own = {"id": "document", "patient": "patient", "date": "date"}
        shown = {(layout.positions.get(role), heading) for role, heading in own.items()}
        kept = [cell for at, cell in enumerate(given) if at not in layout.texts and (at, cell[0]) not in shown]
        # Without the prefix, a row that lacks its id could take that of another.
        name = (cell_id(row.cells["id"]) or f"row-{label}") if "id" in row.cells else label
        facts, warnings = stated_facts(row.cells, self._conventions, kept)
        for warning in warnings:
            log.warning("Document %s: %s", label, warning)
        texts = [(heading, _text(cell)) for heading, cell in row.texts]
        cas = new_cas(replace(row, texts=texts).text(self._options.markup), name, DisplayedCas)
        set_facts(cas, facts)
        return Source(cas, name, [None if cell_text(cell) is None else cell for _, cell in kept])
