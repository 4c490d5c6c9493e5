"""Plain letters: ASCII in lower case, with a character for each one of the text."""

import re
import unicodedata

_BEYOND_LATIN_1 = re.compile("[^\x00-\xff]")
_LOOK_ALIKES = dict.fromkeys("‐‑‒–—−", "-") | {"≥": ">", "≤": "<", "│": "|", "\u2028": "\n", "\u2029": "\n"}


def _plain_character(character: str) -> str:
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    if character.isspace() or not character.isprintable():
        return character if character in "\n\t" else " "
    base = unicodedata.normalize("NFKD", character)[0].lower()[0]
    return base if base.isascii() and character not in "ºª" else "~"


_LATIN_1 = "".join(_plain_character(chr(code)) for code in range(256)).encode()


def plain(text: str) -> str:
    """A character that has no plain form becomes "~"."""
    try:
        latin_1 = text.encode("latin-1")
    except UnicodeEncodeError:
        latin_1 = _BEYOND_LATIN_1.sub(lambda match: _plain_character(match[0]), text).encode("latin-1")
    return latin_1.translate(_LATIN_1).decode()
