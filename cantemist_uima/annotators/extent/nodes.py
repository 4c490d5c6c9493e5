"""The annotator of lymph nodes."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cantemist_uima.annotators.extent.invasion import presence, stretch
from cantemist_uima.annotators.extent.node_counts import Count, counts_in, node_state
from cantemist_uima.annotators.extent.node_sums import Statement, counted
from cantemist_uima.annotators.extent.terms import Clause, Kind, Term, clauses_of
from cantemist_uima.annotators.extent.verdicts import is_denied, is_doubted
from cantemist_uima.core.labels import NODE_COUNT, NODE_STATE
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

_N_CATEGORY = re.compile(r"(?<![A-Z]{2})N ?[0-3O+][a-c]?(?:mi)?(?:[ (]{0,2}(?:sn|i[+-])\)?)*[ :(\[]{0,3}\Z")
_LEVEL = re.compile(r"[\s#:.]{0,3}(\d{1,2}|[ivx]{1,4})(?![c-km-qs-z\d])")
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv".split()
#: For how many clauses a heading such as "Left pelvic nodes, excision" holds.
_HEADING_LASTS = 3


class NodeAnnotator(PlainTextAnnotator):
    """Finds counts of lymph nodes (layer NODE_COUNT) and which nodes are involved (NODE_STATE).

    A count's `value` is such as "2/15", with "?" for a number that is not given. A count that the document repeats or
    sums up is marked once, so its counts add up to its total. A state's `code` is "nodes", a station such as
    "hilar_nodes" or "level_7", or "micrometastases".
    """

    def find(self, document: PlainText) -> Iterator[Span]:
        reader = _Reader(document)
        for clause in clauses_of(document):
            reader.read(clause)
        for one in counted(reader.statements):
            value = "/".join("?" if number is None else str(number) for number in (one.positive, one.examined))
            yield Span(one.begin, one.end, NODE_COUNT, value=value)
        yield from dict.fromkeys(reader.states)


class _Reader:
    """Follows the report's headings from clause to clause."""

    def __init__(self, document: PlainText) -> None:
        self._document = document
        self.statements: list[Statement] = []
        self.states: list[Span] = []
        self._zone = "final"
        self._heading: Sequence[Term] = ()
        self._item = ""
        self._since_nodes = _HEADING_LASTS + 1
        self._is_new_part = self._awaits_result = False

    def read(self, clause: Clause) -> None:
        terms = clause.terms
        for zone in clause.values(Kind.ZONE) if terms[0].kind is Kind.ZONE or Kind.COLON in clause.kinds else ():
            self._zone = zone
        self._since_nodes += 1
        self._follow_heading(clause)
        if self._zone == "provisional":
            return
        is_about_nodes = self._since_nodes <= _HEADING_LASTS or "level" in clause.values(Kind.NUMBERED)
        has_numbers = not clause.kinds.isdisjoint((Kind.NUMBER, Kind.FRACTION, Kind.COUNT))
        counts = counts_in(terms, is_about_nodes or self._follows_category(clause)) if has_numbers else []
        for index, count in enumerate(counts):
            start = counts[index - 1].last + 1 if index else 0
            stop = counts[index + 1].first if index + 1 < len(counts) else len(terms)
            self._add(terms, count, _own_terms(terms, count, start, stop))
        if not counts and (Kind.NODE in clause.kinds or (self._awaits_result and self._since_nodes == 1)):
            self._without_count(clause)

    def _follow_heading(self, clause: Clause) -> None:
        kinds = [term.kind for term in clause.terms]
        label = clause.terms[: kinds.index(Kind.COLON)] if Kind.COLON in kinds else clause.terms
        names = {term.kind for term in label}
        is_procedure = Kind.SETTING in names or any(term.value == "dissection" for term in label)
        names_specimen = names.isdisjoint((Kind.COUNT, Kind.EXAMINED, Kind.FRACTION, Kind.METASTASIS, Kind.INVOLVED))
        if names_specimen and (is_procedure or (clause.item and names & {Kind.NODE, Kind.NUMBERED, Kind.STATION})):
            self._heading, self._item, self._is_new_part = label, clause.item, True
            self._awaits_result = next((kind for kind in kinds if kind in (Kind.NODE, Kind.SETTING)), None) is Kind.NODE
            self._since_nodes = 0 if names & {Kind.NODE, Kind.NUMBERED, Kind.STATION} else _HEADING_LASTS + 1
            if clause.item and self._zone == "summary":
                self._zone = "final"
        elif clause.item and Kind.NODE in clause.kinds and not self._is_new_part and self._zone != "summary":
            self._heading, self._item, self._is_new_part = (), clause.item, True
        if Kind.NODE in clause.kinds:
            self._since_nodes = 0

    def _follows_category(self, clause: Clause) -> bool:
        """As in "pN2 (4/19)"."""
        written = self._document.written
        return any(
            term.kind is Kind.FRACTION and _N_CATEGORY.search(written, max(term.begin - 20, 0), term.begin)
            for term in clause.terms
        )

    def _add(self, terms: Sequence[Term], count: Count, own: Sequence[Term]) -> None:
        begin, end = terms[count.first].begin, terms[count.last].end
        if self._zone == "gross" and not count.is_form and count.positive is None:
            return
        is_total = bool(_N_CATEGORY.search(self._document.written, max(begin - 20, 0), begin))
        named = self._names(own)
        specimen = (self._item, *dict.fromkeys([*self._names(self._heading), *named]))
        in_summary = is_total or self._zone == "summary"
        self.statements.append(
            Statement(
                count.positive, count.examined, begin, end, specimen, self._is_new_part, count.is_form, in_summary
            )
        )
        self._is_new_part = self._awaits_result = False
        if count.positive:
            self._involved([*own, *terms[count.first : count.last + 1]], begin, end, not count.is_form and not is_total)

    def _involved(self, terms: Sequence[Term], begin: int, end: int, under_heading: bool) -> None:
        stations = self._stations(terms) or (self._stations(self._heading) if under_heading else [])
        metastases = {term.value for term in terms if term.kind is Kind.METASTASIS}
        size = "micrometastases" if "micro" in metastases else "nodes"
        self.states += [Span(begin, end, NODE_STATE, code=code, value="present") for code in (size, *stations)]

    def _without_count(self, clause: Clause) -> None:
        """Nodes that are called involved or clear with no number, by a scan or in a specimen."""
        terms = clause.terms
        places = [place for place, term in enumerate(terms) if term.kind is Kind.NODE]
        if self._awaits_result and (state := node_state(terms)) and self._zone != "gross":
            is_one = any(term.kind is Kind.NODE and term.value == "one" for term in self._heading)
            if is_one and not any(terms[place].value == "several" for place in places):
                self._add(terms, Count(int(state[0]), 1, state[1], state[1]), terms)
                return
            places = places or [state[1]]
        for place in places:
            first, stop = _phrase_around(terms, place)
            phrase = terms[first:stop]
            involved = _is_involved(phrase, place - first)
            if involved is not None and self._zone != "gross":
                begin, end = stretch(phrase, 0, len(phrase) - 1)
                if involved:
                    self._involved(phrase, begin, end, self._awaits_result)
                else:
                    self.states.append(Span(begin, end, NODE_STATE, code="nodes", value=presence(False)))

    def _stations(self, terms: Sequence[Term]) -> list[str]:
        found = [term.value for term in terms if term.kind is Kind.STATION]
        for term in terms:
            if (
                term.kind is Kind.NUMBERED
                and term.value == "level"
                and (level := _LEVEL.match(self._document.text, term.end))
            ):
                found.append(f"level_{_ROMAN.index(level[1]) + 1 if level[1] in _ROMAN else level[1]}")
        return found

    def _names(self, terms: Sequence[Term]) -> list[str]:
        numbers = [
            after.value for term, after in pairwise(terms) if term.kind is Kind.NUMBERED and after.kind is Kind.NUMBER
        ]
        stations = [station for station in self._stations(terms) if station != "regional_nodes"]
        return [*stations, *(term.value for term in terms if term.kind is Kind.SIDE), *numbers]


def _own_terms(terms: Sequence[Term], count: Count, start: int, stop: int) -> list[Term]:
    """The words about one count. Between two counts a semicolon, a comma or an "and" parts them."""

    def parting(first: int, last: int) -> int:
        for kind in (Kind.SEMICOLON, Kind.COMMA, Kind.AND):
            if places := [place for place in range(first, last) if terms[place].kind is kind]:
                return places[0]
        return last

    return [
        *terms[parting(start, count.first) if start else 0 : count.first],
        *terms[count.last + 1 : parting(count.last + 1, stop) if stop < len(terms) else stop],
    ]


def _phrase_around(terms: Sequence[Term], node: int) -> tuple[int, int]:
    """The words about one mention of nodes: up to another thing or a break on either side."""
    others = (Kind.SEMICOLON, Kind.BUT, Kind.NODE, Kind.MARGIN, Kind.STRUCTURE, Kind.FEATURE, Kind.OTHER, Kind.PHASE)
    first = node
    while (
        first
        and terms[first].gap < 5
        and terms[first - 1].kind not in (*others, Kind.COMMA, Kind.COLON, Kind.WITH, Kind.TUMOUR)
    ):
        first -= 1
    stop = node + 1
    while stop < len(terms) and terms[stop].gap < 7 and terms[stop].kind not in others:
        is_new_thing = terms[stop].kind is Kind.TUMOUR and terms[stop].value == "vague"
        if is_new_thing or (
            terms[stop].kind is Kind.DENIAL
            and terms[stop - 1].kind in (Kind.COMMA, Kind.AND)
            and terms[node].value == "enlarged"
        ):
            break
        stop += 1
    return first, stop


def _is_involved(phrase: Sequence[Term], node: int) -> bool | None:
    kinds = {term.kind for term in phrase}
    if kinds & {Kind.ABSENT, Kind.HEDGE, Kind.COUNT} or is_doubted(phrase, node):
        return None
    is_abnormal = phrase[node].value == "enlarged" or Kind.SUSPICIOUS in kinds
    if is_denied(phrase, node):
        # "No nodes are identified" in a specimen tells nothing of them.
        return False if is_abnormal or kinds & {Kind.METASTASIS, Kind.INVADES, Kind.INVOLVED, Kind.TUMOUR} else None
    if state := node_state(phrase):
        return state[0]
    suspicious = [place for place, term in enumerate(phrase) if term.kind is Kind.SUSPICIOUS]
    return not is_denied(phrase, suspicious[0]) if suspicious else is_abnormal or None
