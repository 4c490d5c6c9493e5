"""The cells of a workbook's sheets, as Excel shows them."""

import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BytesIO
from typing import IO, Any, NamedTuple

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.limits import FILE_BYTES, check_size
from cantemist_uima.formats.inputs.cells import EXACT_BELOW, cell_text
from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.inputs.zips import OLE_SIGNATURE, open_zip
from cantemist_uima.formats.tables import excel

Sheet = Any
#: A workbook stores a CR as _x000D_, and openpyxl leaves it so.
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")
#: The number format that shows 123 as 000123.
_LEADING_ZEROS = re.compile(r"0{2,20}")
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)""")
_STRICT_NAMESPACE = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_USUAL_NAMESPACE = rb"http://schemas.openxmlformats.org/\1/2006/"


class SheetRow(NamedTuple):
    number: int
    cells: list[object]
    #: The positions of the cells that hold a formula's error.
    errors: frozenset[int]
    #: The positions of the cells that are merged with the one above.
    merged: frozenset[int] = frozenset()

    @property
    def texts(self) -> list[str]:
        return [(cell_text(cell) or "").strip() for cell in self.cells]


@contextmanager
def opened_sheets(file: InputFile) -> Iterator[list[Sheet]]:
    import openpyxl

    if file.start(len(OLE_SIGNATURE)) == OLE_SIGNATURE:
        raise CantemistError("it is locked with a password, or is an old .xls file. Save it as .xlsx without one.")
    with file.open() as stream:
        try:
            with warnings.catch_warnings(action="ignore"):
                workbook = openpyxl.load_workbook(_readable(stream), read_only=True, data_only=True, keep_links=False)
            with closing(workbook):
                yield workbook.worksheets
        except CantemistError:
            raise
        except Exception as error:  # openpyxl lets out whatever a damaged part makes it raise
            raise CantemistError(f"not a readable workbook ({type(error).__name__}).") from None


def _readable(stream: IO[bytes]) -> IO[bytes]:
    """openpyxl finds no sheet in Strict OOXML, which differs from the usual kind in its namespaces."""
    with open_zip(stream) as archive:
        for member in archive.infolist():
            check_size(member.file_size, FILE_BYTES, "unpacked, one of its parts")
        if not _STRICT_NAMESPACE.search(archive.read("_rels/.rels")):
            return stream
        with zipfile.ZipFile(copy := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as usual:
            for name in archive.namelist():
                usual.writestr(name, _STRICT_NAMESPACE.sub(_USUAL_NAMESPACE, archive.read(name)))
        return copy


def sheet_rows(sheet: Sheet) -> Iterator[SheetRow]:
    """The rows that hold something."""
    # Some programs state a size that leaves rows out.
    sheet.reset_dimensions()
    rows = enumerate(sheet.iter_rows(), 1)
    while True:
        # openpyxl's warnings quote cells.
        with warnings.catch_warnings(action="ignore"):
            number, cells = next((row for row in rows if row[1] or row[0] > excel.ROWS), (0, ()))
        if not number:
            return
        if number > excel.ROWS:
            raise CantemistError(f"the sheet {sheet.title} is past Excel's limit of {excel.ROWS:,} rows.")
        errors = frozenset(at for at, cell in enumerate(cells) if cell.data_type == "e")
        if any((row := SheetRow(number, list(map(_value, cells)), errors)).texts):
            yield row


def merged_rows(sheet: Sheet) -> Iterator[SheetRow]:
    """Like `sheet_rows`, but a cell that is merged over several rows gives its value to each."""
    starts = _merges(sheet)
    # By position: the last row of the merged cell that is open there, and its value.
    above: dict[int, tuple[int, object]] = {}
    for row in sheet_rows(sheet):
        above = {at: merge for at, merge in above.items() if merge[0] >= row.number}
        cells = row.cells + [None] * (max(above, default=-1) + 1 - len(row.cells))
        for at, (_, value) in above.items():
            cells[at] = value
        yield row._replace(cells=cells, merged=frozenset(above))
        above |= {at: (last, cells[at]) for at, last in starts.get(row.number, ()) if at < len(cells)}


def _merges(sheet: Sheet) -> dict[int, list[tuple[int, int]]]:
    """By first row, the position and the last row of each merged cell. openpyxl omits them when it streams."""
    from openpyxl.utils import column_index_from_string

    merges = defaultdict(list)
    with sheet._get_source() as source:
        for column, first, last in _MERGED.findall(source.read()):
            merges[int(first)].append((column_index_from_string(column.decode()) - 1, int(last)))
    return merges


def _value(cell: Any) -> object:
    if isinstance(cell.value, str):
        return _ESCAPED_CONTROL.sub(lambda escape: chr(int(escape[1], 16)), cell.value)
    if type(cell.value) not in (int, float):
        return cell.value
    if abs(cell.value) >= EXACT_BELOW:
        return float(cell.value)
    if cell.number_format.endswith("%"):
        return f"{cell.value * 100:.10g}%"
    if cell.value == int(cell.value) and _LEADING_ZEROS.fullmatch(cell.number_format):
        return str(int(cell.value)).zfill(len(cell.number_format))
    return cell.value
