"""A table's row, and where its columns lie."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.formats.inputs.cells import cell_text
from cantemist_uima.formats.inputs.texts.markup import plain_cell


@dataclass(frozen=True)
class Row:
    """The cells that are used, or why the row cannot be read. A failed row has its id if that is plain."""

    #: Such as "line 3".
    place: str
    #: By role. A role that has no column is left out.
    cells: Mapping[str, object] = field(default_factory=dict)
    #: Each with its heading.
    texts: Sequence[tuple[str, object]] = ()
    kept: Sequence[tuple[str, object]] = ()
    layout: "Layout | None" = None
    error: str | None = None

    @classmethod
    def failed(cls, place: str, identifier: object, error: str) -> "Row":
        return cls(place, {"id": identifier}, error=error)

    def text(self, markup: str | None) -> str:
        """Without markup. Several columns are joined in order, each under its heading."""
        texts = [(heading, plain_cell(cell_text(cell) or "", markup)) for heading, cell in self.texts]
        if len(texts) == 1:
            return texts[0][1]
        sections = (f"{title.replace('_', ' ').rstrip(' :')}:\n{text.strip()}" for title, text in texts if text.strip())
        return "\n\n".join(sections)

    def check_texts(self) -> None:
        for _, cell in self.texts:
            if not isinstance(cell, str | None):
                raise DocumentError(f"its text is of type {type(cell).__name__}, not a string.")


class Layout(NamedTuple):
    headings: tuple[str, ...]
    #: By role: the id and the facts.
    positions: Mapping[str, int]
    texts: tuple[int, ...]
    #: Each with its name as the user gave it.
    kept: tuple[tuple[str, int], ...]
    #: The roles whose column nobody named.
    obvious: tuple[str, ...]
    #: The columns of long text that are not used.
    unread: tuple[int, ...]

    @property
    def used(self) -> list[int]:
        return sorted({*self.positions.values(), *self.texts, *(at for _, at in self.kept)})

    def heading(self, role: str) -> str:
        return self.headings[self.positions[role]] if role in self.positions else ""

    def row(self, place: str, cells: Sequence[object]) -> Row:
        cells = [*cells, *[None] * (len(self.headings) - len(cells))]
        return Row(
            place,
            {role: cells[at] for role, at in self.positions.items()},
            [(self.headings[at], cells[at]) for at in self.texts],
            [(name, cells[at]) for name, at in self.kept],
            self,
        )
