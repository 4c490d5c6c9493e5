"""A document as the linker sees it: its findings by layer, with their sentences and specimens."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from cassis import Cas

from cantemist_uima.core.cas import Annotation, offsets_of, text_of
from cantemist_uima.core.labels import MORPHOLOGY, SITE
from cantemist_uima.core.mentions import PATIENT, STATUS, is_morphology, mentions, values_set_by_person
from cantemist_uima.core.spans import Offsets, Span, SpanIndex
from cantemist_uima.core.typesystem import CONTEXT_SCOPE, SECTION, SENTENCE, SPECIMEN
from cantemist_uima.lang.sections import Role, section_role
from cantemist_uima.lang.sites import PROCEDURE, naming
from cantemist_uima.oncology.tumour import Evidence
from cantemist_uima.records.linking.wording import Cue, Match, read_words

#: How far a cue may be from its finding, in characters. It bounds the work on a text with no full stops.
REACH = 250
#: A pathology report says what it is within this many characters.
_HEAD = 120
_STATUS = frozenset(STATUS)
_CLINICAL_ROLES = (Role.PRESENTATION, Role.TREATMENT, Role.COURSE)


@dataclass(slots=True, eq=False)
class Finding:
    """A mention that is about the patient."""

    begin: int
    end: int
    code: str
    value: str
    negated: bool
    uncertain: bool
    historical: bool
    role: Role | None
    #: A person gave its code or its value.
    by_person: bool
    #: That was a correction of a pipeline's work, so it overrules the other mentions.
    is_correction: bool
    sentence: Offsets
    specimen: str | None
    mention: Annotation

    @property
    def affirmed(self) -> bool:
        return not self.negated and not self.uncertain


class Report:
    def __init__(self, cas: Cas) -> None:
        self._cas, self.text = cas, text_of(cas)
        self._sentences = offsets_of(cas, SENTENCE)
        self.specimens = sorted((item.begin, item.end, item.name or "") for item in cas.select(SPECIMEN))
        self._words: dict[Offsets, tuple[list[Match], list[int]]] = {}
        self.layers: dict[str, list[Finding]] = defaultdict(list)
        found = mentions(cas)
        self._has_stamps = any(mention.stamp for mention in found)
        judged: Annotation | None = None
        for mention in (mention for mention in found if mention.begin < mention.end):
            is_tumour, set_by_person = is_morphology(mention), values_set_by_person(mention)
            is_judged = bool(mention.stamp) and not _STATUS.isdisjoint(set_by_person)
            sentence, status = self._sentence_of(mention.begin, mention.end), mention
            if is_tumour:
                judged = mention if is_judged else None
            elif judged and not is_judged and judged.begin >= sentence[0]:
                # The site after a tumour follows the status that a person gave the tumour.
                status = judged
            if status.subject in (None, "", PATIENT):
                by_person = "code" in set_by_person or "value" in set_by_person
                finding = self._finding(mention, status, sentence, by_person)
                self.layers[MORPHOLOGY if is_tumour else mention.label].append(finding)

    def _finding(self, mention: Annotation, status: Annotation, sentence: Offsets, by_person: bool) -> Finding:
        specimen = bisect_right(self.specimens, (mention.begin + 1,)) - 1
        return Finding(
            mention.begin,
            mention.end,
            (mention.code or "").strip(),
            (mention.value or "").strip(),
            bool(status.negated),
            bool(status.uncertain),
            bool(status.historical),
            section_role(mention.section),
            by_person,
            by_person and self._has_stamps,
            sentence,
            self.specimens[specimen][2] if specimen >= 0 and mention.begin < self.specimens[specimen][1] else None,
            mention,
        )

    def _sentence_of(self, begin: int, end: int) -> Offsets:
        index = bisect_right(self._sentences, (begin, len(self.text))) - 1
        if index >= 0 and begin < self._sentences[index][1]:
            return self._sentences[index]
        return begin, end

    def words(self, finding: Finding, begin: int, end: int) -> list[Match]:
        """The words and cues that start in a stretch of the finding's sentence."""
        if not (known := self._words.get(finding.sentence)):
            read = read_words(self.text, *finding.sentence)
            known = self._words[finding.sentence] = read, [match.begin for match in read]
        matches, begins = known
        return matches[bisect_left(begins, begin) : bisect_left(begins, end)]

    def cues(self, finding: Finding, before: int = 0, after: int = 0) -> frozenset[str]:
        """The groups of the cues in a finding, or within so many characters of it in its sentence."""
        near = self.words(finding, finding.begin - before, finding.end + after)
        return frozenset().union(*[match.groups for match in near if match.groups])

    @cached_property
    def is_of_pathology(self) -> bool:
        """It has a gross description, or else names its specimen at the head and has none of a note's sections."""
        roles = {finding.role for layer in self.layers.values() for finding in layer}
        if Role.GROSS in roles or not roles.isdisjoint(_CLINICAL_ROLES):
            return Role.GROSS in roles
        head = read_words(self.text, 0, _HEAD)
        story = next((self._sentence_of(one.begin, one.end) for one in head if Cue.AGE in one.groups), (0, 0))
        cues = {group for match in head if not story[0] <= match.begin < story[1] for group in match.groups}
        is_resected = any(naming(site.value) == PROCEDURE and site.begin < _HEAD for site in self.layers[SITE][:3])
        has_result = self.has_conclusion and (is_resected or not cues.isdisjoint((Cue.SAMPLE, Cue.RESECTION)))
        is_titled = Cue.PATHOLOGY in cues or self._has_operation_as_title()
        return has_result or is_titled or bool(self.specimens) or Role.MICROSCOPIC in roles

    def _has_operation_as_title(self) -> bool:
        """As in "Hysterectomy. Cervix: carcinoma", but not "Hysterectomy for a carcinoma"."""
        if not self.layers[SITE] or not self.layers[MORPHOLOGY]:
            return False
        site, name = self.layers[SITE][0], self.layers[MORPHOLOGY][0]
        is_first = site.begin == 0 and naming(site.value) == PROCEDURE
        return is_first and name.begin < 2 * _HEAD and self.text[: name.begin].rstrip().endswith((":", "."))

    @cached_property
    def _conclusions(self) -> list[Offsets]:
        return [(one.begin, one.end) for one in self._cas.select(SECTION) if section_role(one.name) is Role.DIAGNOSIS]

    @property
    def has_conclusion(self) -> bool:
        return bool(self._conclusions)

    def concludes(self, cue: Cue) -> bool:
        return any(cue in match.groups for stretch in self._conclusions for match in read_words(self.text, *stretch))

    @cached_property
    def _hypothetical(self) -> SpanIndex:
        scopes = (item for item in self._cas.select(CONTEXT_SCOPE) if item.kind in ("hypothetical", "general"))
        return SpanIndex(Span(item.begin, item.end, item.kind) for item in scopes if item.begin < item.end)

    def is_hypothetical(self, finding: Finding) -> bool:
        """A risk or a screening is uncertain too, but is no suspicion."""
        return bool(self._hypothetical.overlapping(finding.begin, finding.end))

    def evidence(self, column: str, finding: Finding) -> Evidence:
        return Evidence(column, "", finding.begin, finding.end, self.text[finding.begin : finding.end])
