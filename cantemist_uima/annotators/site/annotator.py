"""The site annotator."""

import re
from collections.abc import Iterator

from cantemist_uima.core.labels import SITE
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator
from cantemist_uima.lang.sites import ORGAN, site_name
from cantemist_uima.lang.sites.reader import read_sites

#: A code that the text states. Without its point, as in "(C250)", it needs brackets.
_CODE = re.compile(r"C(?<!\wC)(?:\d\d\.\d(?![\w/-]|\.\d)|(?<=\(C)\d{3}(?=\)))")


class SiteAnnotator(PlainTextAnnotator):
    """Finds the sites of the body. `code` is the ICD-O-3 topography, and `value` says how the site was named."""

    def find(self, document: PlainText) -> Iterator[Span]:
        for site in read_sites(document):
            if site.reading:
                yield Span(site.begin, site.end, SITE, code=site.reading.code, value=site.reading.value)
        for match in _CODE.finditer(document.written):
            if site_name(code := f"{match[0][:3]}.{match[0][-1]}"):
                yield Span(*match.span(), SITE, code=code, value=ORGAN)
