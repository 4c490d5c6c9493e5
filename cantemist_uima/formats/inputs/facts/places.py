"""A file's patient and date from where it lies, when the user says so: its folder, its name or an index table."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.facts import Facts, filled_in
from cantemist_uima.formats.inputs.documents import REPORT_FILES, Document
from cantemist_uima.formats.inputs.facts.conventions import Survey
from cantemist_uima.formats.inputs.facts.index import Index, Parts, path_parts
from cantemist_uima.formats.inputs.facts.values import ROLES, stated_facts
from cantemist_uima.formats.inputs.tables.surveying import RowWarnings
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.lang.dates import MONTH_FIRST, parse_date

_DATE = r"\d{8}|\d{4}[-._]\d\d?[-._]\d\d?|\d\d?[-._]\d\d?[-._](?:\d{4}|\d\d)"
_DATE_IN_NAME = re.compile(rf"(?<!\d)(?:{_DATE})(?!\d)")
_PATTERN_PART = re.compile(r"\{(\w*)\}|\*|[^*{]+|\{")


class Places:
    def __init__(self, options: ReadOptions, inputs: Sequence[Path]) -> None:
        self._options, self._warnings = options, RowWarnings()
        self._pattern = _compiled(options.name_pattern) if options.name_pattern else None
        self._index = Index(Path(options.index), options) if options.index else None
        #: A file that lies beside the patients' folders is in none of them.
        self._roots = {
            path_parts(path.resolve())
            for path in inputs
            if options.patient_from == "folder" and path.is_dir() and any(map(_is_visible_folder, path.iterdir()))
        }

    def filed(self, document: Document) -> Document:
        """Where this gives no patient, the header may. Failing that too, the document is unidentified."""
        is_asked = self._index or self._pattern or self._options.patient_from in ("folder", "name")
        if not is_asked or document.kind not in REPORT_FILES or document.error:
            return document
        path = path_parts(Path(document.origin).resolve())
        listed = self._index.facts_of(path) if self._index else Facts()
        cells = self._cells(path)
        try:
            stated, warnings = stated_facts(cells, Survey([cells]).conventions(self._options.date_order))
        except CantemistError as error:
            return replace(document, error=str(error))
        facts = filled_in(document.facts, listed, stated, Facts(unidentified=True))
        if not facts.patient:
            warnings = [f"{'the index' if self._index else 'its path'} gives it no patient."]
        for warning in warnings:
            self._warnings.add(document.origin, warning)
        return replace(document, facts=facts)

    def _cells(self, path: Parts) -> dict[str, str | None]:
        if self._pattern:
            found = self._pattern.search("/".join(path))
            return found.groupdict() if found else {}
        if self._options.patient_from == "folder" and path[:-1] not in self._roots:
            return {"patient": path[-2]}
        if self._options.patient_from == "name":
            patient, *rest = re.split(r"[_ ]", path[-1], maxsplit=1)
            dates = _DATE_IN_NAME.findall("".join(rest))
            dates = [one for one in dates if parse_date(one) or parse_date(one, MONTH_FIRST)]
            # A word such as "informe" starts the names of strangers' files.
            return {"patient": patient if re.search(r"\d", patient) else None, "date": next(iter(dates), None)}
        return {}


def _is_visible_folder(path: Path) -> bool:
    return path.is_dir() and not path.name.startswith(".")


def _compiled(pattern: str) -> re.Pattern[str]:
    """`{patient}_{date}_*` as an expression for the end of a path."""
    pieces, roles = [], []
    for part in _PATTERN_PART.finditer("/".join(path_parts(pattern.removesuffix(".*")))):
        if (role := part[1]) is None:
            pieces.append("[^/]*?" if part[0] == "*" else re.escape(part[0]))
        elif role in ROLES and role not in roles:
            pieces.append(f"(?P<{role}>{_DATE if role.endswith('date') else '[^/]+?'})")
            roles.append(role)
        else:
            raise CantemistError(f"--name-pattern: it may hold each of these once: {{{'}, {'.join(ROLES)}}}.")
    if "patient" not in roles:
        raise CantemistError("--name-pattern: it needs {patient}, as in {patient}_{date}_*.")
    return re.compile(f"(?:^|/){''.join(pieces)}$", re.IGNORECASE)
