"""How a whole table writes what one cell leaves open: whether 04/02/2024 is in April, and whether M is a woman."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from cantemist_uima.formats.inputs.cells import cell_text
from cantemist_uima.lang.dates import DAY_FIRST, only_order
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.tables import letter_runs, table_words

MALE, FEMALE = "male", "female"
#: A date in the other order is taken for a slip if this many prove the table's.
_DATES_FOR_A_SLIP = 20
_MOST_SPELLINGS = 100


class Conventions(NamedTuple):
    #: `DAY_FIRST` or `MONTH_FIRST`. None if it is unknown, so that only dates with one meaning are read.
    date_order: str | None
    #: By `sex_key`. None where the spelling could mean either.
    sexes: Mapping[str, str | None]


def sex_key(cell: object) -> str:
    return "".join(letter_runs((cell_text(cell) or "").removesuffix(".0")))


class Survey:
    """Is shown every row before any is read, so that their order does not matter."""

    def __init__(self, rows: Iterable[Mapping[str, object]] = ()) -> None:
        self._orders: Counter[str] = Counter()
        self._sexes: set[str] = set()
        for cells in rows:
            self.add(cells)

    def add(self, cells: Mapping[str, object]) -> None:
        """`cells` are a row's, by role."""
        for role in ("date", "birth_date"):
            if order := only_order(cell_text(cells.get(role)) or ""):
                self._orders[order] += 1
        if len(self._sexes) < _MOST_SPELLINGS:
            self._sexes.add(sex_key(cells.get("sex")))

    def conventions(
        self, date_order: str | None = None, language: Language | None = None, usual_order: str | None = DAY_FIRST
    ) -> Conventions:
        """`date_order` is the user's word, and `language` that of the heading of the sexes."""
        return Conventions(date_order or self._date_order(usual_order), _sexes(self._sexes, language))

    def _date_order(self, usual: str | None) -> str | None:
        if not self._orders:
            return usual
        ((order, count),) = self._orders.most_common(1)
        return order if (self._orders.total() - count) * _DATES_FOR_A_SLIP <= count else None


def _sexes(seen: Collection[str], language: Language | None) -> dict[str, str | None]:
    sexes: dict[str, str | None] = {word: sex for sex in (MALE, FEMALE) for word in table_words(sex)}
    sexes |= dict.fromkeys(table_words("either sex", language))
    paired = defaultdict(set)
    for male, female in map(tuple, table_words("sex letters")):
        if male in seen and female in seen:
            paired[male].add(MALE)
            paired[female].add(FEMALE)
    if "0" in seen and "2" not in seen:
        # Programs that write 0 and 1 do not agree on which is which.
        sexes["1"] = None
    return sexes | {letter: meanings.pop() if len(meanings) == 1 else None for letter, meanings in paired.items()}
