"""Bytes as text, in the encoding that the user names or else in the one that they have."""

import codecs
import re
from collections.abc import Iterator
from io import TextIOWrapper

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.limits import FILE_BYTES
from cantemist_uima.formats.inputs.files import InputFile

#: Stands in a table's line for bytes that cannot be decoded. No decoder gives half a surrogate pair.
BAD_BYTE = "\udcff"
_MARK_BAD_BYTES = "cantemist-uima-mark"
codecs.register_error(_MARK_BAD_BYTES, lambda error: (BAD_BYTE, getattr(error, "end", 0)))
#: What Excel and Notepad write in Western Europe and the Americas.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_FEWEST_NULS = 4
#: How accents look in cp1252 when they were written in UTF-8, for DOS or for an old Mac.
_GARBLED = re.compile(r"^ï»¿|Ã[¡©\xad³º±‘“]|[a-z](?:[¢‚£¤‡][a-z]|(?<=i)—n\b)")


def encoding_of(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # The library's statistics misjudge short clinical texts. With one character to sample, validity alone decides.
    best = from_bytes(
        content, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if best is None or (best.encoding == "cp1252" and _GARBLED.search(str(best))):
        raise DocumentError(
            "its accents cannot be read: it mixes two encodings, or was saved for DOS or an old Mac. "
            "Save it as UTF-8, or give --encoding, such as cp850 or mac_roman."
        )
    return best.encoding


def encoding_fault(encoding: str | None) -> str:
    return f"not valid {(encoding or 'UTF-8').upper()}. Name its encoding with --encoding, such as --encoding cp1252."


def _refuse_nuls(text: str) -> None:
    """No word would be found in it, so it would pass for a report without a tumour."""
    if text.count("\x00", 0, 4000) >= max(_FEWEST_NULS, len(text[:4000]) / 4):
        raise DocumentError(
            "it is full of NUL bytes, as UTF-16 is. If it is text, give --encoding utf-16-le or utf-16-be."
        )


def decoded(content: bytes, encoding: str | None) -> str:
    """UTF-8's byte order mark stays in the text."""
    try:
        text = content.decode(encoding or encoding_of(content))
    except UnicodeError:
        raise DocumentError(encoding_fault(encoding)) from None
    _refuse_nuls(text)
    return text


def numbered_lines(file: InputFile, encoding: str | None) -> Iterator[tuple[int, str]]:
    """A table's lines with their ends, and without a byte order mark. One too large to hold is taken for UTF-8."""
    encoding = encoding or (encoding_of(file.read(FILE_BYTES)) if file.size() <= FILE_BYTES else "utf-8")
    _refuse_nuls(file.start(4000).decode(encoding, "replace"))
    with file.open() as raw, TextIOWrapper(raw, encoding, _MARK_BAD_BYTES, newline="") as stream:
        try:
            for number, line in enumerate(iter(lambda: stream.readline(FILE_BYTES), ""), 1):
                yield number, line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError:
            raise DocumentError(encoding_fault(encoding)) from None
