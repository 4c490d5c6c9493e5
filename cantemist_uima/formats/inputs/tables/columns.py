"""Which columns of a table hold the id, the text and the document's facts."""

import re
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.text import folded, one_line
from cantemist_uima.formats.inputs.cells import cell_text
from cantemist_uima.formats.inputs.facts.values import ROLES
from cantemist_uima.formats.inputs.tables.rows import Layout
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.lang.tables import heading_key, heading_ranks

#: A header may lie below a title, within this many lines.
HEADER_LINES = 20
#: What a column holds is judged by this many rows.
SAMPLE_ROWS = 200
#: As the name of a column: the table has none for this role, whatever its headings say.
NO_COLUMN = "none"
_HEADING = re.compile(r"(?!\d)(?!.*\w{6}\.$)(?:\S{1,40}(?: \S{1,20}){0,4})?")
#: A header that has lost its line end runs on into a note.
_SENTENCE = re.compile(r".{80}| \w{6,}\.| .* .*[.;]$")
_PROSE = re.compile(r"\s*+(?:(?:\S++\s++){7}\S|(?:\S++\s++)+\S*\w{4}\.\s*$)")
_MOST_LISTED = 60

Sample = Sequence[Sequence[object]]


class Columns:
    """The columns that the user names, and the obvious ones for the other roles.

    A table of notes needs a text. An index needs a `file` instead, and has no id.
    """

    def __init__(self, options: ReadOptions, needs: str | None = "text") -> None:
        self._needs, self._texts, self._kept = needs, options.text_columns, options.keep_columns
        #: By role, the heading that the user gave, or None.
        self._named: dict[str, str | None] = {role: getattr(options, f"{role}_column") for role in ROLES}
        if needs == "file":
            self._texts, self._named["file"] = (), None
        else:
            self._named |= {"id": options.id_column} | ({} if self._texts else {"text": None})

    def known(self, headings: Sequence[str]) -> int:
        """How many of these headings are named or obvious."""
        return len({*self._find(headings).values(), *_positions([*self._texts, *self._kept], headings)})

    def missing(self, headings: Sequence[str]) -> tuple[str, str] | None:
        """The role and the name of the first column that is needed and absent."""
        if self._needs in self._named and self._needs not in self._find(headings):
            return self._needs, self._needs
        wanted = [("text", name) for name in self._texts]
        wanted += [(role, name) for role, name in self._named.items() if name and name.lower() != NO_COLUMN]
        wanted += [("keep", name) for name in self._kept]
        return next(((role, name) for role, name in wanted if not _positions([name], headings)), None)

    def are_all_in(self, headings: Sequence[str]) -> bool:
        return not self.missing(headings)

    def header_rank(self, cells: Sequence[str]) -> tuple[bool, int, int]:
        """The header has most of the columns or, failing that, the most cells that look like headings."""
        known = self.known(cells)
        return self.are_all_in(cells), known, sum(map(bool, cells)) if known or look_like_headings(cells) else 0

    def layout(self, headings: Sequence[str], sample: Sample = (), may_be_data: bool = False) -> Layout:
        """A row that `may_be_data` is quoted in an error only if it looks like a header."""
        prose = [at for at in range(len(headings)) if any(map(_PROSE.match, _column(sample, at)))]
        if missing := self.missing(headings):
            if may_be_data and not self.header_rank(headings)[-1]:
                found = "The table needs a header row."
            else:
                found = _listed(missing[1], [heading for heading in map(one_line, headings) if heading])
            raise CantemistError(f"it has no column '{missing[1]}'. {_remedy(missing[0])}{found}")
        positions = self._find(headings, sample)
        texts = [positions.pop("text")] if "text" in positions else _positions(self._texts, headings)
        kept = _positions(self._kept, headings)
        used, plain = {*positions.values(), *texts, *kept}, list(map(plain_heading, headings))
        for at in used:
            if (count := plain.count(plain[at])) > 1:
                raise CantemistError(f"{count} columns are called '{one_line(headings[at])}'.")
        return Layout(
            tuple(map(one_line, headings)),
            positions,
            tuple(dict.fromkeys(texts)),
            tuple(zip(self._kept, kept, strict=True)),
            tuple(role for role in ROLES if role in positions and not self._named[role]),
            tuple(at for at in prose if at not in used),
        )

    def _find(self, headings: Sequence[str], sample: Sample = ()) -> dict[str, int]:
        named = {role: at for role, name in self._named.items() if name for at in _positions([name], headings)}
        taken = {*named.values(), *_positions(self._texts, headings)}
        keys = {at: heading_key(heading[:200]) for at, heading in enumerate(headings) if at not in taken}
        unnamed = (role for role, name in self._named.items() if not name)
        return named | {role: at for role in unnamed if (at := _obvious(role, keys, sample)) is not None}


def _obvious(role: str, keys: Mapping[int, str], sample: Sample) -> int | None:
    """The column with the best of the role's usual headings."""
    ranks = heading_ranks(role)
    found = sorted((at for at, key in keys.items() if key in ranks), key=lambda at: ranks[keys[at]])
    if role == "patient":
        # "Historia clínica" may hold a note, and "paciente" a name where another column has the number.
        found = [at for at in found if _share(_PROSE.match, sample, at) <= 0.5]
        found.sort(key=lambda at: not _share(re.compile(r"[1-9]").search, sample, at))
    return next(iter(found), None)


def _column(sample: Sample, at: int) -> list[str]:
    return [text for row in sample if at < len(row) and (text := cell_text(row[at]))]


def _share(test: Callable[[str], object], sample: Sample, at: int) -> float:
    cells = _column(sample, at)
    return sum(bool(test(cell)) for cell in cells) / max(len(cells), 1)


def _positions(names: Sequence[str], headings: Sequence[str]) -> list[int]:
    plain = [plain_heading(heading) for heading in headings] if names else []
    return [plain.index(name) for name in map(plain_heading, names) if name in plain]


@lru_cache(maxsize=4096)
def plain_heading(heading: str) -> str:
    return folded(one_line(heading))


def look_like_headings(cells: Sequence[str]) -> bool:
    """A table with no header has a patient's text in its first row, which no message may show."""
    filled = [cell for cell in map(one_line, cells) if cell]
    return bool(filled) and not re.search(r"\d", filled[0]) and all(map(_HEADING.fullmatch, filled))


def _remedy(role: str) -> str:
    remedies = {"keep": "Check --keep-column. ", "file": ""}
    return remedies.get(role, f"Name the {role.replace('_', ' ')} with --{role.replace('_', '-')}-column. ")


def _listed(wanted: str, headings: Sequence[str]) -> str:
    shown = [shown_heading(heading) for heading in headings[:_MOST_LISTED]]
    shown += ["..."] * (len(headings) > _MOST_LISTED)
    near = get_close_matches(wanted, shown, n=1)
    return f"Its columns are: {', '.join(shown) or 'none'}." + (f" Did you mean '{near[0]}'?" if near else "")


def shown_heading(heading: str) -> str:
    return "(a text)" if _SENTENCE.search(heading) else heading
