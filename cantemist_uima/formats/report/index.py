"""The report's first page: a list of records, or else of documents, that can be searched and filtered."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from cantemist_uima.formats.report.labels import Labels
from cantemist_uima.formats.report.templating import write_page
from cantemist_uima.lang.language import all_languages

INDEX = "index.html"


class Chip(NamedTuple):
    """The mentions of one kind and one name in a document."""

    kind: str
    name: str
    mentions: int
    #: More words that a search finds it by.
    keywords: str = ""


class ChipKind(NamedTuple):
    meaning: str
    #: A short word, such as NEG, for readers who cannot see the colour.
    tag: str = ""


class Entry(NamedTuple):
    """A line of the list. The page's script reads these fields by position."""

    #: The name and the stem of each.
    documents: Sequence[tuple[str, str]]
    chips: Sequence[Chip]
    patient: str | None = None
    patient_page: str | None = None
    date: str | None = None
    site: str | None = None
    histology: str | None = None
    stage: str | None = None
    review: str | None = None
    #: Why it is not for a registry, such as a benign tumour.
    note: str | None = None
    #: More words that a search finds it by.
    keywords: str = ""


class Listed(NamedTuple):
    title: str
    #: Called for each pass over the entries, so that they need not fit in memory.
    entries: Callable[[], Iterable[Entry]]
    kinds: Mapping[str, ChipKind]
    #: Of all the documents, each once.
    chips: Iterable[Chip]
    are_records: bool = False
    failures: Sequence[str] = ()


def write_list(folder: Path, listed: Listed, labels: Labels) -> None:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for chip in listed.chips:
        totals[chip.kind][chip.name] += chip.mentions
    filled = {name for entry in listed.entries() for name, value in entry._asdict().items() if value}
    # The documents need not be in the page's language.
    negating = [word for language in all_languages() for word in language.phrases("report")["negating_words"].split()]
    in_order = {kind: totals[kind].most_common() for kind in listed.kinds if kind in totals}
    write_page(folder / INDEX, INDEX, labels, totals=in_order, filled=filled, negating=negating, **listed._asdict())
