"""What counts as a word, for documents and for dictionary terms alike."""

import re

from cantemist_uima.core.memo import per_word
from cantemist_uima.core.text import COMBINING, LINE_HYPHEN, composed, folded, visible

# A stage glued to the grade before it, as in "G2pT2N0M0", is a word of its own.
# Stored models depend on these tokens, so this is no parser: oncology/tnm.py reads TNM.
_GLUED_STAGE = r"y?[cp]T[0-4x]"
# The first branch only saves time: most words are nothing but letters.
WORD = re.compile(
    rf"[^\W\d]++(?![\d{COMBINING}\xad\u2010-])"
    rf"|(?=\w)(?:[^\W\d]+|\d(?!{_GLUED_STAGE})|{LINE_HYPHEN}|[{COMBINING}\xad])*\d?|\S[{COMBINING}\ufe0f]*"
)
_BARE_WORD = re.compile(r"[^\W_]+|\+")


def words_of(text: str) -> list[str]:
    return [composed(word) for word in WORD.findall(visible(text))]


def split_words(text: str) -> list[str]:
    """Folded, and without punctuation."""
    return [word for piece in text.split() for word in _words_in(piece)]


@per_word
def _words_in(piece: str) -> list[str]:
    return _BARE_WORD.findall(folded(piece))
