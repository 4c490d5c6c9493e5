"""Mentions as rows of a table."""

from collections.abc import Collection, Iterable
from typing import Any

from cassis import Cas

from cantemist_uima.core.cas import Annotation, offsets_of, text_of
from cantemist_uima.core.facts import facts_of
from cantemist_uima.core.mentions import is_corrected, is_held, mentions, values_set_by_person
from cantemist_uima.core.spans import overlapping_indices
from cantemist_uima.core.typesystem import SENTENCE

Row = dict[str, Any]
_OWN_COLUMNS = {
    "document": str,
    "begin": int,
    "end": int,
    "text": str,
    "label": str,
    "code": str,
    "confidence": float,
    "negated": bool,
    "uncertain": bool,
    "subject": str,
    "section": str,
    "code_confidence": float,
    "term": str,
    "sentence": str,
    "value": str,
    "historical": bool,
    "set_by_person": str,
}
#: Every table ends with these, and then with the columns kept from the input.
FACT_COLUMNS = {"patient": str, "date": str}
MENTION_COLUMNS = _OWN_COLUMNS | FACT_COLUMNS
_SENTENCE_REACH = 500


def fact_cells(cas: Cas, taken: Collection[str] = ()) -> Row:
    """The patient, the date and the kept columns. A kept one whose heading is `taken` gets the prefix `input_`."""
    facts = facts_of(cas)
    return {"patient": facts.patient, "date": facts.date} | facts.kept({*taken, *FACT_COLUMNS})


def mention_rows(cas: Cas, document: str, found: Iterable[Annotation] | None = None) -> list[Row]:
    """A row for each mention, or for each of `found`."""
    text, sentences, facts = text_of(cas), offsets_of(cas, SENTENCE), fact_cells(cas, _OWN_COLUMNS)

    def row(mention: Annotation) -> Row:
        begin, end = mention.begin, mention.end
        around = [sentences[index] for index in overlapping_indices(sentences, begin, end)]
        values = {name: getattr(mention, name, None) for name in _OWN_COLUMNS}
        values |= {"document": document, "text": text[begin:end]}
        if around:
            values["sentence"] = text[
                max(around[0][0], begin - _SENTENCE_REACH) : min(around[-1][1], end + _SENTENCE_REACH)
            ]
        if is_corrected(mention):
            values["set_by_person"] = " ".join(values_set_by_person(mention)) or None
            if not is_held(mention):
                # No pipeline has seen the correction, so these speak of the values that it replaced.
                values |= dict.fromkeys(("confidence", "code_confidence", "term"))
        return values | facts

    return [row(mention) for mention in (mentions(cas) if found is None else found)]
