"""A filter as SQL, and the lists and counts that are made with one."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from cantemist_uima.cases.errors import Refusal
from cantemist_uima.cases.filters import RANGE, Condition, Filter
from cantemist_uima.cases.model import Status
from cantemist_uima.cases.store.tables import Tables
from cantemist_uima.cases.upkeep.indexing import GROUPINGS
from cantemist_uima.core.text import one_line
from cantemist_uima.fields import Code, Date, InvalidValue, Number

_TERM = re.compile(r'(-?)(?:"([^"]*)"?|([^\s"]+))')
_STAGES = ("stage", "derived_stage", "any_stage")
_SHORTEST_PREFIX, _MOST_TERMS, _MOST_VALUES = 3, 30, 200
#: Sorts after any text that goes on from a prefix.
_LAST_CHARACTER = "\U0010ffff"
#: Sorts after the subgroups of stage II, such as IIC, and before III.
_LAST_SUBGROUP = "H"
_HAS_VALUE = "cases.id {} (SELECT case_id FROM case_values WHERE name = ? AND ({}))"


class Sql(NamedTuple):
    text: str
    parameters: tuple[object, ...] = ()


def _joined(word: str, parts: Sequence[Sql]) -> Sql:
    text = f" {word} ".join(f"({part.text})" for part in parts)
    return Sql(text, tuple(parameter for part in parts for parameter in part.parameters))


def full_text_query(search: str, with_denied: bool) -> str:
    """In FTS5's syntax, with every term quoted. Empty if there is nothing to look for."""
    wanted, unwanted = [], []
    for minus, phrase, word in _TERM.findall(search)[:_MOST_TERMS]:
        if not re.search(r"[^\W_]", phrase + word):
            continue
        term = f'text : "{phrase or word}"' + "*" * (len(word) >= _SHORTEST_PREFIX)
        if minus:
            unwanted.append(term)
        else:
            wanted.append(term if phrase or with_denied else f'({term} NOT denied_words : "{word}")')
    return " NOT ".join([f"({' AND '.join(wanted)})", *unwanted]) if wanted else ""


class Queries:
    def __init__(self, tables: Tables) -> None:
        self._tables, self._database, self._schema = tables, tables.database, tables.schema()

    def counts(self, wanted: Filter) -> dict[Status, int]:
        where = self._where(replace(wanted, statuses=()))
        found = self._database.rows(f"SELECT status, count(*) FROM cases WHERE {where.text} GROUP BY 1", *where[1])
        return dict.fromkeys(Status, 0) | {Status(status): count for status, count in found}

    def ids(
        self, wanted: Filter, sort: str = "case", descending: bool = False, offset: int = 0, limit: int = -1
    ) -> list[int]:
        where, key, way = self._where(wanted), self._key(sort, descending), "DESC" if descending else "ASC"
        return self._database.column(
            f"SELECT id FROM cases WHERE {where.text} ORDER BY {key.text} {way}, id {way} LIMIT ? OFFSET ?",
            *(*where.parameters, *key.parameters, limit, offset),
        )

    def neighbours(self, case: int, wanted: Filter, sort: str, descending: bool) -> tuple[int | None, int | None]:
        where, key = self._where(wanted), self._key(sort, descending)
        ((lower, higher),) = self._database.rows(
            f"""WITH listed AS MATERIALIZED (SELECT {key.text} AS key, id FROM cases WHERE {where.text}),
            own AS MATERIALIZED (SELECT {key.text}, id FROM cases WHERE id = ?)
            SELECT (SELECT id FROM listed WHERE (key, id) < (SELECT * FROM own) ORDER BY key DESC, id DESC LIMIT 1),
            (SELECT id FROM listed WHERE (key, id) > (SELECT * FROM own) ORDER BY key, id LIMIT 1)""",
            *(*key.parameters, *where.parameters, *key.parameters, case),
        )
        return (higher, lower) if descending else (lower, higher)

    def facet(self, column: str, wanted: Filter) -> dict[Any, int]:
        where = self._where(wanted)
        # Only the cases that are shown have values. The `+` stops SQLite from using the ids as its index.
        among = f"AND +case_id IN (SELECT id FROM cases WHERE {where.text})" if where.parameters else ""
        return dict(
            self._database.rows(
                f"SELECT value, count(*) FROM case_values WHERE name = ? {among} GROUP BY 1 ORDER BY 1",
                *(column, *where.parameters),
            )
        )

    def patients(self, wanted: Filter) -> int:
        where = self._where(wanted)
        return int(self._database.value(f"SELECT count(DISTINCT patient) FROM cases WHERE {where.text}", *where[1]))

    def by_patient(self, wanted: Filter, with_no_case: bool) -> list[tuple[int, int | None]]:
        """Each patient with each of their cases, in order of the patients' ids."""
        where = self._where(wanted)
        return self._database.rows(
            f"""SELECT patients.id, found.id FROM patients
            LEFT JOIN (SELECT id, patient FROM cases WHERE {where.text}) AS found ON patient = patients.id
            WHERE found.id OR (has_no_case AND ?) ORDER BY likeness, key IS NULL, key, name, patients.id""",
            *(*where.parameters, with_no_case),
        )

    def patients_with_no_case(self, search: str) -> list[int]:
        """A wrong negation is one way to miss a case, so this search finds negated words too."""
        where = self._of_patients("id", search, with_denied=True) if search.strip() else Sql("1")
        return self._database.column(
            f"SELECT id FROM patients WHERE has_no_case AND ({where.text}) ORDER BY id", *where.parameters
        )

    def _key(self, sort: str, descending: bool) -> Sql:
        if sort in ("case", "status"):
            return Sql("+id" if sort == "case" else "status")
        self._check(sort)
        value = "(SELECT min(value) FROM case_values WHERE name = ? AND case_id = cases.id)"
        # Cases with no value come last either way: numbers sort before text, and text before a BLOB.
        return Sql(f"coalesce({value}, {'-9e999' if descending else 'zeroblob(0)'})", (sort,))

    def _check(self, column: str) -> None:
        if column not in GROUPINGS and column not in self._schema and not column.startswith("~"):
            raise Refusal("no_such_column", column=column)

    def _where(self, wanted: Filter) -> Sql:
        parts = [Sql("status IS NOT NULL"), *map(self._condition, wanted.conditions)]
        if wanted.statuses:
            parts.append(_joined("OR", [Sql("status = ?", (status,)) for status in set(wanted.statuses)]))
        if search := one_line(wanted.search):
            is_case = Sql("id = ?", (int(search) if re.fullmatch(r"[0-9]{1,15}", search) else 0,))
            parts.append(_joined("OR", [self._of_patients("patient", search, with_denied=False), is_case]))
        return _joined("AND", parts)

    def _of_patients(self, column: str, search: str, with_denied: bool) -> Sql:
        search = one_line(search)
        parts = [
            Sql(f"{column} = ?", (self._tables.patients.find(search) or 0,)),
            Sql(f"{column} IN (SELECT patient FROM documents WHERE label = ?)", (search,)),
        ]
        if query := full_text_query(search, with_denied):
            found = "SELECT patient FROM documents WHERE id IN (SELECT rowid FROM search WHERE search MATCH ?)"
            parts.append(Sql(f"{column} IN ({found})", (query,)))
        return _joined("OR", parts)

    def _condition(self, condition: Condition) -> Sql:
        column, values = condition.column, condition.values
        self._check(column)
        if len(values) > _MOST_VALUES:
            raise Refusal("too_many_values", column=column, most=_MOST_VALUES)
        tests = [self._test(column, value) for value in values if value]
        passes = _joined("OR", tests)
        parts = [Sql(_HAS_VALUE.format("IN", passes.text), (column, *passes.parameters))] if tests else []
        if "" in values:
            parts.append(Sql(_HAS_VALUE.format("NOT IN", "1"), (column,)))
        return _joined("OR", parts) if parts else Sql("1")

    def _range(self, column: str, value: str) -> Sql:
        low, _, high = (value.upper() if column in _STAGES else value).partition(RANGE)
        is_numeric, last = self._is_numeric(column), _LAST_SUBGROUP if column in _STAGES else _LAST_CHARACTER
        bounds = [
            Sql(f"value {sign} ?", (_number(column, bound) if is_numeric else bound + ending,))
            for sign, bound, ending in ((">=", low, ""), ("<=", high, last))
            if bound
        ]
        return _joined("AND", bounds or [Sql("1")])

    def _test(self, column: str, value: str) -> Sql:
        if value == "*":
            return Sql("1")
        if RANGE in value:
            return self._range(column, value)
        if self._is_numeric(column):
            return Sql("value = ?", (_number(column, value),))
        if column in _STAGES and not value.endswith("*"):
            return Sql("value = ? OR value GLOB ?", (value.upper(), value.upper() + "[^IV]*"))
        is_code = column in self._schema and isinstance(self._schema[column].kind, Code | Date)
        if is_code or value.endswith("*"):
            return Sql("value LIKE ? ESCAPE '!'", (re.sub(r"[%_!]", r"!\g<0>", value.rstrip("*")[:100]) + "%",))
        return Sql("value = ?", (self._as_stored(column, value),))

    def _as_stored(self, column: str, typed: str) -> str:
        """A person may name a listed value as a page or a workbook shows it, such as "yes" for true."""
        if column in self._schema and (kind := self._schema[column].kind).values:
            with suppress(InvalidValue):
                return typed if (value := kind.parse(typed)) is None else kind.text(value)
        return typed

    def _is_numeric(self, column: str) -> bool:
        return isinstance(self._schema[column].kind, Number) if column in self._schema else GROUPINGS.get(column, False)


def _number(column: str, text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise Refusal("needs_a_number", column=column) from None
