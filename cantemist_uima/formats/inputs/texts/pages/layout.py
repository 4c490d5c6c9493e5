"""Pages as one text: the header once, the body with its wrapped lines joined, and the footer once."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from cantemist_uima.formats.inputs.texts.pages.columns import Line, lines_of
from cantemist_uima.formats.inputs.texts.pages.lines import Page, Row
from cantemist_uima.formats.inputs.texts.pages.margins import parts_of
from cantemist_uima.lang.language import all_languages
from cantemist_uima.lang.layout import LIST_ITEM, Layout, is_field

#: Gaps beyond the usual one between lines, in lines.
_PARAGRAPH_GAP, _BLANK_LINE = 0.25, 0.85
#: In points, for a text in which no wrapped line shows the usual gap.
_WIDEST_LEADING = 6.0
#: Where a line may break inside a word or a number, as in "Ki-67" and "2/15".
_BREAK_IN_TOKEN = re.compile(r"\w[-/]\n\d|\w/\n\w")


def laid_out(pages: Sequence[Page]) -> str:
    header, bodies, footer = parts_of(pages)
    lines = [
        line for page, rows in zip(pages, bodies, strict=True) if rows for line in lines_of(rows, _margin(rows, page))
    ]
    gaps = [(gap, lower) for upper, lower in pairwise(lines) if (gap := _gap(upper, lower))]
    wrapped = [gap for gap, lower in gaps if lower.piece.text[0].islower()]
    usual_gap = median(wrapped or [gap for gap, _ in gaps if gap < _WIDEST_LEADING] or [_WIDEST_LEADING])
    body, opening = [], ""
    for at, line in enumerate(lines):
        joint = _joint(lines[at - 1], line, opening, usual_gap) if at else ""
        opening = line.piece.text if "\n" in joint or not at else opening
        body.append(joint + line.piece.text)
    aside = dict.fromkeys(page.aside for page in pages if page.aside)
    return "\n\n".join(filter(None, ("\n".join(header), "".join(body), "\n".join([*footer, *aside]))))


def _margin(rows: Sequence[Row], page: Page) -> float:
    """The right margin. Where too few lines reach it to show it, it is taken to be as wide as the left one."""
    left, right = min(row[0].left for row in rows), max(row[-1].right for row in rows)
    full = [
        upper
        for upper, lower in pairwise(rows)
        if upper[-1].right > right - 0.1 * (right - left) and lower[0].text[0].islower()
    ]
    return right if len(full) > 1 else max(right, page.paper.right - (left - page.paper.left))


def _gap(upper: Line, lower: Line) -> float:
    """None is left between the end of a page or a column and the start of the next."""
    return max(upper.piece.bottom - lower.piece.top, 0)


def _joint(upper: Line, lower: Line, opening: str, usual_gap: float) -> str:
    """What stands between two lines. `opening` is the first line of the upper one's paragraph."""
    above, below = upper.piece, lower.piece
    extra = (_gap(upper, lower) - usual_gap) / max(min(above.height, below.height) + usual_gap, 1)
    if extra > _BLANK_LINE:
        # A blank line after "sin" would end its sentence, and so lose the negation.
        is_unfinished = any(language.get(Layout).is_unfinished(above.text) for language in all_languages())
        return "\n" if is_unfinished and upper.margin else "\n\n"
    if extra > _PARAGRAPH_GAP or upper.margin is None or "\t" in below.text:
        return "\n"
    is_full = above.right + above.height / 4 + below.first_width > upper.margin
    if LIST_ITEM.match(below.text):
        # In the middle of a sentence, "0. " is the end of "ECOG 0."
        is_inside_sentence = above.text[-1].isalnum() and (below.text[:2].isalpha() or not LIST_ITEM.match(opening))
        return " " if is_full and is_inside_sentence and below.text[0].isalnum() else "\n"
    if is_full and _BREAK_IN_TOKEN.search(f"{above.text[-2:]}\n{below.text[0]}"):
        return ""
    # A hyphen keeps its line break, by which the tokenizer mends the word.
    if above.text.endswith(("-", "\xad")):
        return "\n"
    is_complete = above.text.endswith(".") or (is_field(above.text) and ". " not in above.text)
    if is_complete and is_field(below.text) and not below.text[0].islower():
        return "\n"
    # Some programs wrap at a number of characters, which leaves lines short of the margin.
    is_long = above.right - above.left > 0.7 * (upper.margin - above.left)
    return " " if is_full or (is_long and below.text[0].islower()) else "\n"
