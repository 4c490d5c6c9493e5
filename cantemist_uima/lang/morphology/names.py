"""The names of tumours and their codes, as the data files list them."""

from typing import NamedTuple

from cantemist_uima.lang.language import Language
from cantemist_uima.lang.lists import forms
from cantemist_uima.lang.morphology.parts import PartReader
from cantemist_uima.lang.words import split_words


class Term(NamedTuple):
    """All the wordings that have the same parts."""

    #: The first of these wordings, and its parts, which start with its noun.
    words: tuple[str, ...]
    parts: tuple[str, ...]
    #: As the corpus would code it, and as ICD-O-3.2 does.
    code: str
    current: str
    #: It has other meanings too, so the words alone do not show a tumour.
    is_ambiguous: bool


class NameTable:
    def __init__(self, language: Language, reader: PartReader) -> None:
        self.terms: dict[frozenset[str], Term] = {}
        #: The parts of each term, with a part that one of its wordings starts with.
        self.openings: set[tuple[frozenset[str], str]] = set()
        #: The name to show for each pair of histology and behaviour.
        self.names: dict[str, str] = {}
        #: What ICD-O-3.2 has in place of each pair that it has dropped.
        self.replaced: dict[str, str] = {}
        lines = language.lists("morphology/names")["names"].lines
        # Lines such as `9260/3>9364/3` come last: they give way in `names`, and prevail in `terms`.
        for line in sorted(lines, key=lambda line: ">" in line):
            codes, _, wordings = line.partition(" ")
            code, _, current = codes.partition(">")
            if code not in self.names:
                self.names[code] = wordings.partition(";")[0].lstrip("?")
                if current:
                    self.replaced[code] = current
            for wording in wordings.split("; "):
                for words in map(split_words, forms(wording)):
                    keys = frozenset(parts := reader.define(words))
                    self.openings.add((keys, parts[0]))
                    if current or keys not in self.terms:
                        self.terms[keys] = Term(tuple(words), parts, code, current or code, wording[0] == "?")
