"""The reports in one ORU^R01 message, each with its patient, dates, status and sections."""

import base64
import binascii
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from cantemist_uima.core.cas import new_cas
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.facts import STATUSES, Facts
from cantemist_uima.core.progress import log
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.inputs.facts.conventions import FEMALE, MALE, Conventions
from cantemist_uima.formats.inputs.facts.values import patient_id, stated_facts
from cantemist_uima.formats.inputs.messages.segments import Segment, parsed_segments
from cantemist_uima.formats.inputs.texts.markup import plain_cell
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.lang.dates import DAY_FIRST
from cantemist_uima.lang.identification import identify
from cantemist_uima.lang.language import Language, all_languages, get_language

#: Table 0123, for OBR-25.
_STATUSES = {"F": "final", "C": "corrected", "X": "cancelled", **dict.fromkeys("PRAISO", "preliminary")}
#: Table 0001, for PID-8.
_CONVENTIONS = Conventions(DAY_FIRST, {"f": FEMALE, "m": MALE})
#: Table 0203, for PID-3. A hospital's own numbers come first, and a number that relatives may share last.
_ID_RANKS = {"MR": 0, "PI": 1, "PT": 1, "": 2, "SS": 4, "AN": 5, "VN": 5}
_OTHER_ID = 3
#: Table 0085, for OBX-11: deleted, or posted for the wrong patient.
_WITHDRAWN = ("D", "W")
_TEXT_TYPES, _CODED_TYPES, _FILE_TYPES = ("TX", "FT", "ST", ""), ("CE", "CWE", "CNE", "CF"), ("ED", "RP")
_COMMENT = "22638-1"


class _Part(NamedTuple):
    code: str
    title: str
    text: str


@dataclass
class _Report:
    patient: Segment | None
    #: Its OBR segments. A laboratory may send the narrative and the checklist of one report under two.
    orders: list[Segment] = field(default_factory=list)
    details: list[Segment] = field(default_factory=list)

    def named(self, name: str) -> list[Segment]:
        return [segment for segment in self.details if segment.name == name]


def report_documents(rows: Sequence[str], name: str, origin: str, options: ReadOptions) -> list[Document]:
    """`name` is for a report that has no number."""
    header, *segments = parsed_segments(rows, options.encoding)
    kind = header.value(9).upper()
    if kind == "ACK":
        return []
    if kind not in ("ORU", "OUL", ""):
        raise DocumentError(f"it is of the type {kind[:3]}, and reports come as ORU^R01.")
    if not (reports := _reports(segments)):
        raise DocumentError("it has no OBR segment, and so no report.")
    return [_document(report, header, name, origin, options) for report in reports]


def _reports(segments: Sequence[Segment]) -> list[_Report]:
    reports: dict[object, _Report] = {}
    patient = report = None
    for segment in segments:
        if segment.name == "PID":
            patient, report = segment, None
        elif segment.name == "OBR":
            report = reports.setdefault((patient, _number(segment) or segment), _Report(patient))
            report.orders.append(segment)
        elif report:
            report.details.append(segment)
    return list(reports.values())


def _number(order: Segment) -> str:
    return order.value(3) or order.value(2)


def _document(report: _Report, header: Segment, name: str, origin: str, options: ReadOptions) -> Document:
    name = _number(report.orders[0]) or name
    try:
        facts = _facts(report, header, origin)
        if facts.status == "cancelled":
            return Document(name, origin, "plain", facts=facts)
        parts = list(_parts(report))
        # A line such as "see the attached report" is not the report.
        if sum(len(part.text) for part in parts) < 100 and (attached := _attached_pdf(report)):
            return Document(name, origin, "pdf", attached, facts=facts)
        if not any(part.text.strip() for part in parts):
            is_pending = facts.status == "preliminary"
            # With its facts, the failure yields to the final report.
            error = "its report has no text in an OBX segment."
            return Document(name, origin, error=error, facts=facts if is_pending else Facts())
        return Document(
            name, origin, "plain", _text(parts, _language(parts, options), options.markup).encode(), facts=facts
        )
    except DocumentError as error:
        return Document(name, origin, error=str(error))


def _facts(report: _Report, header: Segment, origin: str) -> Facts:
    order, person = report.orders[0], report.patient
    # The specimen's date or, failing that, the nearest to it.
    dates = [order.value(7), *(one.value(17) for one in report.named("SPM")), order.value(14), order.value(22)]
    cells = {"patient": person and _patient(person), "date": next(filter(None, dates), header.value(7))[:8]}
    if person:
        sex = person.value(8)
        cells |= {"birth_date": person.value(7)[:8], "sex": sex if sex.lower() in _CONVENTIONS.sexes else None}
    facts, warnings = stated_facts(cells, _CONVENTIONS)
    for warning in warnings:
        log.warning("%s: %s", origin, warning)
    issued = max(one.value(22) for one in report.orders) or header.value(7)
    # The time of sending orders two corrections of one day.
    stamps = (re.split(r"\D", stamp)[0].ljust(14, "0")[:14] for stamp in (issued, header.value(7)))
    return replace(facts, report=_number(order) or None, status=_status(report), issued=" ".join(stamps))


def _patient(person: Segment) -> str | None:
    ids = [parts for number in (3, 2) for parts in person.components(number, 5) if patient_id(parts[0])]
    return min(ids, key=lambda parts: _ID_RANKS.get(parts[4].upper(), _OTHER_ID), default=[None])[0]


def _status(report: _Report) -> str:
    codes = [order.value(25) for order in report.orders if order.value(25)]
    codes = codes or [observation.value(11) for observation in report.named("OBX")]
    statuses = {_STATUSES.get(code.upper(), "final") for code in codes} or {"final"}
    # One cancelled test does not cancel the others.
    return max(statuses - {"cancelled"} or statuses, key=STATUSES.index)


def _parts(report: _Report) -> Iterator[_Part]:
    for segment in report.details:
        if segment.name == "NTE":
            yield _Part(_COMMENT, "", "\n".join(segment.texts(3)))
        if segment.name != "OBX" or segment.value(11).upper() in _WITHDRAWN:
            continue
        kind, code, title = segment.value(2).upper(), segment.value(3), segment.value(3, 2)
        if kind in _TEXT_TYPES:
            yield _Part(code, title, "\n".join(segment.texts(5)))
        elif kind in _CODED_TYPES:
            yield _Part(
                "", "", f"{title or code}: {', '.join(words or key for key, words in segment.components(5, 2))}"
            )
        elif kind not in _FILE_TYPES:
            value = "".join(next(segment.components(5, 4)))
            yield _Part("", "", f"{title or code}: {value} {segment.value(6)}".rstrip())


def _attached_pdf(report: _Report) -> bytes | None:
    data = "".join(segment.value(5, 5) for segment in report.named("OBX") if segment.value(2).upper() == "ED")
    try:
        content = base64.b64decode(data)
    except (binascii.Error, ValueError):
        return None
    return content if content.startswith(b"%PDF") else None


def _language(parts: Sequence[_Part], options: ReadOptions) -> Language:
    code = options.text_language or identify(new_cas(" ".join(part.text for part in parts)))
    return next((language for language in all_languages() if language.code == code), get_language())


def _text(parts: Sequence[_Part], language: Language, markup: str | None) -> str:
    """Each section under its heading, in the language of the text."""
    headings = language.lists("messages")["headings"].fields
    sections = [(key, "\n".join(part.text for part in group)) for key, group in groupby(parts, lambda part: part[:2])]
    written = []
    for (code, title), text in sections:
        heading = headings[code][0] if code in headings else title if len(sections) > 1 else ""
        if text := plain_cell(text, markup).strip():
            written.append(f"{heading.rstrip(':')}:\n{text}" if heading else text)
    return "\n\n".join(written)
