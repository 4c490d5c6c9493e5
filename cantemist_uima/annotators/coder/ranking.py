"""A wording's codes, by what the corpus, the vocabulary, the user's tables and the classifiers say of it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache

from cantemist_uima.annotators.coder.features import Words, model_words
from cantemist_uima.annotators.coder.model import CoderModel
from cantemist_uima.annotators.coder.stated import states_spread
from cantemist_uima.annotators.coder.synonyms import Synonyms
from cantemist_uima.lang.morphology import Reading, tumour_vocabulary

#: The corpus has given a wording its code this often, so that it is a convention and not one report's slip.
_CONVENTION = 8
#: Beside a wording's sightings, all other codes weigh this much. A name that shows them to be slips weighs that
#: much for each of them.
_DOUBT_WEIGHT, _NAME_WEIGHT = 0.15, 5.0
#: The probability of the histology of a name that leaves no telling word over, and what the plainer names share.
_WHOLE_NAME, _PLAINER_NAMES = 0.92, 0.04
#: The share of the classifiers' probability that goes to a bare noun such as "carcinoma" with no telling word
#: beside it, and to a name with one.
_WHOLE_NOUN, _INNER_NAME = 0.85, 0.55
#: Likewise for a term of the user's tables that is the mention, or lies inside it.
_EXACT_TERM, _INNER_TERM, _INNER_NEW_TERM = 0.8, 0.25, 0.6
#: What is left of the confidence if no name accounts for a word that tells a type: one that the corpus lacks too,
#: or one that it has, beside the name of another type.
_TRUST_IN_NEW_TYPE, _TRUST_IN_MIXED_TYPES = 0.5, 0.65
_UNSPECIFIED = {"8000/1", "8000/3", "8000/6"}
_NEGLIGIBLE = 0.001


class CodeRanker:
    def __init__(self, model: CoderModel, synonyms: Synonyms, listed: Collection[str]) -> None:
        """`listed` has the only codes that may be given, or is empty."""
        self._model, self._synonyms, self._listed = model, synonyms, listed
        self._vocabulary, self._histologies = tumour_vocabulary(), {pair[:4] for pair in model.pairs}
        self._is_valid = cache(self._is_valid_pair)

    def rank(self, words: Words) -> list[tuple[str, float]]:
        """Codes with their probabilities, the likeliest first."""
        readings = self._vocabulary.readings(words)
        if sightings := {code: count for code, count in self._model.sightings(words).items() if self._is_listed(code)}:
            probabilities = self._of_known_wording(words, readings, sightings)
        elif exact := self._synonyms.exact(words):
            probabilities = _favouring(self._guesses(words, readings), str(exact), _EXACT_TERM)
        else:
            trust = self._trust(words, readings)
            probabilities = {code: trust * guess for code, guess in self._guesses(words, readings).items()}
        listed = [(code, probability) for code, probability in probabilities.items() if self._is_listed(code)]
        return sorted(listed, key=lambda item: (-item[1], item[0]))

    def _is_listed(self, code: str) -> bool:
        return not self._listed or code in self._listed

    def _is_valid_pair(self, pair: str) -> bool:
        return pair in self._model.pairs or pair in self._synonyms.pairs or self._vocabulary.is_valid(pair)

    def _of_known_wording(
        self, words: Words, readings: Sequence[Reading], sightings: Mapping[str, int]
    ) -> dict[str, float]:
        count = sum(sightings.values())
        if readings and count < _CONVENTION and _contradicts(readings[0], words, sightings):
            weight, others = _NAME_WEIGHT * count, self._guesses(words, readings)
        else:
            codes = {code for reading in readings for code in (reading.code, reading.current)} | _UNSPECIFIED
            # A name's code has its share even if it was sighted, so that it breaks a tie.
            others = dict.fromkeys(codes - (sightings.keys() & _UNSPECIFIED), 0.5 / len(codes))
            weight = _DOUBT_WEIGHT
        return {
            code: (sightings.get(code, 0) + weight * others.get(code, 0)) / (count + weight)
            for code in {**others, **sightings}
        }

    def _trust(self, words: Words, readings: Sequence[Reading]) -> float:
        """Classifiers are sure of themselves even where the word that matters is new to them."""
        telling_ending = model_words().telling_ending
        left_over = [
            words[part.first]
            for part in (readings[0].rest if readings else self._vocabulary.parts.read(words))
            if part.role == "type" or (part.role == "unknown" and telling_ending.search(words[part.first]))
        ]
        if not all(map(self._model.knows_word, left_over)):
            return _TRUST_IN_NEW_TYPE
        return _TRUST_IN_MIXED_TYPES if left_over and readings and readings[0].is_specific else 1.0

    def _guesses(self, words: Words, readings: Sequence[Reading]) -> dict[str, float]:
        reading, histologies = next(iter(readings), None), self._likely_histologies(words, readings)
        # The noun tells the behaviour, whatever the histology: no adenoma is malignant.
        is_named = reading and _names_the_tumour(reading) and not (reading.tells_of_spread or states_spread(words))
        guesses: dict[str, float] = {}
        for histology, endings in self._model.endings(words, reading, histologies).items():
            if reading and is_named:
                is_sure = not reading.unexplained or reading.code[5] == "0"
                endings = _with_behaviour(endings, reading.code[5], _WHOLE_NAME if is_sure else _INNER_NAME)
            valid = {end: share for end, share in endings.items() if self._is_valid(f"{histology}/{end[0]}")}
            # Some of an impossible behaviour's probability passes to the others. The rest is doubt.
            scale = histologies[histology] / (sum(valid.values()) or 1) ** 0.5
            guesses |= {f"{histology}/{ending}": scale * share for ending, share in valid.items()}
        return guesses

    def _likely_histologies(self, words: Words, readings: Sequence[Reading]) -> dict[str, float]:
        reading = readings[0] if readings and _names_the_tumour(readings[0]) else None
        is_whole = reading and not reading.unexplained and not reading.term.is_ambiguous
        if reading and is_whole and reading.is_specific and not self._listed:
            # Such a name needs no second opinion, which would take most of the time.
            histologies = {other.code[:4]: _PLAINER_NAMES / len(readings) for other in readings}
            histologies[reading.code[:4]] = _WHOLE_NAME
        else:
            histologies = self._model.histologies(_without_denied(words, readings))
            if reading and (is_whole or reading.is_specific):
                histologies = _favouring(histologies, reading.code[:4], _WHOLE_NOUN if is_whole else _INNER_NAME)
        if inner := self._synonyms.inside(words):
            share = _INNER_TERM if inner.histology in self._histologies or is_whole else _INNER_NEW_TERM
            histologies = _favouring(histologies, inner.histology, share)
        return {histology: share for histology, share in histologies.items() if share >= _NEGLIGIBLE}


def _names_the_tumour(reading: Reading) -> bool:
    """A noun as broad as "tumor" gives the code only if the mention has no other word."""
    return reading.code[:4] != "8000" or not reading.rest


def _contradicts(reading: Reading, words: Words, codes: Iterable[str]) -> bool:
    """Whether a name fits these words exactly, and has none of these codes."""
    is_whole_name = reading.code[:4] != "8000" and not (reading.rest or states_spread(words))
    return is_whole_name and {reading.code, reading.current}.isdisjoint(code[:6] for code in codes)


def _without_denied(words: Words, readings: Sequence[Reading]) -> Words:
    """The classifier would take "sin células en anillo de sello" for such cells."""
    denied = [range(part.first, part.stop) for reading in readings[:1] for part in reading.rest if part.is_denied]
    return tuple(word for place, word in enumerate(words) if not any(place in places for places in denied))


def _favouring(probabilities: Mapping[str, float], favourite: str, share: float) -> dict[str, float]:
    keys = [*probabilities, favourite]
    return {key: (1 - share) * probabilities.get(key, 0) + share * (key == favourite) for key in keys}


def _with_behaviour(endings: Mapping[str, float], behaviour: str, share: float) -> dict[str, float]:
    """Move a share of each ending's probability to the same ending with this behaviour."""
    moved: dict[str, float] = defaultdict(float)
    for ending, probability in endings.items():
        moved[ending] += (1 - share) * probability
        moved[behaviour + ending[1:]] += share * probability
    return moved
