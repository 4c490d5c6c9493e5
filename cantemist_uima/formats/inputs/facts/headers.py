"""The facts that a report's header gives after labels such as "NHC:" and "Date of birth:"."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.facts import Facts
from cantemist_uima.core.progress import log
from cantemist_uima.core.text import composed, folded, lines, visible
from cantemist_uima.formats.inputs.facts.conventions import Survey, sex_key
from cantemist_uima.formats.inputs.facts.values import ROLES, patient_id, stated_facts
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.lang.dates import MONTH_FIRST, parse_date, usual_order
from cantemist_uima.lang.language import from_all_languages
from cantemist_uima.lang.tables import language_of_heading, table_words
from cantemist_uima.records.patients import likeness_key

#: The characters at the start of a text, and at its end, in which labels are looked for.
_HEADER, _FOOTER = 1500, 400
_WORD = re.compile(r"[^\W\d_]+")
_AFTER_LABEL = re.compile(r"(?:[ °#)]|\.(?!\.))*+(?:\([^()]{1,30}\) *)?(?P<mark>(?:[:=\t|…]|\.\.)[\s:|.…]*)?")
_LAST_MARK_OR_DIGIT = re.compile(r"(?s).*(?:[\d:=\t|…]|\.\.)")
_FIELD_END = re.compile(r"\t| {2}|[|;]| [-–—·] ")
#: A token with a digit, then any further groups of digits that start neither a date nor an amount.
_ID = re.compile(r"(?:[A-Z]{1,3} (?=\d)|\w[\w/.-]*?)??\d[\w/.-]*(?<![./-])(?: \d++(?![/.:-]\d| [^\W\d]+\b(?!.*:)))*")
#: An age, as in "45a" or "45-year-old", or a date.
_NUMBER_IN_PROSE = re.compile(r"\d\d?\D*|\d\d?([/.-])\d\d?\1\d+")
_MOST_DATE_WORDS, _LONGEST_FIELD, _LONGEST_LINE = 7, 80, 200


class _Field(NamedTuple):
    #: Of the label among those of its role. The best is 0.
    rank: int
    role: str
    #: The label's `heading_key`.
    label: str
    value: str
    #: The label follows other words, as in "su madre (NHC 123)".
    is_inside: bool


def header_facts(text: str, options: ReadOptions, origin: str) -> Facts:
    """A file that names several patients is unidentified, and stands alone."""
    if options.patient_from == "none":
        return Facts()
    found = sorted(_fields(_edges(text)), key=lambda field: (field.is_inside, field.rank))
    best = {role: field for role in ROLES if (field := next((one for one in found if one.role == role), None))}
    if not best:
        return Facts()
    cells = {role: field.value for role, field in best.items()}
    if "patient" in best and _names_others(text, best["patient"]):
        log.warning("%s: it names several patients. Split it into a file for each", origin)
        return Facts(unidentified=True)
    survey = Survey({field.role: field.value} for field in found)
    languages = {role: language_of_heading(field.label, role) for role, field in best.items()}
    dated = languages.get("date") or languages.get("birth_date")
    conventions = survey.conventions(options.date_order, languages.get("sex"), usual_order(dated) if dated else None)
    try:
        facts, warnings = stated_facts(cells, conventions)
    except DocumentError:
        return Facts(unidentified=True)
    for warning in warnings:
        log.warning("%s: %s", origin, warning)
    return facts


def _edges(text: str) -> str:
    """Its start and its end, without the lines that are cut, since they may hold half an id."""
    if len(text) <= _HEADER + _FOOTER:
        return text
    start = lines(text[:_HEADER])
    return "\n".join([*(start[:-1] or [start[0].rpartition(" ")[0]]), ".", *lines(text[-_FOOTER:])[1:]])


@from_all_languages
def _labels() -> dict[str, tuple[int, str]]:
    """The rank and the role of each label."""
    return {key: (rank, role) for role in ROLES for rank, key in reversed(list(enumerate(table_words(role))))}


@from_all_languages
def _label_starts() -> frozenset[str]:
    return frozenset(key[:size] for key in _labels() for size in range(1, len(key) + 1))


def _fields(text: str) -> Iterator[_Field]:
    rows = [line for line in lines(composed(visible(text))) if line.strip()]
    for line, following in pairwise([*rows, ""]):
        labels, values = line.split("\t"), following.split("\t")
        if len(labels) == len(values) > 1 and not re.search(r"\d", line) and sum(map(_is_label, labels)) > 1:
            # A table with its labels in one row, and their values in the next.
            for label, value in zip(labels, values, strict=True):
                yield from _fields_in(f"{label.rstrip(': ')}: {value}")
        else:
            yield from _fields_in(f"{line.rstrip(': ')}: {following}" if _is_label(line) else line)


def _is_label(text: str) -> bool:
    words = list(_WORD.finditer(text)) if len(text) < 50 and not re.search(r"\d", text) else []
    return bool(words) and _label_at(words, 0)[0] == len(words)


def _label_at(words: list[re.Match[str]], first: int) -> tuple[int, str]:
    """The longest label that starts at this word, after the position of the word that follows it."""
    key, found = "", (first, "")
    for at in range(first, len(words)):
        word, gap = folded(words[at][0]), words[at].string[words[at - 1].end() : words[at].start()]
        if at > first and gap.strip(" ./°_-"):
            break
        if at > first and word in table_words("heading filler"):
            continue
        if (key := key + word) not in _label_starts():
            break
        found = (at + 1, key) if key in _labels() else found
    return found


def _fields_in(line: str) -> Iterator[_Field]:
    # Every field has a mark or a digit after its label, so the rest of the line need not be read.
    last = _LAST_MARK_OR_DIGIT.match(line)
    words, resume, starts = list(_WORD.finditer(line, 0, last.end() if last else 0)), 0, _label_starts()
    for at in [at for at, word in enumerate(words) if folded(word[0]) in starts]:
        if at < resume:
            continue
        resume, label = _label_at(words, at)
        if label and (field := _field(line, words[at].start(), words[resume - 1].end(), label)):
            yield field


def _field(line: str, start: int, end: int, label: str) -> _Field | None:
    """The field of the label at this place, unless it is prose that happens to have the label's words."""
    (rank, role), before = _labels()[label], line[max(start - _LONGEST_FIELD, 0) : start]
    after = _AFTER_LABEL.match(line, end)
    has_mark, rest = bool(after and after["mark"]), line[after.end() if after else end :][:_LONGEST_FIELD]
    if (value := _value(role, label, _FIELD_END.split(rest, maxsplit=1)[0], has_mark)) is None:
        return None
    opens_field = not _FIELD_END.split(before)[-1].strip()
    is_inside = bool(re.search(r"[^\W\d] ?\(?$", before[-3:])) and not re.search(r"[:\t\d]", before)
    if role == "patient" and not opens_field:
        is_in_sentence = len(line) > _LONGEST_LINE or line.rstrip().endswith(".")
        # Strangers would share a small number that is no id.
        if (is_in_sentence and not has_mark) or (len(value) < 3 and (is_in_sentence or is_inside)):
            return None
    # "Última fecha:" is another label, and a row of several dates heads a table of results.
    if role == "date" and (is_inside or re.match(r"[^\t]*\t\d", rest)):
        return None
    return _Field(rank, role, label, value, is_inside)


def _value(role: str, label: str, rest: str, has_mark: bool) -> str | None:
    """What the label introduces, or None if that is no value of its role. `has_mark`: a colon or a tab follows it."""
    if role == "patient":
        return _patient(rest, label in table_words("loose label"), has_mark)
    words = [word.strip(".,") for word in rest.split()]
    if role == "sex":
        return words[0] if words and has_mark and _is_sex(words[0]) else None
    for size in range(min(len(words), _MOST_DATE_WORDS), 0, -1):
        if parse_date(written := " ".join(words[:size])) or parse_date(written, MONTH_FIRST):
            return written if has_mark or role == "birth_date" else None
    return None


def _is_sex(word: str) -> bool:
    return sex_key(word) in (*table_words("male"), *table_words("female"))


def _patient(rest: str, is_loose: bool, has_mark: bool) -> str | None:
    """The id, or nothing for a placeholder. "NHC: no consta" is one, but "Historia clínica: no fumador" is prose."""
    if not (found := _ID.match(rest)):
        words = rest.split()[:1]
        return "" if words and has_mark and not is_loose and not patient_id(words[0]) else None
    identifier, following = found[0], rest[found.end() :]
    if not has_mark and not re.search(r"\d{3}", identifier):
        return None
    if is_loose and not re.search(r"\d{5}", identifier):
        runs_on = re.match(r":|,? [^:]*$", following)
        if not has_mark or runs_on or _NUMBER_IN_PROSE.fullmatch(identifier):
            return None
    return identifier


def _names_others(text: str, first: _Field) -> bool:
    """Whether the same label gives another id anywhere, as in a file of many patients' reports."""
    others = (field for field in _fields(text) if field.label == first.label and not field.is_inside)
    return len({likeness_key(field.value) for field in (first, *others) if field.value}) > 1
