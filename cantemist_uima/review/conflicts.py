"""What a person is shown when the case changed after they saw it."""

from collections.abc import Sequence
from typing import NamedTuple

from cantemist_uima.cases import Conflict, Decision
from cantemist_uima.formats.report.cards import shown_value
from cantemist_uima.review.visit import Visit


class ConflictView(NamedTuple):
    #: The other person's, or None if documents changed the case.
    decision: Decision | None
    #: The heading, the value now and the person's own.
    values: Sequence[tuple[str, str, str]] = ()
    #: Where to send the same edit again, and its fields, now that the person has seen the change.
    action: str = ""
    again: Sequence[tuple[str, str]] = ()


def conflict_view(visit: Visit, conflict: Conflict) -> ConflictView:
    """Only the edit of a value is offered again. A verdict is on the whole case, which must be looked at anew."""
    labels, column = visit.labels, visit.text("column")
    if column not in labels.schema:
        return ConflictView(conflict.decision)
    if action := visit.text("action"):
        mine = labels.text(column, conflict.case.machine.value(column)) if action == "restore" else ""
    else:
        kind = labels.schema[column].kind
        names = {kind.text(value): label.text(visit.language) for value, label in kind.values.items()}
        mine = ", ".join(names.get(typed, typed) for typed in visit.texts("value"))
    now = shown_value(conflict.case.record, column, labels)
    again = [(name, text) for name in visit.form if name != "version" for text in visit.texts(name)]
    again.append(("version", str(conflict.case.version)))
    values = [(labels.heading(column), str(now or "—"), mine or "—")]
    return ConflictView(conflict.decision, values, visit.request.url.path, again)
