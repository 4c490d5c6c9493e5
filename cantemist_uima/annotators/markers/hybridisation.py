"""Which HER2 or ALK an in-situ hybridisation settles."""

from cantemist_uima.annotators.markers.results import EQUIVOCAL, NEGATIVE, POSITIVE, Result
from cantemist_uima.annotators.markers.tokens import HYBRIDISATION, PROBE_RATIO, STAIN, MarkerLexicon, Token
from cantemist_uima.lang.plain import PlainText

#: In characters: how far a hybridisation can be from a marker with no result, and a specimen's name from a result.
_NEAR, _SPECIMEN_WITHIN = 200, 600


def apply_hybridisations(document: PlainText, lexicon: MarkerLexicon, results: list[Result]) -> None:
    """A hybridisation settles the last HER2 if that was equivocal, or a HER2 or ALK just before with no result."""
    tested: Result | None = None
    for result in results:
        is_settled = result.value in (POSITIVE, NEGATIVE)
        if result.code == HYBRIDISATION and is_settled and tested:
            is_open = tested.value == EQUIVOCAL or (tested.value is None and result.begin - tested.end < _NEAR)
            if is_open and is_same_specimen(document, lexicon, tested, result):
                tested.value = result.value
                if result.end <= document.sentence_at(tested.begin)[1]:
                    tested.end = max(tested.end, result.end)
                elif tested.code == "her2":
                    result.code = tested.code
        elif result.code == HYBRIDISATION and is_settled:
            if PROBE_RATIO.search(document.text, max(result.begin - _NEAR, 0), result.end + _NEAR):
                result.code = "her2"
        elif result.code == "her2" and tested and tested.code == "her2" and tested.value == EQUIVOCAL:
            if is_settled and result.is_hybridisation and is_same_specimen(document, lexicon, tested, result):
                tested.value = result.value
            tested = result if result.value else tested
        elif result.code in ("her2", "alk"):
            tested = result


def name_lone_amplification(
    document: PlainText, lexicon: MarkerLexicon, names: list[Token], results: list[Result]
) -> None:
    """An addendum that says only "FISH: amplificado", and names no gene, is about HER2."""
    if not names or any(name.text != HYBRIDISATION for name in names):
        return
    kinds = {token.kind for token in lexicon.tokens(document, 0, len(document.text), names)}
    if kinds & {"amplified", "amplification"} and kinds.isdisjoint((STAIN, "tumour")):
        for result in results:
            result.code = "her2"


def is_same_specimen(document: PlainText, lexicon: MarkerLexicon, stain: Result, hybridisation: Result) -> bool:
    """False if the words between the two turn to a later sample, or to another label or side."""

    def named(begin: int, end: int) -> dict[str, str]:
        cues: dict[str, str] = {}
        for cue in lexicon.specimen.finditer(document.text, max(begin, end - _SPECIMEN_WITHIN, 0), end):
            kind = cue.lastgroup or ""
            cues |= {"side": kind} if kind in ("right", "left") else {kind: cue[kind]}
        return cues

    before, between = named(0, stain.begin), named(stain.end, hybridisation.begin)
    return "later" not in between and all(before.get(kind, name) == name for kind, name in between.items())
