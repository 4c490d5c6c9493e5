"""The laterality annotator."""

from collections.abc import Iterator

from cantemist_uima.core.labels import LATERALITY
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator
from cantemist_uima.lang.sites.reader import read_sites


class LateralityAnnotator(PlainTextAnnotator):
    """Finds the side of each site: right, left or bilateral. The mention covers the site too, and has its code."""

    def find(self, document: PlainText) -> Iterator[Span]:
        for site in read_sites(document):
            if site.side:
                code = site.reading.code if site.reading else None
                yield Span(site.side_begin, site.side_end, LATERALITY, code=code, value=site.side)
