"""Reads registry/records/: invented patients, each with the records that they should give. Model-labelled.

A line is `records | documents`. Documents are parted by `||`, oldest first, `\\n` is a line break, and `{20}` stands
for 20 words that say nothing. `{colon=C20.9}` is a mention that a person has recoded. Records are parted by `+`, and
each lists facts that must hold: `C50`, `C50.4`, `8500`, `8500/3`, a side or `no-side`, `distant` or `local`, `main` or
`further`, a runner-up such as `or:C25.9`, a reason to review or `unflagged`. A `!` before a fact denies it. `none` is a
patient with no record, and `suspected` one who has only a suspicion. `no case` is either.
"""

import re
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from cantemist_uima.core.labels import MORPHOLOGY, SITE
from cantemist_uima.core.mentions import mentions
from cantemist_uima.fields import Summary
from cantemist_uima.oncology.tumour import Reason
from cantemist_uima.records.linking.linker import Linker
from cantemist_uima.records.merging import patient_records

_RECODED = re.compile(r"\{([^{}=]+)=([^{}]+)\}")


class Patient(NamedTuple):
    name: str
    expected: str
    documents: list[str]


def read_patients():
    for path in sorted((Path(__file__).parent / "registry" / "records").glob("*.txt")):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if line and not line.startswith("#"):
                expected, _, documents = line.partition(" | ")
                text = re.sub(r"\{(\d+)\}", lambda count: " ".join(["etc"] * int(count[1])), documents)
                yield Patient(f"{path.stem}:{number}", expected, text.replace("\\n", "\n").split(" || "))


def annotate(pipeline, patients):
    """Each patient's annotated documents, by name."""
    texts = [text for patient in patients for text in patient.documents]
    cases = map(_recoded, pipeline.pipe(_RECODED.sub(r"\1", text) for text in texts), texts)
    return {patient.name: [next(cases) for _ in patient.documents] for patient in patients}


def _recoded(cas, text):
    for match in _RECODED.finditer(text):
        begin, is_site = len(_RECODED.sub(r"\1", text[: match.start()])), match[2].startswith("C")
        layer = mentions(cas, SITE if is_site else MORPHOLOGY)
        next(one for one in layer if one.begin <= begin < one.end).code = match[2]
    return cas


def linked_summaries(cases):
    """Links the documents again, so that a change to a rule shows."""
    summaries = []
    for number, linker in enumerate(map(Linker, cases), 1):
        found = linker.tumours(), [], linker.cleared_sites(), linker.report.is_of_pathology
        summaries.append(Summary(f"d{number}", f"2024-{number:02}-01", *found, patient="p", has_patient=True).to_json())
    return summaries


def linked_records(cases):
    summaries = linked_summaries(cases)
    return [record for record in patient_records(summaries) if record.values]


def facts(record):
    site, histology = record.values["site"], record.values["histology"]
    return {
        *(site, site[:3], histology, f"{histology}/{record.values['behaviour']}"),
        record.values.get("laterality", "no-side"),
        "distant" if record.values.get("distant_metastasis") else "local",
        *(f"or:{rival.value}" for column in ("site", "histology") for rival in record.rivals.get(column, ())),
        "main" if record.main else "further",
        # The checks of other fields need findings that `linked_records` leaves out.
        *([str(reason) for reason in Reason if reason in record.review] or ["unflagged"]),
    }


def fits(patient, records):
    found = [facts(record) for record in records if record.reportable]
    if patient.expected == "no case":
        return not found
    if patient.expected in ("none", "suspected"):
        return not found and (patient.expected == "suspected") == bool(records)
    expected = [record.split() for record in patient.expected.split("+")]
    return len(found) == len(expected) and any(all(map(_holds, expected, order)) for order in permutations(found))


def _holds(wanted, found):
    return all(fact[1:] not in found if fact[0] == "!" else fact in found for fact in wanted)
