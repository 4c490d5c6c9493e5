"""Scanned reports whose line breaks have become full stops, as in "invasive. ductal carcinoma. Margins:"."""

import re
from functools import partial

from cassis import Cas

from cantemist_uima.core.cas import decoded_once, text_of
from cantemist_uima.core.text import folded, visible
from cantemist_uima.lang.language import Language, language_of
from cantemist_uima.lang.layout import LINE_BREAK, Layout
from cantemist_uima.lang.morphology import TumourVocabulary
from cantemist_uima.lang.morphology.parts import BEHAVIOUR_ROLES, TYPE_ROLES
from cantemist_uima.lang.words import split_words

_STOP = re.compile(r"\. (?=(\w*))")
_LAST_WORD = re.compile(r"\w*\Z")
_LONGEST_WORD = 30
#: A label before an item of a list, such as "A.", "(B)" or "-". A number there may be the label's value.
_ITEM_AFTER_LABEL = re.compile(r": (?=(?:\(?[A-Z][.):]|-) \s*[A-Z(])")
_LABEL = re.compile(r"\. [A-Z][A-Za-z /-]{2,40}:")
_NUMERAL = re.compile(r"[IV]{1,3}")
#: A line of a few words, which may go on with the name above it.
_SHORT_LINE = re.compile(r"[\w ()/-]{5,50}(?=[.,])")
_ITEM_MARK = re.compile(r"(?:\A|[.:;] |[.:] - )\(?(?:[A-Za-z]|\d{1,2}(?:-\d)?|[IVX]{2,4})\)?\Z")
#: Lower case that may start a line, as in "pT2" and "p16".
_STARTS_LINE = re.compile(r"[a-z]{1,2}[A-Z\d]")
#: No sentence ends in one of these marks.
_OPEN_ENDS = (",", ";", "(", "/", "&")
#: So many stops in mid-sentence show a scan, where a typist may leave one or two.
_ENOUGH_STOPS = 3
_ENOUGH_LABELS = 5
_MODIFIER_ROLES = TYPE_ROLES | BEHAVIOUR_ROLES | {"grade", "filler"}


def restored_text(cas: Cas) -> str:
    """The text as steps read it, with the same offsets. Only a scan's differs from the text as given."""
    text, language = text_of(cas), language_of(cas)
    return decoded_once(cas, restored_text, (text, language), partial(language.get(ScanReader).restored, text))


def visible_text(cas: Cas) -> str:
    """The restored text, with white space for markup and unseen characters."""
    text = restored_text(cas)
    return decoded_once(cas, visible_text, text, partial(visible, text))


def is_scan(cas: Cas) -> bool:
    return restored_text(cas) != text_of(cas)


class ScanReader:
    def __init__(self, language: Language) -> None:
        self._language, self._layout, lists = language, language.get(Layout), language.lists("layout")
        self._never_last = lists["never ends a sentence"].words()
        self._never_after_answer = lists["never follows an answer"].words()
        furniture = lists["page furniture"].pattern().replace("@", r"\d{1,3}")
        self._furniture = re.compile(rf"\. \(?(?i:{furniture})\)?(?=\. )")

    def restored(self, written: str) -> str:
        """A full stop in mid-sentence becomes a space, and each of the others ends its line."""
        if not self._never_last or LINE_BREAK.search((text := visible(written)).strip()) or not self._is_scan(text):
            return written
        text = self._furniture.sub(lambda line: " " * len(line[0]), text)
        return _ITEM_AFTER_LABEL.sub(":\n", _STOP.sub(self._replacement, text))

    def _is_scan(self, text: str) -> bool:
        doubtful = 0
        for stop in _STOP.finditer(text):
            before, word = _before(stop)
            if before.endswith((",", " -")) or word.lower() in self._never_last:
                return True
            is_heading = word.isupper() and len(word) > 5
            doubtful += is_heading or (stop[1].islower() and not text.islower())
            if doubtful == _ENOUGH_STOPS:
                return True
            if stop[1].islower() and word.isalpha() and self._is_one_name(folded(word), folded(stop[1])):
                return True
        return len(_LABEL.findall(text)) >= _ENOUGH_LABELS

    def _replacement(self, stop: re.Match[str]) -> str:
        (before, word), following = _before(stop), stop[1]
        is_item = _ITEM_MARK.search(before[-8:]) and not (word.islower() and following.islower())
        if is_item or word.lower() in self._layout.inner_abbreviations:
            return stop[0]
        if before.endswith(" -"):
            return " \n"
        is_open = before.endswith(_OPEN_ENDS) or self._is_wrapped(before, word, following)
        return "  " if is_open or self._goes_on(stop.string, stop.end()) else ".\n"

    def _goes_on(self, text: str, start: int) -> bool:
        """Whether the line that starts here is a remark in brackets, or a type such as "Follicular variant"."""
        if text.startswith("(", start) and text[start + 1 : start + 3].islower():
            return text[start + 2 : start + 3].isalpha()
        if not (line := _SHORT_LINE.match(text, start)):
            return False
        parts, last = self._language.get(TumourVocabulary).parts, folded(line[0].rpartition(" ")[2]) or "."
        if [parts.roles.get(part) for part in parts.alone(last)] != ["introducer"]:
            return False
        roles = {part.role for part in parts.read(split_words(line[0]))}
        return not roles.isdisjoint(TYPE_ROLES) and roles.isdisjoint(("broad", "family"))

    def _is_wrapped(self, before: str, word: str, following: str) -> bool:
        if word.lower() in self._never_last or (before.endswith("-") and following):
            return True
        if following[:1].islower():
            return not _STARTS_LINE.match(following)
        if _NUMERAL.fullmatch(following) and word.lower() in self._layout.unfinished_line:
            return True
        if not (word.isupper() and following.isupper() and len(following) > 1):
            return False
        # In capitals, only the words themselves can tell.
        last, first = folded(word), folded(following)
        may_be_answer = len(last) <= 2 and (first not in self._never_after_answer or before.endswith(f": {word}"))
        is_unfinished = last in self._layout.unfinished_line and not may_be_answer
        return is_unfinished or first in self._layout.continued_line or self._is_one_name(last, first)

    def _is_one_name(self, last: str, first: str) -> bool:
        """Whether the words either side of a stop are one name, as in "SQUAMOUS CELL. CARCINOMA"."""
        vocabulary = self._language.get(TumourVocabulary)
        parts = vocabulary.parts.read([last, first])
        if len(parts) == 1:
            return parts[0].role != "unknown" and parts[0].stop - parts[0].first == 2
        if len(parts) != 2 or parts[0].role not in _MODIFIER_ROLES or vocabulary.matcher.is_noun(parts[0]):
            return False
        return parts[1].role in TYPE_ROLES | {"family", "filler", "introducer"}


def _before(stop: re.Match[str]) -> tuple[str, str]:
    """The text just before a stop, and its last word."""
    before = stop.string[max(stop.start() - _LONGEST_WORD, 0) : stop.start()].rstrip()
    word = before.rpartition(" ")[2]
    return before, word if word.isalnum() else _LAST_WORD.findall(word)[0]
