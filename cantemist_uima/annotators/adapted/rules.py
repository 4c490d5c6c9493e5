"""The rules of an adapted model, and the file in which a person reads and edits them."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.files import read_text
from cantemist_uima.core.labels import MORPHOLOGY
from cantemist_uima.core.text import lines
from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.phrases import Phrase
from cantemist_uima.lang.words import words_of
from cantemist_uima.oncology.codes import parse_code

ADD, CODE, DROP = "add", "code", "drop"
#: A word this short, with a capital after its first letter, is an abbreviation. Only case tells it from a word.
_LONGEST_ABBREVIATION = 4
_DOUBTFUL = "#?"
_DOUBTFUL_HEADING = f"# Not learnt, for want of evidence. Remove the {_DOUBTFUL} to switch a line on."
_HEADER = """\
# What `adapt` learnt from corrected notes. Edit it freely: the next run follows it, and `adapt` keeps your edits.
# A line that starts with # has no effect. The file holds words of your notes, so guard it as you guard them.
#
#   add    mark this wording wherever it stands, with this code and value
#   code   give this code and value where the pipeline marks this wording
#   drop   never mark this wording
#
# Case, accents, number and gender make no difference, but an abbreviation of up to four letters keeps its capitals.
# An empty label is tumour morphology.
#
# action | wording | code | value | label | why
"""


def wording_key(wording: str) -> Phrase:
    """The same for wordings that differ in case, accents, number or gender. An abbreviation keeps its capitals."""
    words = words_of(wording)
    if len(words) == 1 and (short := abbreviation(words[0])):
        return (short,)
    return tuple(map(get_language().stem, words))


def abbreviation(word: str) -> str | None:
    """The word without a plural's small s, if it is an abbreviation."""
    short = word.removesuffix("s") if word[-2:-1].isupper() else word
    return short if len(short) <= _LONGEST_ABBREVIATION and any(map(str.isupper, short[1:])) else None


@dataclass(frozen=True)
class Rule:
    action: str
    wording: str
    code: str | None = None
    value: str | None = None
    label: str = MORPHOLOGY
    why: str = field(default="", compare=False)

    @property
    def key(self) -> tuple[str, Phrase]:
        return self.label, wording_key(self.wording)

    def cells(self) -> list[str]:
        label = "" if self.label == MORPHOLOGY else self.label
        cells = [self.action, self.wording, self.code or "", self.value or "", label, self.why]
        return [cell.replace("|", r"\|") for cell in cells]

    def checksum(self) -> str:
        return f"{zlib.crc32('|'.join(self.cells()[:-1]).encode()):08x}"


def read_rules(path: Path) -> list[Rule]:
    rules: dict[tuple[str, Phrase], tuple[int, Rule]] = {}
    for number, line in enumerate(lines(read_text(path)), 1):
        if line.strip(" \t|") and not line.lstrip().startswith("#"):
            rule = _parsed(line, f"{path}, line {number}")
            first_number, first = rules.setdefault(rule.key, (number, rule))
            if replace(rule, wording=first.wording) != first:
                raise CantemistError(
                    f"{path}, line {number}: line {first_number} has the same wording, or another form of it."
                )
    return [rule for _, rule in rules.values()]


def _parsed(line: str, where: str) -> Rule:
    cells = [cell.strip().replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|" if "|" in line else "\t", line)]
    action, wording, code, value, label, why = [*cells, *[""] * 5][:6]
    if not wording:
        raise CantemistError(f"{where}: write it as: action | wording | code")
    if action.lower() not in (ADD, CODE, DROP):
        raise CantemistError(f"{where}: there is no such action. {suggest(action, (ADD, CODE, DROP))}")
    if action.lower() == CODE and not (code or value):
        raise CantemistError(f"{where}: the action 'code' needs a code or a value.")
    if code and label in ("", MORPHOLOGY):
        if not (parsed := parse_code(code)):
            raise CantemistError(f"{where}: the code is not of the form 8500/3. Another kind of code needs a label.")
        code = str(parsed)
    return Rule(action.lower(), wording, code or None, value or None, label or MORPHOLOGY, why)


def own_comments(path: Path) -> list[str]:
    """The comment lines that a person has added, and the rules that they have switched off."""
    written = {*lines(_HEADER), _DOUBTFUL_HEADING}
    found = [line.strip() for line in lines(read_text(path))]
    return [line for line in found if line.startswith("#") and not line.startswith(_DOUBTFUL) and line not in written]


def format_rules(rules: Iterable[Rule], doubtful: Iterable[Rule], comments: Iterable[str] = ()) -> str:
    """`doubtful` rules are written as comments, for a person to switch on."""
    parts = [_HEADER, *_aligned(rules), *(f"{comment}\n" for comment in comments)]
    if commented := [f"{_DOUBTFUL} {line}" for line in _aligned(doubtful)]:
        parts += [f"\n{_DOUBTFUL_HEADING}\n", *commented]
    return "".join(parts)


def _aligned(rules: Iterable[Rule]) -> list[str]:
    rows = [rule.cells() for rule in sorted(rules, key=lambda rule: (rule.action, rule.key))]
    widths = [min(max(map(len, column)), 50) for column in zip(*rows, strict=True)]
    return [" | ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows]
