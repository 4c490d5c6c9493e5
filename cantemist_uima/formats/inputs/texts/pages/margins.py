"""Running headers and footers, which would break a sentence that goes on from one page to the next."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from cantemist_uima.core.text import folded
from cantemist_uima.formats.inputs.texts.pages.lines import Page, Row, row_text
from cantemist_uima.lang.language import all_languages, from_all_languages

#: Shares of the page's height: what repeats may lie in the first two, and what stands apart in the third.
_HEADER_ZONE, _FOOTER_ZONE, _EDGE_ZONE = 0.3, 0.2, 0.12
_MOST_ROWS = 12


class Parts(NamedTuple):
    #: Each line once, without page numbers.
    header: list[str]
    #: The rows of each page.
    bodies: list[list[Row]]
    footer: list[str]


@from_all_languages
def _page_number() -> re.Pattern[str]:
    groups = [language.lists("pages")["page number"] for language in all_languages()]
    page, of = ("|".join(group.pattern(field) for group in groups) for field in ("page", "of"))
    number = rf"\d{{1,4}}(?: ?(?:/|{of}) ?\d{{1,4}})?"
    return re.compile(rf"\b(?:{page})[.:]? ?{number}\b|(?:^|\t)[- ]*(?:\d{{1,3}} ?(?:/|{of}) ?)?\d{{1,3}}[- ]*$")


def parts_of(pages: Sequence[Page]) -> Parts:
    tops = _margin_rows([page.rows for page in pages], pages, _HEADER_ZONE)
    rest = [page.rows[count:][::-1] for page, count in zip(pages, tops, strict=True)]
    bottoms = _margin_rows(rest, pages, _FOOTER_ZONE)
    header = [row for page, count in zip(pages, tops, strict=True) for row in page.rows[:count]]
    footer = [row for rows, count in zip(rest, bottoms, strict=True) for row in rows[:count][::-1]]
    return Parts(_once(header), [rows[count:][::-1] for rows, count in zip(rest, bottoms, strict=True)], _once(footer))


def _key(row: Row) -> str:
    """The same for a line on each page, whatever its page number. Another patient's id makes another key."""
    plain = folded(row_text(row))
    number = _page_number().search(plain)
    # After a label, a bare number is an answer or an id.
    if number and not (number[0][0] == "\t" and len(plain) < 30):
        plain = plain.replace(number[0], "#")
    return " ".join(plain.split())


def _once(rows: Sequence[Row]) -> list[str]:
    firsts = {key: row_text(row) for row in reversed(rows) if (key := _key(row)) != "#"}
    return [firsts[key] for key in dict.fromkeys(map(_key, rows)) if key in firsts]


def _depth(row: Row, page: Page) -> float:
    """From the nearer edge, as a share of the page's height."""
    paper = page.paper
    return min(paper.top - row[0].bottom, row[0].top - paper.bottom) / max(paper.top - paper.bottom, 1)


def _margin_rows(inwards: Sequence[Sequence[Row]], pages: Sequence[Page], zone: float) -> list[int]:
    """How many rows of each page, counted from one edge, are not its body."""
    outer = [
        [_key(row) for row in rows[:_MOST_ROWS] if _depth(row, page) < zone]
        for rows, page in zip(inwards, pages, strict=True)
    ]
    counts = Counter(key for keys in outer for key in set(keys))
    sizes = []
    for number, (rows, keys) in enumerate(zip(inwards, outer, strict=True)):
        repeated = next((at for at, key in enumerate(keys) if counts[key] < max(2, len(pages) / 3)), len(keys))
        # Lines of the body may repeat too, so the margin ends at the last gap among those that do.
        gaps = [at + 1 for at, (row, inner) in enumerate(pairwise(rows[: len(keys) + 1])) if _stand_apart(row, inner)]
        size = max((gap for gap in gaps if gap <= repeated), default=repeated)
        numbered = next((at for at, key in enumerate(keys) if "#" in key and _is_numbered(rows[at])), None)
        if numbered is not None and _depth(rows[numbered], pages[number]) < _EDGE_ZONE:
            # A line with the page's number is a margin's, even if no other page has it.
            size = max(size, numbered + 1 if numbered <= size or numbered + 1 in gaps else 0)
        if not size and gaps and _interrupts(rows, gaps[0], pages[number]) and len(pages) > 1:
            size = gaps[0]
        sizes.append(size)
    return sizes


def _is_numbered(row: Row) -> bool:
    return _key(row) != " ".join(folded(row_text(row)).split())


def _stand_apart(one: Row, other: Row) -> bool:
    gap = max(one[0].bottom - other[0].top, other[0].bottom - one[0].top)
    return gap > 0.7 * other[0].height


def _interrupts(rows: Sequence[Row], size: int, page: Page) -> bool:
    """Whether these rows lie at the very edge, beside half a sentence: a header that only one page has."""
    text, is_header = row_text(rows[size]), rows[0][0].top > rows[size][0].top
    is_half = text[0].islower() if is_header else text[-1].islower() and len(text) > 40
    return is_half and _depth(rows[size - 1], page) < _EDGE_ZONE
