"""Plain tables on standard output."""

import sys
from collections.abc import Iterable, Sequence

from cantemist_uima.core.text import one_line

_WIDTH_IN_A_PIPE = 400


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Empty columns are left out. Cells lose their control characters, which could steer a terminal."""
    # Importing it takes 20 ms, which a quiet run is spared.
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [["" if cell is None else one_line(str(cell)) for cell in row] for row in rows]
    kept = [index for index in range(len(headings)) if any(row[index] for row in cells)]
    table = Table(box=None, pad_edge=False)
    for index in kept:
        table.add_column(headings[index], overflow="fold")
    for row in cells:
        table.add_row(*(Text(row[index]) for index in kept))
    console = Console(width=None if sys.stdout.isatty() else _WIDTH_IN_A_PIPE)
    with console.capture() as captured:
        console.print(table)
    shown = "\n".join(line.rstrip() for line in captured.get().splitlines())
    print(shown.encode(console.encoding, "replace").decode(console.encoding), flush=True)
