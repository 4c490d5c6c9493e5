"""The options of a checklist whose boxes are not ticked."""

import re

from cantemist_uima.core.patterns import compile_late
from cantemist_uima.lang.layout import EMPTY_BOX, TICKED_BOX, has_boxes
from cantemist_uima.lang.plain import PlainText

_BOX = compile_late(rf"(?P<empty>{EMPTY_BOX})|{TICKED_BOX}")
_LETTER, _LETTER_OR_DIGIT = re.compile("[a-z]"), re.compile("[a-z0-9]")
_DIGIT_NEXT, _LAST_DIGIT = re.compile(r" *\d"), re.compile(r"\d *$")
_OPTION_END = re.compile(r"[\n;:]|\. |$")
_LONGEST_LINE = 200


def without_unticked(document: PlainText) -> str:
    """The plain text, with spaces for each option whose box is empty. A box stands before its option or after it."""
    return document.get(_blanked)


def _blanked(document: PlainText) -> str:
    text = document.text
    boxes = list(_BOX.finditer(document.written)) if has_boxes(document.written) else []
    if all(box["empty"] for box in boxes):
        return text
    letters, box_follows_option = list(text), False
    for index, box in enumerate(boxes):
        line = max(text.rfind(mark, max(box.start() - _LONGEST_LINE, 0), box.start()) for mark in "\n:") + 1
        start = max(line, boxes[index - 1].end() if index else 0)
        limit = boxes[index + 1].start() if index + 1 < len(boxes) else len(text)
        end = found.start() if (found := _OPTION_END.search(text, box.end(), limit)) else limit
        if start == line:
            # A number before a box is the option in "0 [ ] 1 [x]", but only numbers it in "1 [x] yes".
            option = _LETTER if _LETTER.search(text, box.end(), end) else _LETTER_OR_DIGIT
            # Words before a scale of numbers are its label.
            option = _LAST_DIGIT if _DIGIT_NEXT.match(text, box.end()) and option is not _LETTER else option
            first = option.search(text, line, box.start())
            box_follows_option, start = bool(first), first.start() if first else start
        begin, stop = box.span()
        if box["empty"]:
            begin, stop = (start, stop) if box_follows_option else (begin, end)
        letters[begin:stop] = " " * (stop - begin)
    return "".join(letters)
