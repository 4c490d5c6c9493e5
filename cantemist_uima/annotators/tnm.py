"""The TNM annotator."""

import re
from collections.abc import Iterator

from cantemist_uima.core.labels import TNM
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator
from cantemist_uima.lang.tnm import find_tnm, tnm_cues
from cantemist_uima.oncology.tnm import parse_tnm

#: The heading of a table's column, and the first two of them.
_HEADING = re.compile(r"(?:y?[pc])?[TNM]")
_HEADINGS = re.compile(r"T(?: ?[\t|;]|  )[ \t|;]{0,40}(?:y?[pc])?N\b")


class TnmAnnotator(PlainTextAnnotator):
    """Finds TNM classifications as they are stated. `value` is the normal form, such as "pT2 pN1mi M0"."""

    def find(self, document: PlainText) -> Iterator[Span]:
        for tnm in find_tnm(document.written, document.language.get(tnm_cues)):
            yield Span(tnm.begin, tnm.end, TNM, value=str(tnm))
        for headings in _HEADINGS.finditer(document.written):
            yield from _of_table(document, headings.start())


def _of_table(document: PlainText, offset: int) -> Iterator[Span]:
    """The cells below the headings T, N and M, where they hold the values alone."""
    text = document.written
    columns = [column for column in document.columns(document.line_at(offset)) if _HEADING.fullmatch(text, *column[0])]
    joined = " ".join(text[slice(*heading)] + text[slice(*cell)] for heading, cell in columns)
    for tnm in parse_tnm(joined):
        if len(tnm.categories) > 1:
            yield Span(columns[0][1][0], columns[-1][1][1], TNM, value=str(tnm))
