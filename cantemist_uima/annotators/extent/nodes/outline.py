"""Follows a report from clause to clause: which kind of section it is in, and which specimen it is about."""

import re
from collections.abc import Sequence
from itertools import pairwise

from cantemist_uima.annotators.extent.terms import Clause, Kind, Term, kinds_of, term_at
from cantemist_uima.lang.plain import PlainText

FINAL, PROVISIONAL, GROSS, SUMMARY = "final", "provisional", "gross", "summary"
_LEVEL = re.compile(r"[\s#:.]{0,3}(\d{1,2}|[ivx]{1,4})(?![c-km-qs-z\d])")
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv".split()
#: These may be denied, as in "non-sentinel".
_KINDS_OF_NODE = ("sentinel_nodes", "palpable_nodes", "matted_nodes")
_PROCEDURES = frozenset(("resection", "biopsy", "dissection"))
_RESULTS = (Kind.COUNT, Kind.EXAMINED, Kind.FRACTION, Kind.METASTASIS, Kind.INVOLVED)
#: In clauses: for how long nodes stay the subject, and a frozen section's results go on.
_SUBJECT_LASTS, _PROVISIONAL_LASTS = 2, 16
#: In characters.
_HEADING_LASTS = 300


class Outline:
    """The sections that the CAS holds are not used, since a scan's headings run on with its text.

    Attributes:
        zone: The kind of section.
        setting: The last source of findings that was named, such as imaging.
        heading: The terms of the last heading of a specimen, such as "B. Left pelvic nodes, excision".
        item: That heading's letter or number.
        is_new_part: No count has followed the heading yet.
        awaits_result: The heading names nodes and nothing else, so a bare "negative" is about them.
        since_nodes: How many clauses ago nodes were named.
    """

    def __init__(self, document: PlainText) -> None:
        self._text = document.text
        self.zone, self._since_zone = FINAL, 0
        self.heading: Sequence[Term] = ()
        self.item = self.setting = ""
        self.is_new_part = self.awaits_result = False
        self.since_nodes = _SUBJECT_LASTS + 1

    def follow(self, clause: Clause) -> None:
        self._follow_zone(clause)
        self.since_nodes = 0 if Kind.NODE in clause.kinds else self.since_nodes + 1
        settings = clause.values(Kind.SETTING)
        if clause.item or Kind.NODE in clause.kinds or not _PROCEDURES.isdisjoint(settings):
            self._follow_heading(clause)
        self.setting = settings[-1] if settings else self.setting

    def is_about_nodes(self, clause: Clause) -> bool:
        if self.since_nodes <= _SUBJECT_LASTS or "sentinel_nodes" in clause.values(Kind.STATION):
            return True
        return Kind.NUMBERED in clause.kinds and self._has_level(clause.terms)

    def holds_at(self, offset: int) -> bool:
        """Whether the heading still holds for a further count."""
        return bool(self.heading) and self.since_nodes <= 1 and offset - self.heading[-1].end < _HEADING_LASTS

    def stations(self, terms: Sequence[Term]) -> list[str]:
        found = []
        for place, term in enumerate(terms):
            is_denied = term.value in _KINDS_OF_NODE and not term.gap and term_at(terms, place - 1).kind == Kind.DENIAL
            if term.kind == Kind.STATION and not is_denied:
                found.append(term.value)
            elif term.value == "level" and (level := _LEVEL.match(self._text, term.end)):
                found.append(f"level_{_ROMAN.index(level[1]) + 1 if level[1] in _ROMAN else level[1]}")
        return found

    def names(self, terms: Sequence[Term]) -> list[str]:
        """The stations, sides and numbers that tell one specimen from another."""
        stations = [station for station in self.stations(terms) if station != "regional_nodes"]
        return [*stations, *(term.value for term in terms if term.kind == Kind.SIDE), *specimen_numbers(terms)]

    def _has_level(self, terms: Sequence[Term]) -> bool:
        return any(station.startswith("level_") for station in self.stations(terms))

    def _follow_zone(self, clause: Clause) -> None:
        self._since_zone += 1
        if self.zone == PROVISIONAL and self._since_zone > _PROVISIONAL_LASTS:
            self.zone = FINAL
        for place, term in enumerate(clause.terms if Kind.ZONE in clause.kinds else ()):
            if (
                term.kind == Kind.ZONE
                and (place == 0 or Kind.COLON in clause.kinds)
                and self._opens_zone(clause, place)
            ):
                self.zone, self._since_zone = term.value, 0

    def _opens_zone(self, clause: Clause, place: int) -> bool:
        """A single word must stand as a heading. "Gross type:" is a field."""
        term, after = clause.terms[place], term_at(clause.terms, place + 1)
        is_heading = after.kind == Kind.NOTHING or after.adjoins(Kind.COLON, within=0 if term.value == GROSS else 4)
        return is_heading or term.value == SUMMARY or " " in self._text[term.begin : term.end]

    def _follow_heading(self, clause: Clause) -> None:
        colon = [term.kind for term in clause.terms].index(Kind.COLON) if Kind.COLON in clause.kinds else None
        label = clause.terms[:colon]
        if _names_specimen(label, bool(clause.item), colon is not None):
            self.heading, self.item, self.is_new_part = label, clause.item, True
            first = next((term for term in label if term.kind in (Kind.NODE, Kind.SETTING)), label[0])
            is_short = sum(term.gap for term in label) < 6
            self.awaits_result = first.kind == Kind.NODE and first.value != "enlarged" and is_short
            if Kind.NODE not in clause.kinds:
                self.since_nodes = 0 if self.stations(label) else _SUBJECT_LASTS + 1
            if clause.item and self.zone == SUMMARY:
                self.zone = FINAL
        elif clause.item and Kind.NODE in clause.kinds and not self.is_new_part and self.zone != SUMMARY:
            self.heading, self.item, self.is_new_part = (), clause.item, True


def _names_specimen(label: Sequence[Term], is_item: bool, has_colon: bool) -> bool:
    """As in "Lymph node, excision", "C) Level 2" and "Ganglio centinela izquierdo:"."""
    kinds = kinds_of(label)
    if not kinds.isdisjoint(_RESULTS):
        return False
    is_one_node = has_colon and term_at(label, 0).value == "one" and Kind.STATION in kinds
    is_listed = is_item and not kinds.isdisjoint((Kind.NODE, Kind.NUMBERED, Kind.STATION))
    return is_one_node or is_listed or any(term.value in _PROCEDURES for term in label)


def specimen_numbers(terms: Sequence[Term]) -> list[str]:
    return [two.value for one, two in pairwise(terms) if one.kind == Kind.NUMBERED and two.kind == Kind.NUMBER]
