"""The names that fit a wording's parts, and which of them fits best."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from cantemist_uima.lang.morphology.names import NameTable, Term
from cantemist_uima.lang.morphology.parts import JOINING_ROLES, LINK_ROLES, TYPE_ROLES, Part, PartReader

#: How much a part of each role tells of a tumour. A noun that is a name by itself, such as "insulinoma", tells most.
_WEIGHTS = {"broad": 0.1, "family": 0.35, "site": 0.3, "grade": 0.25, "vague type": 0.4, "type": 1.0}
_NAME_WEIGHT, _OTHER_WEIGHT = 1.5, 0.2
#: What is left of a part's weight after a link such as "con", and for each part before it.
_AFTER_LINK, _PER_PLACE = 0.6, 0.99
#: The behaviour that a role states, and those that it overrules. An earlier role outranks a later one.
_STATED = {
    "invasive": ("3", "2"),
    "in situ": ("2", "3"),
    "borderline": ("1", "03"),
    "malignant": ("3", "01"),
    "benign": ("0", "13"),
}
#: The confidence in a specific name, in a bare noun such as "carcinoma", and in either if another type is left over.
_WHOLE_NAME, _WHOLE_NOUN, _INNER_NAME = 0.92, 0.85, 0.65
_SPREAD_ROLES = ("metastatic", "invasive", "spread")


class Reading(NamedTuple):
    """What the vocabulary makes of a wording."""

    #: Histology and behaviour as the corpus would code them, and as ICD-O-3.2 does.
    code: str
    current: str
    term: Term
    #: The wording's parts that the term accounts for, and the others.
    used: tuple[Part, ...]
    rest: tuple[Part, ...]

    @property
    def is_specific(self) -> bool:
        """Whether the name says more than a noun such as "tumor" or "carcinoma"."""
        return any(part.role in TYPE_ROLES for part in self.used)

    @property
    def tells_of_spread(self) -> bool:
        return any(part.role in ("metastatic", "spread") for part in self.rest)

    @property
    def mention_code(self) -> str:
        """A metastasis has behaviour 6."""
        is_metastatic = self.code[5] == "3" and any(part.role == "metastatic" for part in self.rest)
        return self.code[:5] + "6" if is_metastatic else self.code

    @property
    def confidence(self) -> float:
        """The confidence in the code, for a language that has no trained coder."""
        if any(part.role in ("type", "family") for part in self.rest):
            return _INNER_NAME
        return _WHOLE_NAME if self.is_specific else _WHOLE_NOUN

    @property
    def unexplained(self) -> list[Part]:
        """The other parts that might change the histology."""
        return [part for part in self.rest if part.role in ("type", "unknown", "family")]


class TermMatcher:
    def __init__(self, reader: PartReader, table: NameTable) -> None:
        self._reader, self._table = reader, table
        counts = Counter(chain.from_iterable(table.terms))
        self._by_rarest_part: dict[str, list[frozenset[str]]] = defaultdict(list)
        for keys, term in table.terms.items():
            self._by_rarest_part[min(term.parts, key=counts.__getitem__)].append(keys)
        self._names_alone = {term.parts[0] for keys, term in table.terms.items() if len(keys) == 1}
        ambiguous = {term.parts[0] for keys, term in table.terms.items() if len(keys) == 1 and term.is_ambiguous}
        #: Each names a kind of tumour by itself. "Ewing" may too, but mostly follows another noun.
        self.tumour_nouns = {key for key in self._names_alone - ambiguous if reader.roles[key] in ("type", "family")}

    def is_noun(self, part: Part) -> bool:
        return part.key in self.tumour_nouns or part.role == "broad"

    def may_open(self, term: Term, part: Part) -> bool:
        keys = frozenset(term.parts)
        return any((keys, key) in self._table.openings for key in self._with_implied([part.key]))

    def readings(self, parts: Sequence[Part]) -> list[Reading]:
        """Every name whose parts are all among these, the most telling first."""
        roles = set(map(self._reader.roles.get, self._with_implied([part.key for part in parts])))
        stated = next((role for role in _STATED if role in roles), None)
        parts = list(self._of_the_tumour(parts, stated == "invasive"))
        weights = self._weights(parts)
        scored, listed = [], chain.from_iterable(filter(None, map(self._by_rarest_part.get, weights)))
        for keys in filter(set(weights).issuperset, listed):
            if reading := self._reading(self._table.terms[keys], parts, stated):
                scored.append((sum(map(weights.__getitem__, set(self._with_implied(keys)))), reading))
        return [reading for _, reading in sorted(scored, key=lambda item: (-round(item[0], 9), item[1].code))]

    def _of_the_tumour(self, parts: Sequence[Part], is_invasive: bool) -> Iterator[Part]:
        """The parts, with those emptied that tell where it has spread, or describe an invasive tumour's part in situ.

        So "metástasis renal de carcinoma" is no renal carcinoma.
        """
        has_noun = is_aside = is_after_link = False
        for part in parts:
            if self.is_noun(part):
                has_noun, is_aside = True, False
            is_emptied = is_aside and part.role in ("site", *TYPE_ROLES)
            yield part._replace(key="", role="qualifier") if is_emptied else part
            # Where modifiers come first, all that stands before the noun is about it.
            is_modifier = self._reader.modifiers_first and not has_noun
            is_spread = part.role in _SPREAD_ROLES and (is_after_link or not has_noun) and not is_modifier
            is_in_situ = is_invasive and part.role == "in situ" and not is_modifier
            is_after_link = part.role in LINK_ROLES
            is_aside = is_spread or is_in_situ or (is_aside and part.role != "with")

    def _weights(self, parts: Sequence[Part]) -> dict[str, float]:
        weights: dict[str, float] = {}
        share = 1.0
        for part in parts:
            if part.role not in JOINING_ROLES:
                for key in self._with_implied([part.key]):
                    role = self._reader.roles.get(key, "")
                    is_name = role == "type" and key in self._names_alone
                    weights.setdefault(key, share * (_NAME_WEIGHT if is_name else _WEIGHTS.get(role, _OTHER_WEIGHT)))
                share *= _PER_PLACE
            elif part.role in LINK_ROLES and weights:
                share = min(share, _AFTER_LINK)
        return weights

    def _with_implied(self, keys: Collection[str]) -> Collection[str]:
        implied = self._reader.implied
        return (
            keys if implied.keys().isdisjoint(keys) else [one for key in keys for one in (key, *implied.get(key, ()))]
        )

    def _reading(self, term: Term, parts: Sequence[Part], stated: str | None) -> Reading | None:
        """None if the term does not fit the rest of the wording."""
        used, rest, implied = [], [], self._reader.implied
        for part in parts:
            if part.key in term.parts or (part.key in implied and not set(term.parts).isdisjoint(implied[part.key])):
                used.append(part)
            elif part.role not in JOINING_ROLES:
                rest.append(part)
        denied = (parts[parts.index(part) - 1] for part in rest if part.role == "negative")
        if any(part in used and part.key in self._reader.markers for part in denied):
            return None
        # "Cáncer ductal" is a carcinoma, but "cáncer de riñón" names no histology.
        is_noun_implied = all(part.key != term.parts[0] for part in used)
        if is_noun_implied and all(part.role in ("broad", "site") for part in used):
            return None
        code, current = term.code, term.current
        if stated and all(self._reader.roles[key] != stated for key in self._with_implied(term.parts)):
            behaviour, overruled = _STATED[stated]
            # ICD-O-3.1 left a thymoma uncertain until it was called invasive.
            overruled += "1" * (stated == "invasive" and current[5] == "3")
            code, current = (
                pair[:5] + behaviour if pair[5] in overruled and pair[:5] + behaviour in self._table.names else pair
                for pair in (code, current)
            )
            # With no such pair, a plainer name must serve. A part in situ does not name an invasive tumour.
            if (stated == "in situ" and code[5] == "3") or (stated == "invasive" and term.code[5] == "2"):
                return None
        return Reading(code, current, term, tuple(used), tuple(rest))
