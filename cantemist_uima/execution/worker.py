"""What happens to a batch of documents, in whichever process: read, annotate, render."""

import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from cassis import Cas

from cantemist_uima.annotators.tokenizer import Tokenizer
from cantemist_uima.core.annotator import Params
from cantemist_uima.core.cas import offsets_of
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.locations import BUNDLED_MODELS
from cantemist_uima.core.mentions import mentions, own_mentions
from cantemist_uima.core.review import ignores_annotations
from cantemist_uima.core.typesystem import MENTION, TOKEN, TUMOUR
from cantemist_uima.execution.start_up import loading
from cantemist_uima.execution.time_limit import TimeLimit
from cantemist_uima.fields import RecordOptions
from cantemist_uima.formats import summaries
from cantemist_uima.formats.inputs.documents import Document, read_annotated, read_for_prediction, with_original_name
from cantemist_uima.formats.options import ReadOptions, WriteOptions
from cantemist_uima.formats.writers import Rendered, Writer, writer_for
from cantemist_uima.pipeline.assembly import running_order
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.runtime import Pipeline
from cantemist_uima.pipeline.spec import PipelineSpec
from cantemist_uima.pipeline.store import has_large_model
from cantemist_uima.records.conclusions import Conclusions

_previewed_values = attrgetter("code", "confidence", "negated", "uncertain", "subject")
DOCUMENTS_PREVIEWED = 30


class Job(NamedTuple):
    """All that a worker needs to know. Without a `spec`, documents are only converted."""

    read: ReadOptions
    write: WriteOptions
    spec: PipelineSpec | None = None
    #: A bundled model is given by its name alone, since another machine installs it elsewhere.
    model: Path | None = None
    only: tuple[str, ...] = ()
    links_tumours: bool = False
    finds_mentions: bool = False
    may_use_gpu: bool = False
    #: In place of `write.format`'s. It reaches other processes by name, so it is a module's own function.
    render: Callable[[Cas, Document, WriteOptions, summaries.Conclusions], Rendered] | None = None
    #: The value of --time-limit.
    seconds_allowed: float | None = None

    @classmethod
    def of(cls, plan: Plan, read: ReadOptions, write: WriteOptions) -> "Job":
        model = plan.model.folder.absolute() if plan.model else None
        if model and model.parent == BUNDLED_MODELS:
            model = Path(model.name)
        links_tumours = any(TUMOUR in step.writes for step in plan.steps if step.name in plan.chosen)
        return cls(
            read, write, plan.spec, model, tuple(plan.chosen), links_tumours, plan.finds_mentions, plan.may_use_gpu
        )

    @property
    def writer(self) -> Writer:
        return Writer(self.render) if self.render else writer_for(self.write)

    @property
    def record_options(self) -> RecordOptions:
        return RecordOptions(self.write.tnm_edition)

    @property
    def has_large_model(self) -> bool:
        return bool(self.model and has_large_model(BUNDLED_MODELS / self.model, self.only))

    @property
    def time_limit(self) -> TimeLimit:
        return TimeLimit.chosen(self.seconds_allowed, self.has_large_model)


@dataclass(frozen=True)
class Result:
    stem: str
    rendered: Rendered = field(default_factory=Rendered)
    mentions: int = 0
    #: How many of them the input had, from a person or another tool, and a pipeline left in place.
    kept: int = 0
    error: str | None = None
    #: Of a worker's first few documents: each mention's offsets, text and `_previewed_values`.
    preview: Sequence[Sequence[Any]] = ()
    #: Their `document_summary`, if the pipeline links tumours.
    tumours: Any = None
    #: The input had annotations, which the pipeline did not take as final.
    overruled: bool = False
    #: The code of a language in the document that the pipeline did not read.
    unread_language: str | None = None


class Worker:
    def __init__(self, job: Job) -> None:
        self._job, self._writer = job, job.writer
        with loading():
            plan = job.spec and Plan(job.spec, job.model and BUNDLED_MODELS / job.model, job.only)
            # A table holds no CAS, so there the tumours go straight to `Conclusions` without being stored in it.
            self._relinks = bool(plan and not self._writer.extensions and _leave_out_linker(plan))
            self._pipeline = plan and Pipeline(plan, job.read.text_language)
        self._time_limit = job.time_limit
        self._tokenizer: Tokenizer | None = None
        self._previews_left = DOCUMENTS_PREVIEWED

    def process(self, documents: Sequence[Document]) -> list[Result]:
        try:
            with self._time_limit.on(sum(map(size_of, documents))):
                return self._together(documents)
        except Exception as error:
            if len(documents) == 1:
                return [_failure(documents[0], error)]
        # The batch is half annotated, so each document starts afresh, alone.
        return [self.process([document])[0] for document in documents]

    def _together(self, documents: Sequence[Document]) -> list[Result]:
        results, loaded = {}, []
        read = read_for_prediction if self._pipeline else read_annotated
        for document in documents:
            try:
                cas = read(document, self._job.read)
                loaded.append((with_original_name(document, cas), cas))
            except Exception as error:
                results[document.stem] = _failure(document, error)
        reviewed = self._job.read.reviewed
        may_overrule = self._job.finds_mentions and not reviewed
        overruled = {document.stem for document, cas in loaded if may_overrule and ignores_annotations(cas)}
        annotated = {document.stem for document, cas in loaded if self._pipeline and cas.select(MENTION)}
        if self._pipeline:
            list(self._pipeline.pipe((cas for _, cas in loaded), reviewed=reviewed))
        for document, cas in loaded:
            try:
                unread = self._pipeline.unread_language(cas) if self._pipeline else None
                result = self._render(document, cas)
                kept = result.mentions - len(own_mentions(cas)) if document.stem in annotated and not reviewed else 0
                results[document.stem] = replace(
                    result, kept=kept, overruled=document.stem in overruled, unread_language=unread
                )
            except Exception as error:
                results[document.stem] = _failure(document, error)
        return [results[document.stem] for document in documents]

    def _render(self, document: Document, cas: Cas) -> Result:
        if self._writer.needs_tokens and not (self._pipeline and offsets_of(cas, TOKEN)):
            if self._tokenizer is None:
                self._tokenizer = Tokenizer("tokenizer", Params())
                self._tokenizer.load(None)
            self._tokenizer.process([cas])
        conclusions = Conclusions(
            cas, document.name, self._job.record_options, self._job.write.per_tumour, self._relinks
        )
        preview, tumours = [], None
        if self._previews_left:
            self._previews_left -= 1
            preview = [[m.begin, m.end, m.get_covered_text(), *_previewed_values(m)] for m in mentions(cas)]
            tumours = conclusions.summary if self._job.links_tumours else None
        count = len(cas.select(MENTION))
        rendered = self._writer.render(cas, document, self._job.write, conclusions)
        return Result(document.stem, rendered, count, preview=preview, tumours=tumours)


def _leave_out_linker(plan: Plan) -> bool:
    """Only from a whole pipeline in which the built-in linker runs once, and last."""
    order = [step.name for step in running_order(plan.steps)]
    linkers = [step.name for step in plan.spec.enabled_steps if step.annotator == "tumours"]
    if is_last := len(plan.chosen) == len(plan.steps) > 1 and linkers == order[-1:] and order.count(order[-1]) == 1:
        plan.chosen.remove(order[-1])
    return is_last


def size_of(document: Document) -> int:
    return len(document.content) + len(document.companion or b"")


def describe(error: Exception) -> str:
    """Another library's message may quote the document, so only its kind and place are told."""
    if isinstance(error, CantemistError):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"unexpected {type(error).__name__} in {Path(place.filename).name}, line {place.lineno}."


def _failure(document: Document, error: Exception) -> Result:
    return Result(document.stem, error=describe(error))
