"""The one file that CanReg5 imports, with a row for each case."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.progress import log
from cantemist_uima.core.text import one_line
from cantemist_uima.fields import CanReg5, Date, Kind, Schema, Text
from cantemist_uima.formats.options import WriteOptions
from cantemist_uima.formats.standards.records import is_case
from cantemist_uima.formats.summaries import Summaries
from cantemist_uima.formats.tables.tumours import tumour_row
from cantemist_uima.formats.tables.writing import csv_cell

#: The demo database's registry number, and how many characters it holds.
_PATIENT_ID, _PATIENT_ID_LENGTH = "RegNo", 8
#: A registry file adds these to the fields.
_OF_CASES = ("case", "status")


class _Variable(NamedTuple):
    name: str
    column: str
    kind: Kind
    place: CanReg5

    def cell(self, value: Any) -> str:
        if isinstance(self.kind, Date):
            return str(value or "").replace("-", "").ljust(8, "9")
        if value is None:
            return self.place.unknown
        text = self.kind.text(value)
        text = self.place.codes.get(text, text).translate(dict.fromkeys(map(ord, self.place.without)))
        # CanReg5 counts its records by lines.
        text = normalize("NFC", one_line(text)).zfill(self.place.digits)
        return str(csv_cell(text, for_excel=False)) if isinstance(value, str) else text


def write_canreg5(out: Path, summaries: Summaries, options: WriteOptions) -> None:
    """With commas if the file's name ends in .csv, and otherwise with tabs."""
    encoding = options.standards.canreg5_encoding
    variables = _variables(summaries, options.standards.canreg5_names)
    too_long = outside = 0
    with out.open("w", encoding=encoding, errors="xmlcharrefreplace", newline="") as stream:
        writer = csv.writer(stream, delimiter="," if out.suffix.lower() == ".csv" else "\t")
        writer.writerow(variable.name for variable in variables)
        for row in _rows(summaries, variables, options.language):
            writer.writerow(row.values())
            too_long += len(row.get(_PATIENT_ID, "")) > _PATIENT_ID_LENGTH
            outside += any(cell.encode(encoding, "ignore").decode(encoding) != cell for cell in row.values())
    if too_long:
        log.warning(
            "Cases whose patient id is longer than the 8 characters of CanReg5's RegNo: %d. "
            "Name a longer variable of your database with --canreg5-name patient=NAME",
            too_long,
        )
    if outside:
        log.warning(
            "Cases with a character that %s lacks, which is written as its number: %d. "
            "To keep it, add --canreg5-encoding utf-8",
            encoding,
            outside,
        )


def _rows(summaries: Summaries, variables: Sequence[_Variable], language: str) -> Iterator[dict[str, str]]:
    left_out = 0
    for patient in summaries.patients():
        left_out += sum(bool(record.values) and not is_case(record) for record in patient.records)
        for record in filter(is_case, patient.records):
            row = {**record.values, **tumour_row(record, language, summaries.schema)}
            row |= {"case": record.case, "status": record.status}
            yield {one.name: one.cell(row.get(one.place.value_of or one.column)) for one in variables}
    if left_out:
        log.info("Left out as rejected or not reportable: %d", left_out)


def _variables(summaries: Summaries, renamed: Sequence[tuple[str, str]]) -> list[_Variable]:
    """A user may rename a variable, drop it with an empty name, or give a name to any other column."""
    schema: Schema = summaries.schema
    places = {field.column: place for field, place in schema.placed(CanReg5)}
    names = {column: place.place for column, place in places.items()}
    if renamed:
        kept = sorted({heading for document in summaries for heading in document["tumours"]["kept"]})
        columns = [*(field.column for field in schema.columns), *_OF_CASES, *kept]
        known = {name.casefold(): column for column, name in (*names.items(), *zip(columns, columns, strict=True))}
        for given, name in renamed:
            if given.casefold() not in known:
                raise CantemistError(f"--canreg5-name {given}: there is no such column. {suggest(given, columns)}")
            names[known[given.casefold()]] = name
    used = [name.casefold() for name in names.values() if name]
    if twice := next((name for name in names.values() if used.count(name.casefold()) > 1), None):
        raise CantemistError(f"Two columns have the name {twice} in CanReg5. Change one with --canreg5-name.")
    return [
        _Variable(name, column, schema[column].kind if column in schema else Text(), places.get(column, CanReg5(name)))
        for column, name in names.items()
        if name
    ]
