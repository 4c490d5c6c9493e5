"""The annotator of lymph nodes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from cantemist_uima.annotators.extent.node_counts import Count, counts_in
from cantemist_uima.annotators.extent.node_states import is_involved, node_state, phrase_around
from cantemist_uima.annotators.extent.node_sums import Statement, counted
from cantemist_uima.annotators.extent.terms import Clause, Kind, Term, clauses_of
from cantemist_uima.core.labels import NODE_COUNT, NODE_STATE
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

_N_CATEGORY = re.compile(r"N ?[0-3OlI+][a-c]?(?:mi)?(?:[ (]{0,2}(?:sn|i[+-])\)?)*[ .:(\[]{0,3}\Z")
_LEVEL = re.compile(r"[\s#:.]{0,3}(\d{1,2}|[ivx]{1,4})(?![c-km-qs-z\d])")
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv".split()
_NAMES_NODES = frozenset((Kind.NODE, Kind.NUMBERED, Kind.STATION))
_RESULTS = frozenset((Kind.COUNT, Kind.EXAMINED, Kind.FRACTION, Kind.METASTASIS, Kind.INVOLVED))
#: For how many clauses nodes stay the subject, and a frozen section's results go on.
_SUBJECT_LASTS, _PROVISIONAL_LASTS = 2, 16


class NodeAnnotator(PlainTextAnnotator):
    """Finds counts of lymph nodes (layer NODE_COUNT) and which nodes are involved (NODE_STATE).

    A count's `value` is such as "2/15", with "?" for a number that is not given. A count that the document repeats or
    sums up is marked once, so its counts add up to its total. A state's `code` is "nodes", "micrometastases", a
    station such as "hilar_nodes" or "level_7", or a side such as "left_side".
    """

    def find(self, document: PlainText) -> Iterator[Span]:
        reader = _Reader(document)
        for clause in clauses_of(document):
            reader.read(clause)
        for one in counted(reader.statements) or counted(reader.provisional) or reader.examined[:1]:
            value = "/".join("?" if number is None else str(number) for number in (one.positive, one.examined))
            yield Span(one.begin, one.end, NODE_COUNT, value=value)
        yield from dict.fromkeys(reader.states)


class _Reader:
    """Follows the report's headings from clause to clause."""

    def __init__(self, document: PlainText) -> None:
        self._document = document
        self.statements: list[Statement] = []
        self.provisional: list[Statement] = []
        #: Counts of examined nodes with no result beside them.
        self.examined: list[Statement] = []
        self.states: list[Span] = []
        self._zone, self._in_zone = "final", 0
        self._heading: Sequence[Term] = ()
        self._item = self._setting = ""
        self._since_nodes = _SUBJECT_LASTS + 1
        self._is_new_part = self._awaits_result = False

    def read(self, clause: Clause) -> None:
        self._follow_zone(clause)
        self._follow_heading(clause)
        self._setting = [self._setting, *clause.values(Kind.SETTING)][-1]
        terms, counts = clause.terms, []
        if not clause.kinds.isdisjoint((Kind.NUMBER, Kind.FRACTION, Kind.COUNT)):
            is_about_nodes = self._since_nodes <= _SUBJECT_LASTS or (
                Kind.NUMBERED in clause.kinds and self._names_level(terms)
            )
            counts = counts_in(terms, is_about_nodes) or list(self._beside_category(terms))
            counts = [count for count in counts if not self._is_seen_on_scan(clause, count)]
            if set(clause.values(Kind.METASTASIS)) == {"isolated"}:
                counts = [
                    one._replace(positive=0, examined=one.examined or one.positive) if one.positive else one
                    for one in counts
                ]
        for index, count in enumerate(counts):
            start = counts[index - 1].last + 1 if index else 0
            stop = counts[index + 1].first if index + 1 < len(counts) else len(terms)
            self._add(terms, count, _own_terms(terms, count, start, stop))
        if not counts and self._since_nodes <= 1 and self._zone != "gross" and not self._completes(clause):
            self._without_count(terms)

    def _follow_zone(self, clause: Clause) -> None:
        self._in_zone += 1
        if self._zone == "provisional" and self._in_zone > _PROVISIONAL_LASTS:
            self._zone = "final"
        for place, term in enumerate(clause.terms if Kind.ZONE in clause.kinds else ()):
            after = clause.terms[place + 1 : place + 2]
            is_heading = not after or (after[0].kind is Kind.COLON and after[0].gap < 4 * (term.value != "gross") + 1)
            is_phrase = " " in self._document.text[term.begin : term.end] or term.value == "summary"
            if term.kind is Kind.ZONE and (is_heading or is_phrase) and (place == 0 or Kind.COLON in clause.kinds):
                self._zone, self._in_zone = term.value, 0

    def _follow_heading(self, clause: Clause) -> None:
        """A heading is such as "B. Left pelvic nodes, excision"."""
        self._since_nodes = 0 if Kind.NODE in clause.kinds else self._since_nodes + 1
        if not clause.item and clause.kinds.isdisjoint((Kind.SETTING, Kind.NODE)):
            return
        kinds = [term.kind for term in clause.terms]
        label = clause.terms[: kinds.index(Kind.COLON)] if Kind.COLON in kinds else clause.terms
        names = {term.kind for term in label}
        is_procedure = any(term.value in ("resection", "biopsy", "dissection") for term in label)
        is_one_node = (
            Kind.COLON in kinds and kinds[0] is Kind.NODE and label[0].value == "one" and Kind.STATION in names
        )
        if names.isdisjoint(_RESULTS) and (is_procedure or is_one_node or (clause.item and names & _NAMES_NODES)):
            self._heading, self._item, self._is_new_part = label, clause.item, True
            first = next((term for term in label if term.kind in (Kind.NODE, Kind.SETTING)), None)
            is_short = sum(term.gap for term in label) < 6
            self._awaits_result = bool(first and first.kind is Kind.NODE and first.value != "enlarged" and is_short)
            if Kind.NODE not in clause.kinds:
                self._since_nodes = 0 if Kind.STATION in names or self._names_level(label) else _SUBJECT_LASTS + 1
            if clause.item and self._zone == "summary":
                self._zone = "final"
        elif clause.item and Kind.NODE in clause.kinds and not self._is_new_part and self._zone != "summary":
            self._heading, self._item, self._is_new_part = (), clause.item, True

    def _names_level(self, terms: Sequence[Term]) -> bool:
        return any(station.startswith("level_") for station in self._stations(terms))

    def _is_seen_on_scan(self, clause: Clause, count: Count) -> bool:
        """As in "two small reactive nodes". Only a pathologist's nodes are counted."""
        values = {term.value for term in clause.terms[count.first : count.last + 1]}
        is_clinical = self._setting in ("imaging", "examination") and not self._item
        is_loose = count.examined is None or not count.positive
        return (
            is_clinical
            and is_loose
            and Kind.EXAMINED not in clause.kinds
            and not values.isdisjoint(("enlarged", "benign"))
        )

    def _beside_category(self, terms: Sequence[Term]) -> Iterator[Count]:
        for place, term in enumerate(terms):
            if self._follows_category(term):
                positive, examined = map(int, term.value.split("/"))
                yield Count(positive, examined, place, place)

    def _follows_category(self, term: Term) -> bool:
        """As in "pN2 (4/19)"."""
        start = max(term.begin - 20, 0)
        return term.kind is Kind.FRACTION and bool(_N_CATEGORY.search(self._document.written, start, term.begin))

    def _add(self, terms: Sequence[Term], count: Count, own: Sequence[Term], is_assumed: bool = False) -> None:
        begin, end = terms[count.first].begin, terms[count.last].end
        is_total = self._zone == "summary" or self._follows_category(terms[count.first])
        under_heading = self._is_new_part or (
            self._since_nodes <= 1 and begin - self._heading_end < 300 and not is_total
        )
        heading = self._heading if under_heading else ()
        specimen = (self._item, *dict.fromkeys([*self._names(heading), *self._names(own)]))
        statement = Statement(
            count.positive,
            count.examined,
            begin,
            end,
            specimen,
            self._is_new_part,
            count.is_form,
            is_total,
            is_assumed,
            terms[count.first].kind is Kind.FRACTION,
        )
        self._is_new_part = self._awaits_result = False
        if self._zone == "provisional" or (
            self._zone == "gross" and not count.is_form and not _adjoins_result(terms, count)
        ):
            self.provisional.append(statement)
            return
        self.statements.append(statement)
        if count.positive is None and any(term.kind is Kind.EXAMINED for term in own):
            self.examined.append(statement)
        if count.positive:
            self._involved([*own, *terms[count.first : count.last + 1]], heading, begin, end)

    @property
    def _heading_end(self) -> int:
        return self._heading[-1].end if self._heading else 0

    def _completes(self, clause: Clause) -> bool:
        """Gives a result with no number to the count just before it, or to the one node that the heading names."""
        terms = clause.terms
        last = self.statements[-1] if self.statements and not self._is_new_part else None
        is_open = last and last.positive is None and terms[0].begin - last.end < 120
        if not (is_open or (self._awaits_result and self._zone != "summary")) or not (state := node_state(terms)):
            return False
        involved, said = state
        if (
            involved
            and terms[said].kind is Kind.TUMOUR
            and not (said and terms[said - 1].kind is Kind.COLON and terms[0].kind is Kind.NODE and not terms[said].gap)
        ):
            return False
        if last and is_open:
            if not involved:
                self.statements[-1] = replace(last, positive=0)
            return not involved
        if {term.value for term in (*self._heading, *terms) if term.kind is Kind.NODE} == {"one"}:
            self._add(terms, Count(int(involved), 1, said, said), terms, is_assumed=True)
        elif self._zone != "provisional":
            self._mark(involved, terms, self._heading, terms[0].begin, terms[said].end)
            self._awaits_result = False
        return True

    def _without_count(self, terms: Sequence[Term]) -> None:
        """Nodes that are called involved or clear with no number, by a scan or in a specimen."""
        for place, term in enumerate(terms if self._zone != "provisional" else ()):
            if term.kind is Kind.NODE:
                first, stop = phrase_around(terms, place)
                if (involved := is_involved(terms[first:stop], place - first)) is not None:
                    self._mark(involved, terms[first:stop], (), terms[first].begin, terms[stop - 1].end)

    def _mark(self, involved: bool, terms: Sequence[Term], heading: Sequence[Term], begin: int, end: int) -> None:
        if involved:
            self._involved(terms, heading, begin, end)
        else:
            self.states.append(Span(begin, end, NODE_STATE, code="nodes", value="absent"))

    def _involved(self, terms: Sequence[Term], heading: Sequence[Term], begin: int, end: int) -> None:
        metastases = {term.value for term in terms if term.kind is Kind.METASTASIS}
        stations = self._stations(terms) or self._stations(heading) or [f"number_{one}" for one in _numbers(heading)]
        sides = [f"{term.value}_side" for term in (*terms, *heading) if term.kind is Kind.SIDE and stations]
        codes = ("micrometastases" if "micro" in metastases else "nodes", *stations, *sides)
        self.states += [Span(begin, end, NODE_STATE, code=code, value="present") for code in codes]

    def _stations(self, terms: Sequence[Term]) -> list[str]:
        found = []
        for place, term in enumerate(terms):
            if term.kind is Kind.STATION and not (place and terms[place - 1].kind is Kind.DENIAL and not term.gap):
                found.append(term.value)
            elif term.value == "level" and (level := _LEVEL.match(self._document.text, term.end)):
                found.append(f"level_{_ROMAN.index(level[1]) + 1 if level[1] in _ROMAN else level[1]}")
        return found

    def _names(self, terms: Sequence[Term]) -> list[str]:
        """The stations, sides and numbers that tell one specimen from another."""
        stations = [station for station in self._stations(terms) if station != "regional_nodes"]
        return [*stations, *(term.value for term in terms if term.kind is Kind.SIDE), *_numbers(terms)]


def _numbers(terms: Sequence[Term]) -> list[str]:
    return [two.value for one, two in pairwise(terms) if one.kind is Kind.NUMBERED and two.kind is Kind.NUMBER]


def _adjoins_result(terms: Sequence[Term], count: Count) -> bool:
    """A gross description counts nodes too, but only the microscope finds metastasis in them or clears them."""
    return (
        count.positive is not None and any(term.kind is Kind.METASTASIS or term.value == "of" for term in terms)
    ) or (
        terms[count.first].kind is Kind.FRACTION
        and any(term.kind in (Kind.TUMOUR, Kind.CLEAR, Kind.INVOLVED) for term in terms)
    )


def _own_terms(terms: Sequence[Term], count: Count, start: int, stop: int) -> list[Term]:
    """The words about one count. Between two counts a semicolon, a comma or an "and" parts them."""

    def parting(first: int, last: int) -> int:
        marks = (Kind.SEMICOLON, Kind.COMMA, Kind.AND)
        return next((place for mark in marks for place in range(first, last) if terms[place].kind is mark), last)

    first = parting(start, count.first) if start else 0
    last = parting(count.last + 1, stop) if stop < len(terms) else stop
    return [*terms[first : count.first], *terms[count.first + 1 : last]]
