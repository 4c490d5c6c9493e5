"""Sentence ends by the Punkt method (Kiss and Strunk, 2006).

NLTK learns the parameters. They are applied here, since importing NLTK takes longer than annotating a report.
"""

import json
import re
from collections.abc import Iterable, Iterator

from pydantic_core import from_json

from cantemist_uima.core.locations import BUNDLED_MODELS
from cantemist_uima.core.text import composed, folded
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.layout import Layout

PUNKT_FILE = "punkt.json"
# NLTK's flags for where in a sentence, and in which case, a word was seen.
_UPPER_IN_MIDDLE, _UPPER, _LOWER_AT_START, _LOWER = 0b100, 0b1110, 0b10000, 0b1110000
_NUMBER_TYPE = "##number##"

_PUNCTUATION = r"""\s()\[\]{}"';:*@‘’“”«»?!"""
_POSSIBLE_END = re.compile(rf"""[.?!](?P<closing>["')\]}}‘’“”«»]*+)(?=\s++(?P<next>[^{_PUNCTUATION},]++|\S))""")
_WORD_BEFORE = re.compile(rf"[^{_PUNCTUATION}]*")
_NUMBER = re.compile(r"-?[.,]?\d[\d,.-]*")
_DOTTED_ACRONYM = re.compile(r"(?:[^\W\d]\.)+[^\W\d]")
#: The dots between a form's label and its answer.
_LEADERS = ("....", " ...", ". . .")
_LONGEST_WORD = 40


class Punkt:
    def __init__(self, language: Language) -> None:
        """A language with no learnt parameters goes by its listed abbreviations and by capitals."""
        file = language.lists("language")["sentences"].settings.get("parameters")
        stored = from_json((BUNDLED_MODELS / file).read_bytes(), cache_strings=False) if file else {}
        self._layout = language.get(Layout)
        self._learnt_abbreviations = frozenset(stored.get("abbreviations", ()))
        self._collocations = {tuple(pair) for pair in stored.get("collocations", ())}
        self._sentence_starters = frozenset(stored.get("sentence_starters", ()))
        self._orthography: dict[str, int] = stored.get("orthography", {})

    def ends(self, text: str, start: int, stop: int) -> Iterator[int]:
        """The offset after each sentence of the stretch but its last."""
        for match in _POSSIBLE_END.finditer(text, start, stop):
            mark = match.start()
            if text.endswith(_LEADERS, start, mark + 1):
                continue
            backwards = _WORD_BEFORE.match(text[max(start, mark - _LONGEST_WORD) : mark][::-1])
            word = composed(backwards[0][::-1].lstrip("-,") if backwards else "")
            if text[mark] != "." or self._ends_at_full_stop(word, match["closing"][:1] or composed(match["next"])):
                yield match.end()

    def is_common_word(self, word: str) -> bool:
        """Whether the corpus has it in lower case, which names such as Hodgkin are not. With no corpus, any is."""
        return not self._orthography or bool(self._orthography.get(composed(word).lower(), 0) & _LOWER)

    def _ends_at_full_stop(self, word: str, following: str) -> bool:
        is_number = bool(_NUMBER.fullmatch(word))
        word_type, next_type = _NUMBER_TYPE if is_number else word.lower(), following.lower().removesuffix(".")
        if following.startswith(".") or folded(word) in self._layout.inner_abbreviations:
            return False
        if (word_type, next_type) in self._collocations:
            return False
        flags, is_capitalised = self._orthography.get(next_type, 0), following[0].isupper()
        is_initial = len(word) == 1 and word.isalpha()
        if is_initial or is_number:
            is_mid_sentence = following[0].islower() and (flags & _UPPER or not flags & _LOWER_AT_START)
            is_name = is_initial and is_capitalised and not flags & _LOWER
            return not (is_mid_sentence or is_name or following in ";:,!?")
        if word.endswith(".") or self._is_abbreviation(word):
            # In a text all in capitals, a capital says nothing.
            is_only_capitalised_at_start = following[1:].islower() and flags & _LOWER and not flags & _UPPER_IN_MIDDLE
            return is_capitalised and bool(is_only_capitalised_at_start or next_type in self._sentence_starters)
        return True

    def _is_abbreviation(self, word: str) -> bool:
        return (
            not self._learnt_abbreviations.isdisjoint((word.lower(), word.lower().rpartition("-")[2]))
            or folded(word) in self._layout.abbreviations
            or bool(_DOTTED_ACRONYM.fullmatch(word))
        )


def train_punkt(texts: Iterable[str]) -> str:
    """Punkt's parameters as JSON text."""
    from nltk.tokenize.punkt import PunktTrainer

    learnt = PunktTrainer("\n\n".join(texts)).get_params()
    parameters = {
        "abbreviations": sorted(learnt.abbrev_types),
        "collocations": sorted(learnt.collocations),
        "sentence_starters": sorted(learnt.sent_starters),
        "orthography": {word: flags for word, flags in sorted(learnt.ortho_context.items()) if flags},
    }
    return json.dumps(parameters, ensure_ascii=False, indent=0) + "\n"
