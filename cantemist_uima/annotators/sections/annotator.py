"""The section annotator."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path

from cassis import Cas

from cantemist_uima.annotators.sections.headings import Headings
from cantemist_uima.annotators.sections.outline import outline
from cantemist_uima.annotators.sections.specimens import specimens
from cantemist_uima.core.annotator import Annotator, Params
from cantemist_uima.core.cas import add, remove_all
from cantemist_uima.core.mentions import update_mention
from cantemist_uima.core.typesystem import MENTION, SECTION, SPECIMEN
from cantemist_uima.lang.language import get_language, language_of
from cantemist_uima.lang.layout import Layout
from cantemist_uima.lang.lists import read_lists
from cantemist_uima.lang.scans import is_scan, visible_text


class SectionParams(Params):
    headings: Path | None = None
    """Your own file of headings, in place of the bundled Spanish one."""


class SectionAnnotator(Annotator[SectionParams]):
    """Marks sections by their headings and a pathology report's specimens, and sets each mention's `section`."""

    params_class = SectionParams
    reads = (MENTION,)
    writes = (SECTION, SPECIMEN, MENTION)

    def load(self, folder: Path | None) -> None:
        own = read_lists(self.params.headings) if self.params.headings else None
        self._own = Headings(get_language(), own) if own else None

    def process(self, batch: Sequence[Cas]) -> None:
        for cas in batch:
            text, language, is_scanned = visible_text(cas), language_of(cas), is_scan(cas)
            headings = self._own if self._own and language is get_language() else language.get(Headings)
            found = headings.find(text, is_scanned)
            sections = outline(language.get(Layout), text, found, is_scanned)
            remove_all(cas, [*cas.select(SECTION), *cas.select(SPECIMEN)])
            for type_name, parts in ((SECTION, sections), (SPECIMEN, specimens(language, text, sections))):
                for part in parts:
                    add(cas, type_name, begin=part.begin, end=part.end, name=part.name)
            begins = [section.begin for section in sections]
            for mention in cas.select(MENTION):
                index = bisect_right(begins, mention.begin) - 1
                is_inside = index >= 0 and mention.begin < sections[index].end
                update_mention(mention, section=sections[index].name if is_inside else None)
