"""Takes the edited cells of an exported table: all of them or, if one is wrong, none."""

from dataclasses import dataclass, field
from pathlib import Path

from cantemist_uima.cases.editor import Editor
from cantemist_uima.cases.errors import ImportRefused, Problem
from cantemist_uima.cases.excel.checking import Edit
from cantemist_uima.cases.excel.edits import edits_of
from cantemist_uima.cases.excel.reading import EditedTable
from cantemist_uima.cases.excel.rows import kept_heading
from cantemist_uima.cases.registry import Registry


@dataclass
class Imported:
    rows: int = 0
    #: The cases that were changed or added.
    cases: int = 0
    values: int = 0
    statuses: int = 0
    notes: int = 0
    added: int = 0
    #: Cells that were passed over, or that deserve a second look.
    warnings: list[Problem] = field(default_factory=list)


def import_table(registry: Registry, path: Path, who: str) -> Imported:
    """Raises `ImportRefused`, with the cell of each problem."""
    tables = registry.tables
    table = EditedTable(path, registry.schema, list(map(kept_heading, tables.kept_columns())))
    with registry.transaction():
        edits, checker = edits_of(table, tables)
        if checker.problems:
            raise ImportRefused(path, checker.problems)
        for edit in edits:
            _apply(Editor(tables, who, edit.key), edit)
    return Imported(
        rows=len(table.rows),
        cases=len(edits),
        values=sum(len(edit.values) for edit in edits),
        statuses=sum(bool(edit.status) for edit in edits),
        notes=sum(bool(edit.note) for edit in edits),
        added=sum(edit.case is None for edit in edits),
        warnings=checker.warnings,
    )


def _apply(editor: Editor, edit: Edit) -> None:
    case = edit.case or editor.add_case(edit.patient, edit.values)
    if edit.case and edit.values:
        editor.set_values(case, edit.values)
    if edit.status:
        editor.set_status(case, edit.status, seen=edit.seen)
    if edit.note:
        editor.note(case, edit.note)
