"""Reads registry/records/: invented patients, each with the records that they should give. Model-labelled.

A line is `records | documents`. Documents are parted by `||`, oldest first and a month apart, unless one starts with
its date, as `{2024-03-01}`. `\\n` is a line break, and `{20}` stands for 20 words that say nothing. `{colon=C20.9}` is
a mention that a person has recoded or added, `{derecha=left}` a side, and `{derecha=no-side}` a side that they deleted.
`{IIB=STAGE:IIIA}` gives any layer's mention a value, `{metástasis=denied}` and `{M0=TNM:denied}` deny one, and
`{metástasis=deleted}` deletes one. A document that starts with `{undated}` has no date, and `{reviewed}` is settled.
`{cáncer=negated:true;subject:patient}` sets any features of a mention. In a document that starts with `{foreign}`, the
mentions are another tool's, with no stamps, confidences or sentences.

Records are parted by ` + `, and each lists facts that must hold: `C50`, `C50.4`, `8500`, `8500/3`, a side or `no-side`,
`distant` or `local`, `main` or `further`, and a runner-up such as `or:C25.9`. Any column can be given as `stage=iib`,
in lower case, or as `stage=` if it is empty. `from:site=sigma` gives the words that a value rests on, with `_` for a
space. A reason to review is given by its key, `check:stage` is a column in doubt, and `unflagged` means that the site
and the diagnosis raise no doubt. A `!` before a fact denies it.

`none` is a patient with no record, and `suspected` one who has only a suspicion. `no case` is either.
`document 8500/31` or `document none` is the main diagnosis of one document in which only morphology is marked.
"""

import re
from itertools import permutations
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import yaml

from cantemist_uima.core.cas import add, remove_all
from cantemist_uima.core.labels import LATERALITY, MORPHOLOGY, SITE
from cantemist_uima.core.mentions import is_morphology, mentions
from cantemist_uima.core.review import set_reviewed
from cantemist_uima.core.typesystem import MENTION, SENTENCE, TUMOUR
from cantemist_uima.formats.tables.tumours import tumour_row
from cantemist_uima.oncology.tumour import Reason
from cantemist_uima.records.conclusions import document_summary
from cantemist_uima.records.diagnosis import main_diagnosis
from cantemist_uima.records.linking.structures import LINKING
from cantemist_uima.records.merging import patient_records

TABLES = Path(__file__).parent / "registry"
_RECODED = re.compile(r"\{([^{}=]*)=([^{}]+)\}|\{reviewed\}|\{foreign\}")
_FEATURE = re.compile(r"([a-z_]+):([^;]*)")
_DATED = re.compile(r"(?:\{([\d-]{10}|undated)\} ?)?(.*)", re.DOTALL)


class Patient(NamedTuple):
    name: str
    expected: str
    #: The date and the text of each.
    documents: list[tuple[str, str]]

    def link(self, cases):
        return linked_summaries(cases)

    def merge(self, summaries):
        return merged_records(summaries)

    def fits(self, records):
        found = [facts(record) for record in records if record.reportable]
        if self.expected == "no case":
            return not found
        if self.expected in ("none", "suspected"):
            return not found and (self.expected == "suspected") == bool(records)
        expected = [record.split() for record in self.expected.split(" + ")]
        return len(found) == len(expected) and any(all(map(_holds, expected, order)) for order in permutations(found))


class Document(Patient):
    def link(self, cases):
        (cas,) = cases
        remove_all(cas, [mention for mention in mentions(cas) if not is_morphology(mention)])
        return main_diagnosis(cas).code

    def merge(self, code):
        return written(code) or "none"

    def fits(self, code):
        return self.expected == f"document {code}"


def read_patients():
    for path in sorted(TABLES.glob("records/*.txt")):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if line and not line.startswith("#"):
                expected, _, documents = line.partition(" | ")
                text = re.sub(r"\{(\d+)\}", lambda count: " ".join(["etc"] * int(count[1])), documents)
                parts = [_DATED.fullmatch(one).groups() for one in text.replace("\\n", "\n").split(" || ")]
                dated = [(date or f"2024-{month:02}-01", text) for month, (date, text) in enumerate(parts, 1)]
                kind = Document if expected.startswith("document ") else Patient
                yield kind(f"{path.stem}:{number}", expected, dated)


def annotate(pipeline, patients):
    """Each patient's annotated documents, by name. Their tumours are taken out, so that they are linked when read."""
    documents = [document for patient in patients for document in patient.documents]
    rows = (
        {"patient": "p", "date": date.removesuffix("undated"), "text": _RECODED.sub(r"\1", text)}
        for date, text in documents
    )
    cases = map(_unlinked, map(_recoded, pipeline.pipe(rows), (text for _, text in documents)))
    return {patient.name: [next(cases) for _ in patient.documents] for patient in patients}


def _recoded(cas, text):
    for match in filter(itemgetter(2), _RECODED.finditer(text)):
        begin, (words, value) = len(_RECODED.sub(r"\1", text[: match.start()])), match.groups()
        if _FEATURE.match(value):
            mention = next(one for one in mentions(cas) if one.begin == begin)
            for name, given in _FEATURE.findall(value):
                setattr(mention, name, yaml.safe_load(given))
            continue
        label, _, value = value.rpartition(":")
        is_of_tumour = value[:1].isdigit() or value in ("denied", "deleted")
        label = label or (SITE if value.startswith("C") else MORPHOLOGY if is_of_tumour else LATERALITY)
        mention = next((one for one in mentions(cas, label) if one.begin <= begin < one.end), None)
        if value in ("no-side", "deleted"):
            cas.remove(mention)
        elif value == "denied":
            mention.negated = True
        else:
            mention = mention or add(cas, MENTION, begin=begin, end=begin + len(words), label=label)
            setattr(mention, "code" if label in (SITE, MORPHOLOGY) else "value", value)
    if "=no-side}" in text or "{reviewed}" in text:
        set_reviewed(cas, True)
    if "{foreign}" in text:
        remove_all(cas, list(cas.select(SENTENCE)))
        for mention in mentions(cas):
            mention.stamp = mention.confidence = mention.code_confidence = mention.alternatives = None
    return cas


def _unlinked(cas):
    remove_all(cas, [*cas.select(TUMOUR), *cas.select(LINKING)])
    return cas


def linked_summaries(cases):
    return [document_summary(cas, f"d{number}") for number, cas in enumerate(cases, 1)]


def merged_records(summaries):
    return [record for record in patient_records(summaries) if record.values]


def linked_records(cases):
    return merged_records(linked_summaries(cases))


def written(value):
    if isinstance(value, list):
        return ",".join(value)
    return f"{value:g}" if isinstance(value, float) else str("" if value is None else value).lower()


def facts(record):
    site, histology = record.values["site"], record.values["histology"]
    return {
        *(site, site[:3], histology, f"{histology}/{record.values['behaviour']}"),
        record.values.get("laterality", "no-side"),
        "distant" if record.values.get("distant_metastasis") else "local",
        *(f"or:{rival.value}" for column in ("site", "histology") for rival in record.rivals.get(column, ())),
        "main" if record.main else "further",
        *(f"{column}={written(value)}" for column, value in tumour_row(record).items()),
        *(f"from:{item.column}={'_'.join(item.words.lower().split())}" for item in record.evidence),
        *map(str, record.review),
        *(f"check:{column}" for column in record.review_fields),
        *(() if any(reason in record.review for reason in Reason) else ["unflagged"]),
    }


def _holds(wanted, found):
    return all(fact[1:] not in found if fact[0] == "!" else fact in found for fact in wanted)
