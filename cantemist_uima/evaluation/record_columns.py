"""The headings and values of a registry's table, in the ways that registrars write them."""

import re
from collections.abc import Collection, Mapping, Sequence

from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.text import folded, one_line
from cantemist_uima.fields import Field, Schema
from cantemist_uima.fields.base.schema import REGISTRY_COLUMNS
from cantemist_uima.fields.base.spellings import letters, spells
from cantemist_uima.formats.inputs.cells import cell_text

#: They are read, though they are no values to score.
_ABOUT_THE_RECORD = ("patient", "main", "reportable", "review", "review_fields")


def is_scored(field: Field) -> bool:
    return field.editable and field.column not in ("reportable", "tnm", "tnm_edition")


class Columns:
    """Finds the record's columns in a table.

    Args:
        schema: The fields.
        given: The headings that the user names, by column.
        others: Further columns to read as plain text, such as a plug-in's. None is every one with a column's name.
    """

    def __init__(self, schema: Schema, given: Mapping[str, str], others: Collection[str] | None = None) -> None:
        self.schema, self.given, self._others = schema, given, others
        self._known = [*_ABOUT_THE_RECORD, "tnm", *(field.column for field in filter(is_scored, schema.columns))]
        if unknown := [column for column in given if column not in (*self._known, *(others or ()))]:
            raise CantemistError(
                f"--column {unknown[0]}: a tumour has no such column. {suggest(unknown[0], self._known)}"
            )

    def positions(self, row: Sequence[object]) -> dict[str, int]:
        """A heading that the user names beats a column's own name, and that beats another name for it."""
        named = {folded(one_line(heading)): column for column, heading in self.given.items()}
        ranked = []
        for at, heading in enumerate(one_line(cell_text(cell) or "") for cell in row):
            if folded(heading) in named:
                ranked.append((0, at, named[folded(heading)]))
            elif (column := self._column_of(heading)) and column not in self.given:
                is_document_id = folded(heading)[:8] in ("id", "document")
                ranked.append((1 if letters(heading) == letters(column) else 2 + is_document_id, at, column))
        return {column: at for _, at, column in sorted(ranked, reverse=True)}

    def with_others(self, header: Sequence[object]) -> dict[str, int]:
        """The positions of the columns that no field declares."""
        return {
            name: at
            for at, name in enumerate(folded(one_line(cell_text(cell) or "")) for cell in header)
            if re.fullmatch(r"[a-z]\w*", name) and name not in self.schema and name not in REGISTRY_COLUMNS
            if self._others is None or name in self._others
        }

    def status_position(self, header: Sequence[object]) -> dict[str, int]:
        """Only in a table that `cases export` wrote. Another table's "status" may be the vital status."""
        return {"status": header.index("status")} if "case" in header and "status" in header else {}

    def values(self, column: str, cell: str) -> list[str]:
        """In lower case. There are none if the cell is empty or says "unknown". Raises `InvalidValue`."""
        if column not in self.schema:
            return [folded(one_line(cell))] if cell.strip() else []
        kind = self.schema[column].kind
        # A data frame writes a column of whole numbers with gaps as 2.0.
        value = kind.parse(cell if column == "site" else re.sub(r"^(\s*\d+)[.,]0+$", r"\1", cell))
        return [kind.text(item).lower() for item in (value if isinstance(value, list) else [value]) if item is not None]

    def _column_of(self, heading: str) -> str | None:
        key = letters(heading)
        own = (column for column in self._known if key == letters(column))
        listed = (column for column in self._known if spells(heading, column, "column"))
        labelled = (c for c in self._known if key and c in self.schema and key in map(letters, self.schema[c].heading))
        return next(own, None) or next(listed, None) or next(labelled, None)
