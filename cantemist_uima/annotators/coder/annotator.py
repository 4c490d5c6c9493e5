"""The ICD-O coder annotator."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from cassis import Cas
from pydantic import Field

from cantemist_uima.annotators.coder.abbreviations import Abbreviations
from cantemist_uima.annotators.coder.features import Words, mention_words
from cantemist_uima.annotators.coder.model import CoderModel
from cantemist_uima.annotators.coder.ranking import CodeRanker
from cantemist_uima.annotators.coder.synonyms import Synonyms
from cantemist_uima.core import labels
from cantemist_uima.core.annotator import Names, Params, Trainable, Training
from cantemist_uima.core.cas import Annotation, rounded, text_of
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.mentions import is_own, layer_mentions, update_mention
from cantemist_uima.core.progress import log
from cantemist_uima.core.typesystem import MENTION
from cantemist_uima.lang.language import has_models, language_of
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.lang.terms import read_terms
from cantemist_uima.oncology.codes import format_alternatives, parse_code

_OTHER_LAYERS = frozenset(
    {labels.SITE, labels.LATERALITY, labels.TNM, labels.STAGE, labels.GRADE, labels.GLEASON, labels.ISUP, labels.MARKER}
)


class CoderParams(Params):
    code_list: Path | None = None
    """A table of all valid codes. Only these are given; they get its terms, and its synonyms help."""
    terms: Path | None = None
    """A table of local terms. A mention that is one of them gets its code."""
    alternatives: int = Field(5, ge=0, le=50)
    """Most lower-ranked codes to keep for each mention."""
    labels: Names = ()
    """Further labels whose mentions it codes, such as your own label for tumours."""


class Coder(Trainable[CoderParams]):
    """Gives each mention of a tumour an ICD-O morphology code, its name, a confidence and ranked alternatives.

    It codes the layer of morphology and the labels that its corpus had codes for, and no other layer.
    """

    params_class = CoderParams
    reads = (MENTION,)
    writes = (MENTION,)

    def training_seconds(self) -> float:
        return 40

    def fit(self, training: Training, folder: Path) -> None:
        from cantemist_uima.annotators.coder.training import train_coder

        examples, coded_labels, malformed = [], set[str](), 0
        for cas in training.documents:
            coded = [span for span in training.gold(cas) if span.code and span.label not in _OTHER_LAYERS]
            parsed = [(span, code) for span in coded if (code := parse_code(span.code))]
            examples.append([(mention_words(text_of(cas)[span.begin : span.end]), code) for span, code in parsed])
            coded_labels.update(span.label for span, _ in parsed)
            malformed += len(coded) - len(parsed)
        if not any(examples):
            raise CantemistError(
                f"The step '{self.name}' needs mentions with ICD-O codes such as 8500/3, and the corpus has none. "
                "For spans alone, train the pipeline crf."
            )
        if malformed:
            log.warning("%d codes are not of the form 8500/3, and are not learnt", malformed)
        train_coder(examples, sorted(coded_labels), training.checkpoints, folder)

    def load(self, folder: Path | None) -> None:
        assert folder is not None
        self._model = CoderModel(folder)
        # An older coder did not record its labels, and learnt from all that its corpus had.
        learnt = {*(self._model.labels or self.learnt_labels)} - _OTHER_LAYERS
        self._layers = {labels.MORPHOLOGY, *learnt, *self.params.labels}
        listed, local = _table(self.params.code_list), _table(self.params.terms)
        self._synonyms, self._local = Synonyms(listed | local), Synonyms(local)
        self._ranker = CodeRanker(self._model, self._synonyms, listed)
        self._terms = {code: terms[0] for code, terms in (*local.items(), *listed.items()) if terms}
        self._coding = lru_cache(maxsize=20_000)(self._code)

    def process(self, batch: Sequence[Cas]) -> None:
        for cas in batch:
            found = layer_mentions(cas, *self._layers)
            if not has_models(cas):
                self._code_by_name(cas, found)
                continue
            document = Abbreviations(
                language_of(cas), text_of(cas), [(m.begin, m.end) for m in found], self._model.knows_word
            )
            for index, (mention, words) in enumerate(zip(found, document.wordings, strict=True)):
                if is_own(mention) or not mention.code:
                    is_known = bool(self._model.sightings(words))
                    spelt_out = words if self._synonyms.exact(words) else document.spelt_out(index, is_known)
                    update_mention(mention, **self._coding(spelt_out))
                elif not mention.term:
                    update_mention(mention, term=self._term(mention.code))

    def _code_by_name(self, cas: Cas, found: Sequence[Annotation]) -> None:
        """In a language that the model has not learnt, a mention gets a local term's code or its name's."""
        vocabulary = tumour_vocabulary(language_of(cas))
        for mention in found:
            words = mention_words(mention.get_covered_text())
            if self._local.exact(words):
                update_mention(mention, **self._coding(words))
            elif not mention.code and (reading := vocabulary.read(words)):
                update_mention(mention, **vocabulary.coding(reading))
            elif mention.code and not mention.term:
                update_mention(mention, term=vocabulary.nearest_name(mention.code))

    def _code(self, words: Words) -> dict[str, str | float | None]:
        """The features of a mention with these words."""
        local = self._local.exact(words)
        ranked = [(str(local), 1.0)] if local else self._ranker.rank(words)[: 1 + self.params.alternatives]
        code, confidence = ranked[0] if ranked else (None, None)
        return {
            "code": code,
            "code_confidence": rounded(confidence),
            "alternatives": format_alternatives(ranked[1:]),
            "term": code and self._term(code),
        }

    def _term(self, code: str) -> str | None:
        """A table names few codes with a grade or /H, so the plainer code's term serves."""
        listed = next(filter(None, map(self._terms.get, (code, code.removesuffix("/H"), code[:6]))), None)
        return listed or tumour_vocabulary().nearest_name(code)


def _table(path: Path | None) -> dict[str, list[str]]:
    # Registries often write a morphology code as M-8500/3.
    table = {code.removeprefix("M").lstrip("-"): terms for code, terms in read_terms(path).items()} if path else {}
    if malformed := [code for code in table if not parse_code(code)]:
        if len(malformed) == len(table):
            raise CantemistError(f"{path}: none of its codes is of the form 8500/3.")
        log.warning("%s: %d codes are not of the form 8500/3, such as %s", path, len(malformed), malformed[0])
    return table
