"""The annotator of lymph nodes."""

import re
from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.extent.lexicon import clauses_of
from cantemist_uima.annotators.extent.nodes.counts import Count, counts_in, own_terms
from cantemist_uima.annotators.extent.nodes.outline import GROSS, PROVISIONAL, SUMMARY, Outline, specimen_numbers
from cantemist_uima.annotators.extent.nodes.states import is_involved, node_state, phrase_around
from cantemist_uima.annotators.extent.nodes.sums import Statement, counted
from cantemist_uima.annotators.extent.terms import Clause, Kind, Term, kinds_of, presence, term_at
from cantemist_uima.annotators.extent.verdicts import is_denied, is_doubted
from cantemist_uima.core.labels import NODE_COUNT, NODE_STATE
from cantemist_uima.core.spans import Offsets, Span
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

_N_CATEGORY = re.compile(r"N ?[0-3OlI+Xx][a-c]?(?:mi)?(?:[ (]{0,2}(?:sn|i[+-])\)?)*(?:[ .:(\[]{0,3}|, ?\()\Z")
#: In characters: how far after a count its result may stand, in a clause of its own.
_RESULT_WITHIN = 120
_CODES = {"sentinel_nodes": "sentinel", "left": "left_side", "right": "right_side"}


class NodeAnnotator(PlainTextAnnotator):
    """Finds counts of lymph nodes (layer NODE_COUNT) and which nodes are involved (NODE_STATE).

    A count's `value` is such as "2/15", with "?" for a number that is not given, and its `code` may hold
    "sentinel" and a side. A count that the document repeats or sums up is marked once, so its counts add up.
    A state's `code` is "nodes" or "micrometastases" with any stations and sides: "nodes hilar_nodes left_side".
    """

    def find(self, document: PlainText) -> Iterator[Span]:
        reader = _Reader(document)
        for clause in clauses_of(document):
            reader.read(clause)
        for one in counted(reader.final) or counted(reader.provisional) or reader.without_result[:1]:
            value = "/".join("?" if number is None else str(number) for number in (one.positive, one.examined))
            code = " ".join(_CODES[name] for name in one.specimen[1:] if name in _CODES) or None
            yield Span(one.begin, one.end, NODE_COUNT, code=code, value=value)
        yield from {(state.begin, state.end): state for state in reader.states}.values()


class _Reader:
    def __init__(self, document: PlainText) -> None:
        self._written, self._outline = document.written, Outline(document)
        self.final: list[Statement] = []
        #: Those of frozen sections and of the gross description.
        self.provisional: list[Statement] = []
        self.without_result: list[Statement] = []
        self.states: list[Span] = []

    def read(self, clause: Clause) -> None:
        outline, terms = self._outline, clause.terms
        outline.follow(clause)
        counts = [] if clause.kinds.isdisjoint((Kind.NUMBER, Kind.FRACTION, Kind.COUNT)) else self._counts(clause)
        if counts:
            for count, own in zip(counts, own_terms(terms, counts), strict=True):
                self._add(terms, count, own)
        elif outline.since_nodes <= 1 and outline.zone != GROSS and not self._takes_result(terms):
            self._read_without_count(clause)
        if outline.setting == "imaging" and Kind.STATION in clause.kinds and Kind.NODE not in clause.kinds:
            self._read_axilla(terms)

    def _counts(self, clause: Clause) -> list[Count]:
        terms = clause.terms
        counts = counts_in(clause, self._outline.is_about_nodes(clause)) or list(self._in_category(terms))
        if counts and set(clause.values(Kind.METASTASIS)) == {"isolated"}:
            counts = [
                one._replace(positive=0, examined=one.examined or one.positive) if one.positive else one
                for one in counts
            ]
        return [count for count in counts if not self._is_seen_on_scan(clause, count)]

    def _in_category(self, terms: Sequence[Term]) -> Iterator[Count]:
        """The count that goes with an N, where "pN0/18" is short for "pN0 (0/18)"."""
        for place, term in enumerate(terms):
            if term.kind == Kind.FRACTION and self._follows_category(term):
                yield Count.of_fraction(terms, place)
            elif term.kind == Kind.NUMBER and self._follows_n0(term):
                yield Count(0, int(term.value), place, place)

    def _follows_n0(self, number: Term) -> bool:
        return self._written.endswith("N0/", 0, number.begin) and number.value.isdigit() and int(number.value) > 3

    def _follows_category(self, term: Term) -> bool:
        """As in "pN2 (4/19)"."""
        start = max(term.begin - 20, 0)
        return term.kind == Kind.FRACTION and bool(_N_CATEGORY.search(self._written, start, term.begin))

    def _is_seen_on_scan(self, clause: Clause, count: Count) -> bool:
        """As in "two small reactive nodes". Only a pathologist's nodes are counted."""
        if (
            self._outline.setting not in ("imaging", "examination")
            or self._outline.item
            or Kind.EXAMINED in clause.kinds
        ):
            return False
        is_loose = count.examined is None or not count.positive
        return is_loose and any(
            term.value in ("enlarged", "benign") for term in clause.terms[count.first : count.last + 1]
        )

    def _add(self, terms: Sequence[Term], count: Count, own: Sequence[Term], is_assumed: bool = False) -> None:
        outline, first, last = self._outline, terms[count.first], terms[count.last]
        is_total = outline.zone == SUMMARY or self._follows_category(first)
        heading = outline.heading if outline.is_new_part or (outline.holds_at(first.begin) and not is_total) else ()
        statement = Statement(
            count.positive,
            count.examined,
            first.begin,
            last.end,
            specimen=(outline.item, *dict.fromkeys(outline.names(heading) + outline.names(own))),
            is_new_part=outline.is_new_part,
            is_form=count.is_form,
            is_total=is_total,
            is_assumed=is_assumed,
            is_fraction=first.kind == Kind.FRACTION,
        )
        outline.is_new_part = outline.awaits_result = False
        if outline.zone == PROVISIONAL or (outline.zone == GROSS and not _is_microscopic(terms, count)):
            self.provisional.append(statement)
            return
        self.final.append(statement)
        if count.positive is None and Kind.EXAMINED in kinds_of(own):
            self.without_result.append(statement)
        if count.positive:
            self._mark(True, [*own, first], heading, (first.begin, last.end))

    def _takes_result(self, terms: Sequence[Term]) -> bool:
        """Gives a result with no number to the count just before it, or to the nodes that the heading names."""
        outline = self._outline
        last = self.final[-1] if self.final and not outline.is_new_part else None
        is_open = last and last.positive is None and terms[0].begin - last.end < _RESULT_WITHIN
        state = node_state(terms) if is_open or (outline.awaits_result and outline.zone != SUMMARY) else None
        if state is None or (state[0] and _names_only_the_primary(terms, state[1])):
            return False
        involved, said = state
        if last and is_open:
            self.final[-1] = last if involved else last._replace(positive=0)
            return not involved
        if {term.value for term in (*outline.heading, *terms) if term.kind == Kind.NODE} == {"one"}:
            self._add(terms, Count(int(involved), 1, said, said), terms, is_assumed=True)
        elif outline.zone != PROVISIONAL:
            self._mark(involved, terms, outline.heading, (terms[0].begin, terms[said].end))
            outline.awaits_result = False
        return True

    def _read_without_count(self, clause: Clause) -> None:
        """Nodes that are called involved or clear with no number, by a scan or in a specimen."""
        terms = clause.terms if Kind.NODE in clause.kinds and self._outline.zone != PROVISIONAL else ()
        for place, term in enumerate(terms):
            if term.kind == Kind.NODE:
                first, stop = phrase_around(terms, place)
                if (involved := is_involved(terms[first:stop], place - first)) is not None:
                    self._mark(involved, terms[first:stop], (), (terms[first].begin, terms[stop - 1].end))

    def _read_axilla(self, terms: Sequence[Term]) -> None:
        """A scan's "negative axilla" and "axillary involvement" speak of its nodes without naming them."""
        for place, term in enumerate(terms):
            if term.value != "axillary_nodes" or is_doubted(terms, place):
                continue
            before, after = term_at(terms, place - 1), term_at(terms, place + 1)
            if after.adjoins(Kind.CLEAR, within=1):
                self._mark(False, [term], (), (term.begin, after.end))
            elif before.kind == Kind.INVADES and before.value == "-" and not term.gap:
                self._mark(not is_denied(terms, place - 1), [term], (), (before.begin, term.end))

    def _mark(self, involved: bool, terms: Sequence[Term], heading: Sequence[Term], offsets: Offsets) -> None:
        stations = self._outline.stations(terms) or self._outline.stations(heading)
        stations = stations or [f"number_{number}" for number in specimen_numbers(heading)]
        sides = [f"{side}_side" for side in (*_sides(terms), *_sides(heading)) if stations]
        size = "micrometastases" if involved and any(term.value == "micro" for term in terms) else "nodes"
        codes = " ".join(dict.fromkeys((size, *stations, *sides)))
        self.states.append(Span(*offsets, NODE_STATE, code=codes, value=presence(involved)))


def _sides(terms: Sequence[Term]) -> Iterator[str]:
    """Those that stand beside the nodes or their station."""
    named = (Kind.NODE, Kind.STATION, Kind.NUMBERED, Kind.NUMBER)
    for place, term in enumerate(terms):
        follows = term_at(terms, place - 1).kind in named and term.gap < 2
        if term.kind == Kind.SIDE and (follows or term_at(terms, place + 1).adjoins(*named, within=1)):
            yield term.value


def _is_microscopic(terms: Sequence[Term], count: Count) -> bool:
    """A gross description counts nodes too, but only the microscope finds metastasis in them or clears them."""
    if count.is_form or count.positive is None:
        return count.is_form
    has_result = terms[count.first].kind == Kind.FRACTION and kinds_of(terms) & {Kind.TUMOUR, Kind.CLEAR, Kind.INVOLVED}
    return bool(has_result) or any(term.kind == Kind.METASTASIS or term.value == "of" for term in terms)


def _names_only_the_primary(terms: Sequence[Term], said: int) -> bool:
    """A bare "carcinoma" is a node's result only in "Node: carcinoma"."""
    is_answer = terms[0].kind == Kind.NODE and term_at(terms, said - 1).kind == Kind.COLON and not terms[said].gap
    return terms[said].kind == Kind.TUMOUR and not is_answer
