"""A mention's features. A stored model names them, so existing ones must keep their meaning."""

import re
from collections.abc import Sequence

from cantemist_uima.annotators.coder.stated import stated_features, stated_grade
from cantemist_uima.core.text import folded
from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.morphology import Reading
from cantemist_uima.lang.morphology.coder_words import CoderWords
from cantemist_uima.lang.words import words_of

Words = tuple[str, ...]
# A frozen spelling feature of stored models, not a parser: oncology/tnm.py reads TNM.
_STAGE_PART = re.compile(r"(?:(?<=[\dabcxp])|^)[tnm](?:\d|x|is)")
_LONG_MENTION = 8


def mention_words(text: str) -> Words:
    return tuple(word for word in map(folded, words_of(text)) if word[0].isalnum())


def model_words() -> CoderWords:
    """The words of the language in which coders are trained."""
    return get_language().get(CoderWords)


def stems(words: Sequence[str]) -> Words:
    """Word order and fillers do not tell wordings apart."""
    known = model_words()
    return tuple(sorted({known.stem(word) for word in words if word not in known.fillers}))


def stem_features(words: Sequence[str]) -> list[str]:
    """For behaviour, grade and /H, where pieces of words would only be noise."""
    stemmed = list(map(model_words().stem, words))
    names = ["bias", *stated_features(words), *(f"stem={one}" for one in stemmed), *(f"start={w[:5]}" for w in words)]
    names += [f"stems={a} {b}" for a, b in zip(["^", *stemmed], [*stemmed, "$"], strict=True)]
    return list(dict.fromkeys(names))


def term_features(reading: Reading | None, histology: str) -> list[str]:
    """For behaviour, grade and /H: the vocabulary's name for the histology, and the words that it leaves over."""
    if not reading or reading.code[:4] != histology:
        return [f"term={'other' if reading else 'none'}"]
    roles = [part.role for part in reading.rest]
    names = [f"term behaviour={reading.code[5]} {reading.is_specific}", *(f"rest={part.key}" for part in reading.rest)]
    names += [f"rest {role}={min(roles.count(role), 2)}" for role in ("type", "unknown", "site", "qualifier")]
    names += [f"term has={part.role}" for part in reading.used]
    return list(dict.fromkeys([*names, f"rest types={'type' in roles} {histology == '8000'}"]))


def _kind(words: Sequence[str]) -> str:
    """The head noun's family. "Papilar" means one histology beside "carcinoma", and another beside "tumor"."""
    known = model_words()
    head = next((word for noun in known.nouns for word in words if noun.search(word)), "")
    if "carcinoma" in head or head in known.carcinoma_abbreviations:
        return "carcinoma"
    return "sarcoma" if "sarcoma" in head else known.stem(head)[:6]


def mention_features(words: Sequence[str]) -> list[str]:
    """For histology. In a model of format 1, for every part."""
    names = ["bias", f"length={min(len(words), _LONG_MENTION)}"]
    names += [f"pair={a} {b}" for a, b in zip(["^", *words], [*words, "$"], strict=True)]
    for word in words:
        names.append(f"word={word}")
        names += [f"stage={part}" for part in _STAGE_PART.findall(word)]
        framed = f"<{word}>"
        names += [f"part={framed[at : at + size]}" for size in (4, 6) for at in range(len(framed) - size + 1)]
    kind, (_, grade), known = _kind(words), stated_grade(words), model_words()
    starts = [known.stem(word)[:7] for word in words if word not in known.fillers]
    names += [f"kind={kind}", *(f"kind={kind} {start}" for start in starts)]
    names += [f"graded={grade} {start}" for start in starts if grade]
    names += [
        f"not={word[:6]}" for at, word in enumerate(words) if known.negators.intersection(words[max(at - 2, 0) : at])
    ]
    return list(dict.fromkeys(names))
