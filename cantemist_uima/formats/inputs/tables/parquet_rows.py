"""The rows of a Parquet file. Only the columns that are used are read."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.inputs.tables.columns import SAMPLE_ROWS, Columns, Sample
from cantemist_uima.formats.inputs.tables.rows import Row
from cantemist_uima.formats.options import ReadOptions


def parquet_rows(file: InputFile, columns: Columns, options: ReadOptions) -> Iterator[Row]:
    import pyarrow
    import pyarrow.parquet

    with file.open() as stream:
        try:
            table = pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            headings = table.schema_arrow.names
            layout = columns.layout(headings, _sample(table))
            needed = [headings[at] for at in layout.used]
            batches = table.iter_batches(256, columns=needed)
            rows = chain.from_iterable(zip(*map(batch.column, needed), strict=True) for batch in batches)
            for number, scalars in enumerate(rows, 1):
                try:
                    cells = {name: scalar.as_py() for name, scalar in zip(needed, scalars, strict=True)}
                    yield layout.row(f"row {number}", list(map(cells.get, headings)))
                except (ValueError, OverflowError):
                    yield Row(f"row {number}", error="a cell holds invalid UTF-8, or a time that cannot be read.")
        except (pyarrow.ArrowException, UnicodeError, OSError) as error:
            raise CantemistError(f"not a readable Parquet file ({type(error).__name__}).") from None


def _sample(table: Any) -> Sample:
    """A bad cell is reported with its row, and only if its column is used."""
    with suppress(ValueError, OverflowError, StopIteration):
        return [list(row.values()) for row in next(table.iter_batches(SAMPLE_ROWS)).to_pylist()]
    return ()
