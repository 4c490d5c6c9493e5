"""The annotator of what a tumour invades, and of the other findings that decide T."""

import re
from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.extent.lexicon import find_terms
from cantemist_uima.annotators.extent.terms import (
    Clause,
    Kind,
    Term,
    kinds_of,
    presence,
    stretch,
    term_at,
    terms_before,
)
from cantemist_uima.annotators.extent.verdicts import Verdict, finding_verdict, is_denied, is_doubted
from cantemist_uima.annotators.extent.vessels import LAYERS as VESSELS_AND_NERVES
from cantemist_uima.core.labels import INVASION
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

_PLEURAL_LEVEL = re.compile(r"PL(?<!\wPL) ?([0-3])\b")
#: The finding of a tumour that passes through each of these.
_THROUGH = {
    **dict.fromkeys(("muscularis", "outer_muscle", "wall"), "through_muscularis"),
    "capsule": "through_capsule",
    "cartilage": "through_cartilage",
}
#: A metastasis in a node grows into these too, which says nothing of T.
_AROUND_NODES = ("fat", "soft_tissue", "strap_muscle", "capsule")
#: Their invasion counts only if it goes through.
_ONLY_THROUGH = ("wall", "capsule", "cartilage")
#: A tumour that is "confined to" one of these invades it. One that is confined to an organ or a fascia does not.
_LAYERS_OF_WALL = "lamina_propria submucosa muscularis inner_muscle outer_muscle subserosa myometrium".split()


class InvasionAnnotator(PlainTextAnnotator):
    """Finds what a tumour invades or spares, and features such as ulceration. `code` names the findings."""

    def find(self, document: PlainText) -> Iterator[Span]:
        for clause, place in find_terms(document, Kind.STRUCTURE, Kind.FEATURE, Kind.HALF):
            if _is_subject(clause, place) and (found := finding_verdict(clause.terms, place)):
                names, holds = _findings(clause, place, found)
                if names:
                    yield Span(
                        *stretch(clause.terms, place, found.place),
                        INVASION,
                        code=" ".join(names),
                        value=presence(holds),
                    )
        for clause, place in find_terms(document, Kind.INVADES):
            if clause.terms[place].value == "confined" and not is_doubted(clause.terms, place):
                value = presence(not is_denied(clause.terms, place))
                yield Span(*stretch(clause.terms, place), INVASION, code="confined", value=value)
        for match in _PLEURAL_LEVEL.finditer(document.written):
            name = "parietal_pleura" if match[1] == "3" else "visceral_pleura"
            yield Span(*match.span(), INVASION, code=name, value=presence(match[1] != "0"))


def _is_subject(clause: Clause, place: int) -> bool:
    term = clause.terms[place]
    if term.value in _AROUND_NODES and not kinds_of(terms_before(clause.terms, place, 6)).isdisjoint(
        (Kind.NODE, Kind.METASTASIS)
    ):
        return False
    if term.kind == Kind.HALF:
        return "myometrium" in clause.values(Kind.STRUCTURE)
    return term.value not in VESSELS_AND_NERVES and not (
        term.kind == Kind.STRUCTURE and _is_margin(clause.terms, place)
    )


def _is_margin(terms: Sequence[Term], place: int) -> bool:
    """As in "renal vein margin: negative", which says nothing of the rest of the vein."""
    follows = term_at(terms, place - 1).kind == Kind.MARGIN and not terms[place].gap
    return follows or term_at(terms, place + 1).adjoins(Kind.MARGIN)


def _findings(clause: Clause, place: int, found: Verdict) -> tuple[list[str], bool]:
    """Their names, and whether they are present."""
    name, holds, verb = clause.terms[place].value, bool(found.holds), clause.terms[found.place].value
    if verb == "confined" and clause.terms[place].kind == Kind.STRUCTURE and name not in _LAYERS_OF_WALL:
        return [], holds
    if verb == "through" and name == "muscularis" and not holds:
        return [name], True  # "Not through the muscle" is said of a tumour that is in it.
    if name == "extracapsular":
        name = "extranodal" if clause.kinds & {Kind.NODE, Kind.METASTASIS} else "through_capsule"
    names = [] if name in _ONLY_THROUGH else [name]
    names += [_THROUGH[name]] if verb == "through" and name in _THROUGH else []
    return names + (clause.values(Kind.SEEN)[:1] if name == "fat" and holds else []), holds
