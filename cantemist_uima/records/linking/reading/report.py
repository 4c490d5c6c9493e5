"""A document as the linker sees it: its findings by layer, with their sentences and specimens."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from cassis import Cas

from cantemist_uima.core.cas import Annotation, offsets_of, sentences
from cantemist_uima.core.deferred import deferred_rows
from cantemist_uima.core.labels import MORPHOLOGY, SITE
from cantemist_uima.core.mentions import PATIENT, STATUS, is_morphology, mentions, values_set_by_person
from cantemist_uima.core.review import was_reviewed
from cantemist_uima.core.spans import Offsets, Span, SpanIndex
from cantemist_uima.core.typesystem import CONTEXT_SCOPE, SECTION, SENTENCE, SPECIMEN, TOKEN
from cantemist_uima.fields import schema_in
from cantemist_uima.lang.language import language_of
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.lang.scans import restored_text, visible_text
from cantemist_uima.lang.sections import Role, section_role
from cantemist_uima.lang.sites import PROCEDURE, naming
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.tumour import Evidence
from cantemist_uima.records.linking.ranking.weights import Rankers, judged_rankers, learnt_rankers
from cantemist_uima.records.linking.reading.cues import Cue, CueReader, Word, has_cue

_STATUS, _CODES = frozenset(STATUS), frozenset(("code", "value"))
_TAKEN = frozenset((Cue.SAMPLE, Cue.RESECTION))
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
    sentence: Offsets
    specimen: str | None
    mention: Annotation
    #: A person gave its code or its value.
    by_person: bool = False
    #: That was a correction of a pipeline's work, so it overrules the other mentions.
    is_correction: bool = False
    #: A person added it, or changed its code or value. One that they added may have neither.
    is_edited: bool = False

    @property
    def affirmed(self) -> bool:
        return not self.negated and not self.uncertain

    @property
    def is_procedure(self) -> bool:
        """A site that an operation names, as "mastectomy" does."""
        return naming(self.value) == PROCEDURE


class _SentenceWords(dict[Offsets, tuple[list[Word], list[int]]]):
    """Each sentence's words and where they begin. A sentence is read when it is first asked for."""

    def __init__(self, cas: Cas, reader: CueReader) -> None:
        self._text, self._reader = visible_text(cas), reader
        # Another tool's tokens may not part words as the lists of cues do. Those of the tokenizer are still deferred.
        tokenized = sentences(cas) if deferred_rows(cas, TOKEN) else []
        self._tokenized = {(one.begin, one.end): one for one in tokenized}

    def __missing__(self, offsets: Offsets) -> tuple[list[Word], list[int]]:
        if sentence := self._tokenized.get(offsets):
            words = self._reader.words(sentence.tokens, sentence.folded_words)
        else:
            words = self._reader.read(self._text, *offsets)
        self[offsets] = words, [word.begin for word in words]
        return self[offsets]


class Report:
    def __init__(self, cas: Cas) -> None:
        self._cas, self.text = cas, restored_text(cas)
        self.language, self.schema = language_of(cas), schema_in(cas)
        self.vocabulary, self._cue_reader = tumour_vocabulary(self.language), self.language.get(CueReader)
        self._sentences = [(0, 0), *offsets_of(cas, SENTENCE)]
        self._sentence_begins = [begin for begin, _ in self._sentences]
        self.specimens: list[tuple[int, int, str]] = [
            (item.begin, item.end, item.name) for item in cas.select(SPECIMEN)
        ]
        self._words = _SentenceWords(cas, self._cue_reader)
        self.layers: dict[str, list[Finding]] = defaultdict(list)
        self._read_layers([mention for mention in mentions(cas) if mention.begin < mention.end])

    def _read_layers(self, found: list[Annotation]) -> None:
        # Where no pipeline has marked anything, a person's mentions correct nothing.
        has_stamps = any(mention.stamp for mention in found)
        #: The last tumour, if a person set its status.
        judged: Annotation | None = None
        for mention in found:
            is_tumour, set_by_person = is_morphology(mention), values_set_by_person(mention)
            is_judged = not _STATUS.isdisjoint(set_by_person)
            sentence, status = self._sentence_of(mention.begin, mention.end), mention
            if is_tumour:
                judged = mention if is_judged else None
            elif judged and not is_judged and judged.begin >= sentence[0]:
                # The site after a tumour follows the status that a person gave the tumour.
                status = judged
            if status.subject in (None, "", PATIENT):
                finding = self._finding(mention, status, sentence)
                self.layers[MORPHOLOGY if is_tumour else mention.label].append(finding)
                if set_by_person:
                    finding.by_person = not _CODES.isdisjoint(set_by_person)
                    finding.is_correction = has_stamps and finding.by_person
                    finding.is_edited = has_stamps and (finding.by_person or "label" in set_by_person)

    def _finding(self, mention: Annotation, status: Annotation, sentence: Offsets) -> Finding:
        return Finding(
            mention.begin,
            mention.end,
            (mention.code or "").strip(),
            (mention.value or "").strip(),
            bool(status.negated),
            bool(status.uncertain),
            bool(status.historical),
            section_role(mention.section),
            sentence,
            self._specimen_at(mention.begin) if self.specimens else None,
            mention,
        )

    def _specimen_at(self, offset: int) -> str | None:
        begin, end, name = self.specimens[bisect_right(self.specimens, (offset + 1,)) - 1]
        return name if begin <= offset < end else None

    def _sentence_of(self, begin: int, end: int) -> Offsets:
        """What another tool has left outside its sentences is a sentence by itself."""
        sentence = self._sentences[bisect_right(self._sentence_begins, begin) - 1]
        return sentence if begin < sentence[1] else (begin, end)

    def words_of(self, finding: Finding) -> str:
        return self.text[finding.begin : finding.end]

    def follows_colon(self, finding: Finding) -> bool:
        return self.text[max(finding.begin - tuning.QUALIFIER_REACH, 0) : finding.begin].rstrip().endswith(":")

    def read(self, begin: int, end: int) -> list[Word]:
        """The words and cues of any stretch."""
        return self._cue_reader.read(self.text, max(begin, 0), end)

    def words(self, finding: Finding, begin: int, end: int) -> list[Word]:
        """The words and cues that start in a stretch of the finding's sentence."""
        words, begins = self._words[finding.sentence]
        return words[bisect_left(begins, begin) : bisect_left(begins, end)]

    def cues(self, finding: Finding, before: int = 0, after: int = 0) -> frozenset[str]:
        """The groups of the cues in a finding, or within so many characters of it in its sentence."""
        near = self.words(finding, finding.begin - before, finding.end + after)
        return frozenset().union(*[word.groups for word in near])

    def next_cues(self, finding: Finding, reach: int) -> frozenset[str]:
        """The groups of the first word after a finding that is no filler."""
        for word in self.words(finding, finding.end, finding.end + reach):
            if Cue.FILLER not in word.groups:
                return word.groups
        return frozenset()

    @cached_property
    def operations(self) -> list[Finding]:
        """The sites that an operation names, in text order."""
        return [site for site in self.layers[SITE] if site.is_procedure]

    @cached_property
    def rankers(self) -> Rankers:
        """Learnt weights only serve the kind of document that they were learnt from."""
        learnt = self.language.get(learnt_rankers)
        return learnt if learnt and self.is_of_pathology else self.language.get(judged_rankers)

    @cached_property
    def is_of_pathology(self) -> bool:
        """It has a gross description, or else a pathology report's form and none of a clinical note's sections."""
        roles = {finding.role for layer in self.layers.values() for finding in layer}
        if Role.GROSS in roles:
            return True
        if not roles.isdisjoint(_CLINICAL_ROLES):
            return False
        return bool(self.specimens) or Role.MICROSCOPIC in roles or self._has_pathology_title() or self._has_receipt()

    def _has_receipt(self) -> bool:
        """A gross description with no heading starts by saying what was received."""
        return has_cue(self.read(0, tuning.REQUEST_REACH), Cue.RECEIPT)

    def _has_pathology_title(self) -> bool:
        head = self.read(0, tuning.REPORT_HEAD)
        # The sentence that gives the patient's age tells their story, and is no title.
        story = next((self._sentence_of(word.begin, word.end) for word in head if Cue.AGE in word.groups), (0, 0))
        title = [word for word in head if not story[0] <= word.begin < story[1]]
        if has_cue(title, Cue.PATHOLOGY):
            return True
        # Or it opens with an operation or a sample, and gives a diagnosis for it.
        taken = [site.begin for site in self.operations] + [word.begin for word in title if word.groups & _TAKEN]
        return any(begin < tuning.REPORT_HEAD and (self.has_conclusion or self._is_label(begin)) for begin in taken)

    def _is_label(self, begin: int) -> bool:
        """As in "Breast, mastectomy: carcinoma" or "Hysterectomy. Cervix: carcinoma", not "Hysterectomy for"."""
        end = self._sentence_of(0, 0)[1] if begin else tuning.REPORT_HEAD
        return ":" in self.text[begin : min([end, *(name.begin for name in self.layers[MORPHOLOGY])])]

    @cached_property
    def _conclusions(self) -> list[Offsets]:
        return [(one.begin, one.end) for one in self._cas.select(SECTION) if section_role(one.name) is Role.DIAGNOSIS]

    @property
    def has_conclusion(self) -> bool:
        return bool(self._conclusions)

    def concludes(self, cue: Cue) -> bool:
        return any(cue in word.groups for stretch in self._conclusions for word in self.read(*stretch))

    @cached_property
    def _scopes(self) -> SpanIndex:
        return SpanIndex(Span(item.begin, item.end, item.kind) for item in self._cas.select(CONTEXT_SCOPE))

    def is_after_denial(self, finding: Finding) -> bool:
        """A site is not negated where something at it is, as in "no secondary involvement of the liver"."""
        return "negation" in self._scopes_at(finding)

    def is_after_doubt(self, finding: Finding) -> bool:
        """Whether a doubt's scope holds it. In "possible involvement of the ovary", the site itself stays affirmed."""
        return "uncertainty" in self._scopes_at(finding)

    def _scopes_at(self, finding: Finding) -> list[str]:
        return [scope.label for scope in self._scopes.overlapping(finding.begin, finding.begin + 1)]

    def is_hypothetical(self, finding: Finding) -> bool:
        """A risk or a screening is uncertain too, but is no suspicion."""
        scopes = self._scopes.overlapping(finding.begin, finding.end)
        return any(scope.label in ("hypothetical", "general") for scope in scopes)

    @cached_property
    def is_reviewed(self) -> bool:
        """A person has settled its mentions, so words that are in none are no finding."""
        return was_reviewed(self._cas)

    def bare_finding(self, word: Word, value: str) -> Finding:
        """For a word that gives a value, though no step has marked it."""
        sentence = self._sentence_of(word.begin, word.end)
        return Finding(word.begin, word.end, "", value, False, False, False, None, sentence, None, None)

    def evidence(self, column: str, finding: Finding) -> Evidence:
        return Evidence(column, "", finding.begin, finding.end, self.words_of(finding))
