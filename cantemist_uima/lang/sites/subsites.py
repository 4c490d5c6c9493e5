"""Giving each phrase of a sentence its code, from the organs and words around it."""

import sys
from itertools import pairwise

from cantemist_uima.lang.sites import ADJECTIVE, EXAMINATION, NODE, ORGAN, PROCEDURE, REGION, naming, site_name
from cantemist_uima.lang.sites.lexicon import Reading, SiteLexicon
from cantemist_uima.lang.sites.scan import Hit, Organs, Scanned

#: How far off, in characters, an organ can be that explains a part or changes the usual meaning of a phrase.
_NEAR = 500
_LONGEST_GAP, _JUNCTION_GAP = 6, 3
#: What parts two phrases: only links and sides; commas and conjunctions; a bracket or a colon.
ATTACHED, LISTED, ASIDE = "attached", "listed", "aside"


def _overlap(first: str, second: str) -> str | None:
    """The code of a lesion that lies across two subsites. Nodes and regions of the body have none."""
    code = f"{first[:3]}.8"
    are_subsites = first != second and first[:3] == second[:3] and "9" not in (first[-1], second[-1])
    return code if are_subsites and first[:3] not in ("C76", "C77") and site_name(code) else None


def _is_approach(procedure: Hit, region: Hit) -> bool:
    is_adjacent = procedure.stop == region.first or region.stop == procedure.first
    return is_adjacent and procedure.reading is not None and procedure.reading.value == PROCEDURE


class Phrases:
    """The hits of a sentence that can be sites or can govern them. `resolve` sets their readings."""

    def __init__(self, text: str, sentence: Scanned, lexicon: SiteLexicon, organs: Organs) -> None:
        self._text, self.sentence, self.lexicon, self._organs = text, sentence, lexicon, organs
        self.hits: list[Hit] = []
        self._transparent: set[int] = set()
        for hit in sentence.hits:
            if self._is_link_or_side(hit):
                self._transparent.update(range(hit.first, hit.stop))
            elif hit.reading or not hit.meanings.suggests:
                self.hits.append(hit)

    def resolve(self) -> None:
        for hit in self.hits:
            self._read_in_context(hit)
        if len(self.hits) > 1:
            self._read_neighbours()
        for hit in self.hits:
            if hit.meanings.part_of and not hit.is_part:
                self._find_distant_organ(hit)
        self._join_overlaps()

    def _read_neighbours(self) -> None:
        neighbours = [(left, right, self.gap(left, right)) for left, right in pairwise(self.hits)]
        # An organ after its part comes first: in "estómago, cuerpo de páncreas" the body is the pancreas's.
        for part, organ, gap in reversed(neighbours):
            if gap and part.meanings.refines:
                self._refine(organ, part, gap)
        for organ, part, gap in neighbours:
            if gap and part.meanings.refines:
                self._refine(organ, part, gap)
        self._apply_heads(neighbours)

    def is_transparent(self, index: int) -> bool:
        """Whether a word may stand between an organ and its part: a preposition, a link or a side."""
        return index in self._transparent or self.sentence.word(index) in self.lexicon.prepositions

    def between(self, left: Hit, right: Hit) -> list[str]:
        words, prepositions = (
            enumerate(self.sentence.words[left.stop : right.first], left.stop),
            self.lexicon.prepositions,
        )
        return [word for at, word in words if at not in self._transparent and word not in prepositions]

    def gap(self, left: Hit, right: Hit) -> str | None:
        if right.first - left.stop > _LONGEST_GAP:
            return None
        if not (marks := self.between(left, right)):
            return ATTACHED
        if self.lexicon.separators.issuperset(marks):
            return LISTED
        return ASIDE if marks in (["("], [":"]) else None

    def _is_link_or_side(self, hit: Hit) -> bool:
        meanings = hit.meanings
        if meanings.side:
            return not (meanings.reading or meanings.in_context)
        if meanings.role not in ("links", "both", "labels"):
            return False
        # "Cara lateral" is a part of the bladder, but says nothing of a thigh.
        reach = (hit.begin - _NEAR, self.sentence.end)
        return not (meanings.part_of and self._organs.nearest(meanings.part_of, hit.begin, reach))

    def _read_in_context(self, hit: Hit) -> None:
        if choices := hit.meanings.in_context:
            reach = (hit.begin - _NEAR, hit.end + _NEAR) if hit.reading else (0, sys.maxsize)
            if family := self._organs.nearest(choices, hit.begin, reach):
                hit.reading = choices[family]
        hit.family = hit.reading.code[:3] if hit.reading else None

    def _refine(self, organ: Hit, part: Hit, gap: str) -> None:
        """Give a part its code from the organ next to it, or from another part of a list."""
        code = part.meanings.refines.get(organ.family or "")
        if not code or not organ.reading or part.is_part or organ.merged_into is part:
            return
        is_whole_organ = organ.reading.code.endswith("9") and not organ.is_part
        if not self._belongs(organ, part, gap, is_whole_organ):
            return
        value = ORGAN if organ.reading.value == ADJECTIVE else organ.reading.value
        part.reading, part.family, part.is_part = Reading(code, value), organ.family, True
        if gap == ATTACHED and (is_whole_organ or code == organ.reading.code):
            organ.merge_into(part)

    def _belongs(self, organ: Hit, part: Hit, gap: str, is_whole_organ: bool) -> bool:
        is_named_part = organ.family in part.meanings.part_of
        if gap == ATTACHED:
            return is_whole_organ or organ.is_part or is_named_part
        if part.first < organ.first:
            is_region = part.reading and naming(part.reading.value) == REGION
            return not is_region and (organ.is_part or (is_named_part and gap == ASIDE))
        if organ.is_part or (is_named_part and (gap == ASIDE or not part.reading)):
            return True
        # A specimen is named from the general to the particular: "Piel, antebrazo izquierdo".
        is_heading = organ is self.hits[0] and organ.first <= 3 and self.between(organ, part) in ([","], ["("], [":"])
        named = organ.reading.value if organ.reading else None
        return is_whole_organ and ((named == NODE and gap == ASIDE) or (is_heading and named != ADJECTIVE))

    def _apply_heads(self, neighbours: list[tuple[Hit, Hit, str | None]]) -> None:
        """Drop the adjectives after a word such as "función", and mark what follows a test as only examined."""
        if self.lexicon.modifiers_first:
            self._apply_heads_after(neighbours)
        role = None
        for left, right, gap in neighbours:
            if left.meanings.role:
                governs = left.meanings.role == "tests" or not self.lexicon.modifiers_first
                role = left.meanings.role if gap == ATTACHED and governs else None
            elif gap != LISTED and not (gap == ATTACHED and (right.is_part or left.is_part)):
                role = None
            if not right.reading:
                continue
            named = naming(right.reading.value)
            # The region of "orquiectomía inguinal" is only the surgeon's way in.
            is_approach = _is_approach(left, right) and not self.lexicon.modifiers_first
            if (named == REGION and (is_approach or role in ("heads", "tests"))) or (role, named) == (
                "heads",
                ADJECTIVE,
            ):
                right.reading = None
            elif role == "tests" and named in (ORGAN, ADJECTIVE):
                right.reading = Reading(right.reading.code, EXAMINATION)

    def _apply_heads_after(self, neighbours: list[tuple[Hit, Hit, str | None]]) -> None:
        """The same where the head comes last, as in "renal vein", "chest CT" and "inguinal orchiectomy"."""
        for left, right, _ in neighbours:
            if not left.reading or left.stop != right.first:
                continue
            is_region = naming(left.reading.value) == REGION
            if right.meanings.role == "heads" or (is_region and (right.meanings.role or _is_approach(right, left))):
                left.reading = None
            elif right.meanings.role == "tests":
                left.reading = Reading(left.reading.code, EXAMINATION)

    def _join_overlaps(self) -> None:
        """Two parts of an organ are one overlapping site after a word such as "unión", or if a hyphen joins them."""
        follows_junction, last = False, None
        for hit in self.hits:
            if hit.meanings.role == "junctions" or not hit.reading or hit.merged_into:
                if not hit.merged_into:
                    follows_junction, last = hit.meanings.role == "junctions", None
                continue
            if last and last.reading and (code := _overlap(last.reading.code, hit.reading.code)):
                is_hyphenated = self._text[last.end : hit.begin] == "-"
                if is_hyphenated or (follows_junction and hit.first - last.stop <= _JUNCTION_GAP):
                    last.merge_into(hit)
                    hit.reading = Reading(code, ORGAN)
            follows_junction, last = follows_junction and last is None, hit

    def _find_distant_organ(self, hit: Hit) -> None:
        """A part that stands alone belongs to an organ nearby, unless more words follow, as in "fondo de saco"."""
        following = self.sentence.word(hit.stop)
        if following.isalpha() and following not in self.lexicon.breaks and not self.is_transparent(hit.stop):
            return
        is_labelled = self.sentence.word(hit.first - 1) == ":"
        if hit.reading and not (is_labelled or self.is_transparent(hit.first - 1)):
            return
        may_look_back = is_labelled or (hit.stop - hit.first > 1 and not hit.reading)
        reach = (hit.begin - _NEAR if may_look_back else self.sentence.begin, self.sentence.end)
        if family := self._organs.nearest(hit.meanings.part_of, hit.begin, reach):
            hit.reading = Reading(hit.meanings.refines[family], ORGAN)
