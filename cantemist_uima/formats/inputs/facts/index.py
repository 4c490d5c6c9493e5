"""An index table, which gives each file its patient and date."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from cantemist_uima.core.errors import CantemistError, fault_line
from cantemist_uima.core.facts import Facts
from cantemist_uima.core.progress import log
from cantemist_uima.formats.inputs.cells import cell_id
from cantemist_uima.formats.inputs.facts.values import stated_facts
from cantemist_uima.formats.inputs.files import InputFile, split_name
from cantemist_uima.formats.inputs.folders import KINDS
from cantemist_uima.formats.inputs.tables.columns import Columns
from cantemist_uima.formats.inputs.tables.reading import table_rows
from cantemist_uima.formats.inputs.tables.surveying import RowWarnings, surveyed
from cantemist_uima.formats.options import ReadOptions

Parts = tuple[str, ...]


def path_parts(path: Path | str) -> Parts:
    """Its folders and its name, without the extension. A zip counts as a folder."""
    *folders, name = re.split(r"(?i)[\\/]+|\.zip!", unicodedata.normalize("NFC", str(path)))
    stem, extension = split_name(name)
    return (*(folder for folder in folders if folder != "."), stem if extension in KINDS else name)


class Index:
    """A table with a row for each file, which it names with or without its folders and its extension."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        file, columns, warnings = InputFile.at(path), Columns(options, needs="file"), RowWarnings()
        self._facts: dict[Parts, set[Facts]] = defaultdict(set)
        origin = file.origin
        try:
            conventions = surveyed(table_rows(file, columns, options), file.origin, options.date_order)
            for row in table_rows(file, columns, options):
                origin = f"{file.origin}, {row.place}"
                if row.error or "patient" not in row.cells:
                    raise CantemistError(row.error or "it has no column of patients. Name it with --patient-column.")
                facts, remarks = stated_facts(row.cells, conventions, row.kept)
                self._facts[_lower(path_parts(cell_id(row.cells["file"], "file") or ""))].add(facts)
                for remark in remarks:
                    warnings.add(origin, remark)
        except CantemistError as error:
            raise CantemistError(fault_line(origin, str(error))) from None
        warnings.sum_up(file.origin)
        self._by_name = defaultdict(list)
        for listed in self._facts:
            self._by_name[listed[-1]].append(listed)

    def facts_of(self, path: Parts) -> Facts:
        """Those of the row whose path agrees furthest with this one. Rows that disagree give nothing."""
        path = _lower(path)
        shared = {listed: _shared_end(listed, path) for listed in self._by_name.get(path[-1], ())}
        # A whole path of another machine agrees only at its end. A relative one must agree throughout.
        shared = {listed: size for listed, size in shared.items() if size == len(listed) or _is_absolute(listed)}
        best = {
            facts for listed, size in shared.items() if size == max(shared.values()) for facts in self._facts[listed]
        }
        if len(best) > 1:
            log.warning("%s: the index lists it more than once, and differently", path[-1])
        return best.pop() if len(best) == 1 else Facts()


def _lower(parts: Parts) -> Parts:
    return tuple(part.casefold() for part in parts)


def _is_absolute(parts: Parts) -> bool:
    return len(parts) > 1 and (not parts[0] or parts[0].endswith(":"))


def _shared_end(one: Parts, other: Parts) -> int:
    pairs = list(zip(reversed(one), reversed(other), strict=False))
    return next((size for size, (left, right) in enumerate(pairs) if left != right), len(pairs))
