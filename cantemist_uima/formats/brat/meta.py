"""The `.meta` file beside an `.ann` file: the patient, the date, and what the pipeline wrote.

brat ignores it. With it, a reviewed document keeps its patient, and shows which values a person has changed.
"""

import hashlib
from typing import Annotated, Literal

from cassis import Cas
from pydantic import BaseModel, Field, ValidationError

from cantemist_uima.core.cas import add, text_of
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.facts import Facts, facts_of, set_facts
from cantemist_uima.core.mentions import mentions
from cantemist_uima.core.typesystem import METADATA, STEP
from cantemist_uima.formats.brat.standoff import META_EXTENSION


class StoredStep(BaseModel, from_attributes=True):
    name: str | None = None
    annotator: str | None = None
    encoder: str | None = None
    stand_in_for: str | None = None


class StoredMention(BaseModel, from_attributes=True):
    begin: Annotated[int, Field(ge=0)]
    end: int
    label: str | None = None
    code: str | None = None
    value: str | None = None
    negated: bool | None = None
    uncertain: bool | None = None
    historical: bool | None = None
    subject: str | None = None
    section: str | None = None
    confidence: float | None = None
    code_confidence: float | None = None
    alternatives: str | None = None
    term: str | None = None
    source: str | None = None
    set_by_person: str | None = None
    stamp: str | None = None


class Meta(BaseModel):
    format_version: Literal[1] = 1
    text_sha256: str
    document: str | None = None
    facts: Facts = Facts()
    steps: list[StoredStep] = []
    mentions: list[StoredMention] = []


def write_meta(cas: Cas) -> str | None:
    """None where the `.ann` file holds everything, as for a corpus."""
    facts, steps = facts_of(cas), sorted(cas.select(STEP), key=lambda step: step.xmiID)
    found = [mention for mention in mentions(cas) if mention.begin < mention.end]
    if facts == Facts() and not steps and not any(mention.stamp for mention in found):
        return None
    meta = Meta(
        text_sha256=_digest(cas),
        document=next((metadata.documentId for metadata in cas.select(METADATA)), None),
        facts=facts,
        steps=[StoredStep.model_validate(step) for step in steps],
        mentions=[StoredMention.model_validate(mention) for mention in found],
    )
    return meta.model_dump_json(exclude_none=True) + "\n"


def read_meta(cas: Cas, content: bytes) -> list[StoredMention]:
    """Give the CAS its facts and steps, and return the mentions as they were written."""
    try:
        meta = Meta.model_validate_json(content)
    except ValidationError:
        raise DocumentError(
            f"the {META_EXTENSION} file beside it is damaged, or from a later release. Restore it or remove it."
        ) from None
    if meta.text_sha256 != _digest(cas):
        raise DocumentError(
            f"the {META_EXTENSION} file beside it was written for another text, and so perhaps for another patient. "
            f"Restore the .txt file, or remove the {META_EXTENSION} file."
        )
    for metadata in cas.select(METADATA) if meta.document else ():
        metadata.documentId = metadata.documentTitle = meta.document
    set_facts(cas, meta.facts)
    for step in meta.steps:
        add(cas, STEP, **step.model_dump())
    return [mention for mention in meta.mentions if mention.begin < mention.end]


def _digest(cas: Cas) -> str:
    return hashlib.sha256(text_of(cas).encode(errors="replace")).hexdigest()
