"""Which language a document or a sentence is written in.

py3langid judges running text. On a line of Latin terms and abbreviations it is wrong too often, as every
identifier is, so there the common words in `common_words.txt` decide, and a text with none is in the default language.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any

from cassis import Cas

from cantemist_uima.core.cas import DEFAULT_LANGUAGE, Sentence, language_code, sentences, text_of
from cantemist_uima.core.mentions import morphology_mentions
from cantemist_uima.core.spans import overlapping_indices
from cantemist_uima.core.text import composed, folded
from cantemist_uima.lang.language import Language, all_languages, get_language, language_of
from cantemist_uima.lang.lists import read_files
from cantemist_uima.lang.phrases import Phrase, PhraseTable
from cantemist_uima.lang.words import WORD

#: In characters, from the middle of a document: its start may be a letterhead, and its end a legal notice.
_SAMPLE = 1200
#: The model's word is taken from this many words of three letters or more. As many common words make it needless.
_ENOUGH_WORDS = 8
_APOSTROPHES = dict.fromkeys("’´`", "'")
#: In log probability. By less, the model calls a list of drugs or tests Hungarian or Esperanto.
_LEAD_PER_WORD = 3.0


def identify(cas: Cas) -> str:
    """The ISO 639 code of the document's language. Few tools state it rightly: cTAKES marks every text as English."""
    if (stated := language_of(cas)).folder.parent != Path(__file__).parent:
        # A language that the user added is never marked by mistake.
        return stated.code
    text = text_of(cas)
    start = max(len(text) - _SAMPLE, 0) // 2
    sample = text[start : start + _SAMPLE]
    words = phrase_of(sample)
    votes = _common_words().votes(words)
    voted = _most_voted(votes, DEFAULT_LANGUAGE)
    if votes[voted] >= _ENOUGH_WORDS and is_supported(voted):
        return voted
    prose = [word for word in WORD.findall(composed(sample).lower()) if len(word) > 1 and word.isalpha()]
    if sum(len(word) > 2 for word in prose) < _ENOUGH_WORDS:
        return voted
    scores = dict(_identifier().rank(" ".join(prose)))
    code = str(max(scores, key=scores.__getitem__))
    if code in _common_words().languages:
        return _most_voted(votes, code) if votes[code] > votes[DEFAULT_LANGUAGE] else voted
    return code if scores[code] - scores[DEFAULT_LANGUAGE] >= _LEAD_PER_WORD * len(prose) else voted


def sentence_languages(every: Iterable[Sentence], of_document: str) -> Iterator[str]:
    """That of the document, unless more of a sentence's words are another language's."""
    common = _common_words()
    for sentence in every:
        if of_document == DEFAULT_LANGUAGE and common.foreign_words.isdisjoint(sentence.folded_words):
            yield of_document
            continue
        votes = common.votes(sentence.folded_words)
        # Scans are full of stray letters, such as "y" and "en", which are words of the default language.
        votes[of_document] += of_document != DEFAULT_LANGUAGE
        yield _most_voted(votes, of_document)


def is_supported(code: str) -> bool:
    return any(language.code == code and language.reads_documents for language in all_languages())


def unread_language(cas: Cas) -> str | None:
    """A language that the steps did not read: the document's, or that of a sentence which affirms a tumour."""
    if not is_supported(code := language_code(cas)):
        return code
    affirmed = [mention for mention in morphology_mentions(cas) if not mention.negated]
    if not affirmed or code not in _common_words().languages:
        return None
    every = sentences(cas)
    offsets = [(sentence.begin, sentence.end) for sentence in every]
    places = sorted({at for mention in affirmed for at in overlapping_indices(offsets, mention.begin, mention.end)})
    return next((other for other in sentence_languages((every[at] for at in places), code) if other != code), None)


def phrase_of(text: str) -> Phrase:
    """Its folded words."""
    return tuple(map(folded, WORD.findall(text)))


def with_plain_apostrophes(words: Sequence[str]) -> Sequence[str]:
    return words if _APOSTROPHES.keys().isdisjoint(words) else tuple(map(_APOSTROPHES.get, words, words))


def _most_voted(votes: Counter[str], usual: str) -> str:
    """Ties go to `usual`."""
    return max([usual, *votes], key=votes.__getitem__)


class _CommonWords:
    def __init__(self, default: Language) -> None:
        lists = read_files([Path(__file__).with_name("common_words.txt")])
        self.languages = frozenset(lists)
        listed = defaultdict(list)
        self._endings: dict[str, tuple[str, ...]] = {}
        for code, group in lists.items():
            self._endings[code] = tuple(group.fields.pop("endings", ()))
            for phrase in dict.fromkeys(phrase_of(form) for forms in group.fields.values() for form in forms):
                listed[phrase].append(code)
        self._table = PhraseTable(listed)
        own = {phrase[0] for phrase, codes in listed.items() if default.code in codes and len(phrase) == 1}
        #: A word of each phrase that the default language lacks: if it can be, one that the language lacks too.
        self.foreign_words = {
            next((word for word in phrase if word not in own and word.isalpha()), phrase[0])
            for phrase, codes in listed.items()
            if default.code not in codes
        }

    def votes(self, words: Sequence[str]) -> Counter[str]:
        found = self._table.longest(with_plain_apostrophes(words))
        votes = Counter(chain.from_iterable(map(itemgetter(2), found)))
        # A one-line diagnosis may have no common word, but "pancreatectomy" tells as much.
        for code, endings in self._endings.items() if not votes else ():
            votes[code] += sum(word.endswith(endings) for word in words)
        return +votes


def _common_words() -> _CommonWords:
    return get_language().get(_CommonWords)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_pickled_model(MODEL_FILE)
