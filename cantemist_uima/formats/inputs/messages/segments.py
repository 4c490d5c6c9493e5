"""The values in the segments of one HL7 message."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import hl7

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.formats.inputs.decoding import decoded


class Segment:
    """Fields and components count from 1, as in the standard. One that is absent is empty."""

    def __init__(self, parsed: Any, message: Any, encoding: str | None) -> None:
        self.name = str(parsed[0])
        self._parsed, self._encoding = parsed, encoding
        _, field, self._repeat, self._component, self._subcomponent = message.separators
        escape = re.escape(message.esc)
        self._escaped = {"F": field, "R": self._repeat, "S": self._component, "T": self._subcomponent, "E": message.esc}
        hexadecimal = rf"X(?:[\dA-F]{{2}})+(?:{escape}{escape}X(?:[\dA-F]{{2}})+)*"
        self._escape = re.compile(rf"(?i){escape}([FRSTEHN]|\.[a-z]{{2}} ?[+-]?\d*|{hexadecimal}){escape}")

    def texts(self, field: int) -> list[str]:
        """Each repeat, whole: senders often leave ^ and & in a text unescaped."""
        return [self._unescaped(repeat) for repeat in self._repeats(field)]

    def components(self, field: int, size: int) -> Iterator[list[str]]:
        """The first `size` components of each repeat."""
        for repeat in self._repeats(field):
            parts = [part.split(self._subcomponent)[0].strip() for part in repeat.split(self._component)]
            yield [self._unescaped(part) for part in (parts + [""] * size)[:size]]

    def value(self, field: int, component: int = 1) -> str:
        return next(self.components(field, component))[-1]

    def _repeats(self, field: int) -> list[str]:
        return (str(self._parsed[field]) if field < len(self._parsed) else "").split(self._repeat)

    def _unescaped(self, text: str) -> str:
        """The library's own drops the text after an unknown escape, logs it, and garbles UTF-8 in hexadecimal."""
        return "" if text == '""' else self._escape.sub(self._meaning, text)

    def _meaning(self, escape: re.Match[str]) -> str:
        code = escape[1].upper()
        if code[0] == "X":
            content = bytes.fromhex(re.sub(r"[^\dA-F]", "", code))
            return decoded(content, self._encoding).replace("\r\n", "\n").replace("\r", "\n")
        return self._escaped.get(code) or {".BR": "\n", ".SP": "\n", ".CE": "\n", ".SK": " "}.get(code[:3], "")


def parsed_segments(rows: Sequence[str], encoding: str | None) -> list[Segment]:
    try:
        message = hl7.parse("\r".join(rows))
    except (hl7.ParseException, AssertionError, IndexError, ValueError):
        raise DocumentError("its MSH segment is damaged.") from None
    return [Segment(parsed, message, encoding) for parsed in message]
