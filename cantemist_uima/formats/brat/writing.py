"""Writing an `.ann` file, with all that the file that the document came from held."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from cassis import Cas

from cantemist_uima.core.cas import Annotation, text_of
from cantemist_uima.core.mentions import mentions
from cantemist_uima.core.progress import log
from cantemist_uima.core.spans import Offsets, Span
from cantemist_uima.formats.brat.meta import write_meta
from cantemist_uima.formats.brat.pairing import paired
from cantemist_uima.formats.brat.reading import other_lines, span_of_line, spans_with_values
from cantemist_uima.formats.brat.standoff import FLAGS, META_EXTENSION, NOTE, SOURCE_TYPE, SUBJECT, Line, parse_standoff
from cantemist_uima.formats.brat.values import SUBJECTS, Values, brat_label, note_text

#: brat refuses a span's line if it holds a line break, and other readers split it at a tab.
_FRAGMENT = re.compile("[^\t\r\n\x0b\x0c\x1c-\x1e\x85\u2028\u2029]+")


def brat_files(cas: Cas, origin: str) -> dict[str, str]:
    """A document's files, by extension."""
    files = {".txt": text_of(cas), ".ann": write_brat(cas, origin)}
    return files | {META_EXTENSION: meta} if (meta := write_meta(cas)) else files


def parts_of(mention: Annotation) -> list[Offsets]:
    """The parts of a discontinuous mention, or the whole if a person has since moved its ends."""
    pairs = re.findall(r"([0-9]+) ([0-9]+)", mention.fragments or "")
    parts = [(mention.begin + int(begin), mention.begin + int(end)) for begin, end in pairs]
    return parts if parts and max(end for _, end in parts) == mention.end else [(mention.begin, mention.end)]


def write_brat(cas: Cas, origin: str = "BRAT") -> str:
    text, source = text_of(cas), _source_lines(cas)
    earlier = spans_with_values(source)
    others = other_lines(source, earlier)
    found = [mention for mention in mentions(cas) if _FRAGMENT.search(text, mention.begin, mention.end)]
    present = [Span(mention.begin, mention.end, brat_label(mention.label)) for mention in found]
    pairs = paired(present, [span_of_line(line) for line, _ in earlier], range(len(present)))
    ids = _Ids({name for line in others for name in (line.id, *line.targets)} | {line.id for line, _ in earlier})
    rows: list[str] = []
    written = set()
    for position, mention in enumerate(found):
        line, values = earlier[pairs[position]] if position in pairs else (None, Values())
        span_id = line.id if line else ids.new("T")
        rows += _mention_lines(mention, text, span_id, values, ids)
        written.add(span_id)
    kept = _with_targets(others, written)
    if len(kept) < len(others):
        log.warning("%s: %d lines are about spans that are gone, and are left out", origin, len(others) - len(kept))
    return "".join(f"{row}\n" for row in [*rows, *(line.raw for line in kept)])


def _source_lines(cas: Cas) -> list[Line]:
    sources = cas.select(SOURCE_TYPE) if cas.typesystem.contains_type(SOURCE_TYPE, True) else []
    return [line for source in sources[:1] for line in parse_standoff(source.lines or "")]


class _Ids:
    def __init__(self, taken: set[str]) -> None:
        self._taken, self._numbers = taken, defaultdict[str, Iterator[int]](lambda: count(1))

    def new(self, prefix: str, preferred: str | None = None) -> str:
        name = preferred
        while name is None or name in self._taken:
            name = f"{prefix}{next(self._numbers[prefix])}"
        self._taken.add(name)
        return name


def _mention_lines(mention: Annotation, text: str, span_id: str, earlier: Values, ids: _Ids) -> Iterator[str]:
    label = brat_label(mention.label)
    parts = [match for begin, end in parts_of(mention) for match in _FRAGMENT.finditer(text, begin, end)]
    offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
    yield f"{span_id}\t{label} {offsets}\t{' '.join(part[0] for part in parts)}"
    is_unchanged = (earlier.code, earlier.value) == (mention.code, mention.value)
    notes = [note_text(label, mention.code, mention.value), earlier.remark]
    for note in filter(None, [earlier.note.tail] if earlier.note and is_unchanged else notes):
        yield f"{ids.new('#', '#' + span_id[1:])}\t{NOTE} {span_id}\t{note}"
    for feature, attribute in FLAGS.items():
        if getattr(mention, feature):
            yield f"{ids.new('A')}\t{attribute} {span_id}"
    # Written for the patient too: it tells a span that was judged affirmed from one that nobody has judged.
    if mention.subject in SUBJECTS:
        yield f"{ids.new('A')}\t{SUBJECT} {span_id} {mention.subject}"


def _with_targets(lines: list[Line], spans: set[str]) -> list[Line]:
    """Without the lines that speak of a missing span, those that speak of these, and so on."""
    dependents = defaultdict(list)
    for line in lines:
        for target in line.targets:
            dependents[target].append(line)
    missing, gone = list(dependents.keys() - spans - {line.id for line in lines}), set()
    for target in missing:
        for line in dependents.pop(target, ()):
            gone.add(line.number)
            missing.append(line.id)
    return [line for line in lines if line.number not in gone]
