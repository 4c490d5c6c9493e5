"""Running a plan's steps over a batch of documents."""

from collections.abc import Sequence
from contextlib import nullcontext
from itertools import groupby
from typing import Any

from cassis import Cas

from cantemist_uima.core.annotator import Annotator, Trainable
from cantemist_uima.core.cas import DEFAULT_LANGUAGE, language_code, new_cas, set_language, text_of
from cantemist_uima.core.deferred import defer, deferred_rows
from cantemist_uima.core.errors import CantemistError, DocumentError, suggest
from cantemist_uima.core.mentions import hold, mark_as_own, own_mentions
from cantemist_uima.core.new_mentions import stamping_later
from cantemist_uima.core.progress import log
from cantemist_uima.core.review import set_reviewed
from cantemist_uima.core.text import visible
from cantemist_uima.core.typesystem import CANDIDATE, MENTION, STEP, TUMOUR, declare_types
from cantemist_uima.fields.base.declarations import store_declarations
from cantemist_uima.lang.identification import identify, is_supported, unread_language
from cantemist_uima.lang.language import all_languages
from cantemist_uima.pipeline.assembly import (
    added_types,
    field_declarations,
    finds_mentions,
    is_trained,
    providers,
    running_order,
)
from cantemist_uima.pipeline.built_in import BUILT_IN
from cantemist_uima.pipeline.layers import Layers, is_fusion
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.reviewed import Review, has_no_history, needless_steps, stamp_from, take_corrections


class Runner:
    """Construction loads the models. Without `text_language`, each document's is identified."""

    def __init__(self, plan: Plan, text_language: str | None = None) -> None:
        if text_language and not is_supported(text_language):
            supported = [language.code for language in all_languages() if language.reads_documents]
            raise CantemistError(f"Texts cannot be read in '{text_language}'. {suggest(text_language, supported)}")
        self._text_language = text_language
        # A pipeline that only gives what its taggers learnt from a Spanish corpus reads all text as Spanish.
        is_learnt = any(is_trained(step) and finds_mentions(step) for step in plan.steps)
        self._reads_all = bool(text_language) or not is_learnt or any(TUMOUR in step.writes for step in plan.steps)
        self.steps = [step for step in running_order(plan.steps) if step.name in plan.chosen]
        self._entries = {entry.name: entry for entry in plan.spec.steps}
        self._finds_mentions = plan.finds_mentions
        self._has_warned = False
        self.declarations = field_declarations(plan.steps)
        self._types = added_types(plan.steps)
        self._layers = Layers(plan.steps, self.steps)
        self._needless_in_review = needless_steps(plan.steps, self._layers.makers)
        self._left_out = {
            step: [earlier for earlier in providers(plan.steps, step) if earlier not in self.steps]
            for step in self.steps
        }
        for step in dict.fromkeys(self.steps):
            if isinstance(step, Trainable) and step.name in plan.models:
                step.learnt_labels = plan.models[step.name].manifest.labels
            step.load(plan.folders.get(step.name))

    def run(self, batch: Sequence[Cas], reviewed: bool = False) -> None:
        codes = [self._text_language or identify(cas) for cas in batch]
        for cas, code in zip(batch, codes, strict=True):
            set_language(cas, code if self._reads_all or not is_supported(code) else DEFAULT_LANGUAGE)
        self._annotate(batch, reviewed)
        for cas, code in zip(batch, codes, strict=True):
            set_language(cas, code)

    def unread_language(self, cas: Cas) -> str | None:
        """The code of a language in an annotated document that the steps did not read, if there is one."""
        code = language_code(cas)
        return unread_language(cas) if self._reads_all or code == DEFAULT_LANGUAGE else code

    def _annotate(self, batch: Sequence[Cas], reviewed: bool) -> None:
        if reviewed and self._finds_mentions and not any(self._left_out.values()):
            for cas in filter(has_no_history, batch):
                self.run([predicted := new_cas(text_of(cas))])
                stamp_from(cas, predicted)
        for cas in batch:
            if self._types is not None:
                declare_types(cas, self._types)
            if self.declarations:
                store_declarations(cas, self.declarations)
            take_corrections(cas, strictly=reviewed)
        if reviewed:
            self._complete(batch)
            return
        for cas in batch if self._finds_mentions else ():
            set_reviewed(cas, False)
            self._layers.clear_own(cas)
        for are_built_in, steps in groupby(self.steps, self._is_built_in):
            with stamping_later(batch) if are_built_in else nullcontext():
                for step in steps:
                    self._run(step, batch)

    def _is_built_in(self, step: Annotator[Any]) -> bool:
        return self._entries[step.name].annotator in BUILT_IN

    def _complete(self, batch: Sequence[Cas]) -> None:
        """The mentions are final: steps may only fill in what is empty."""
        reviews = [Review(cas) for cas in batch]
        for step in self.steps:
            if step in self._needless_in_review:
                continue
            if not finds_mentions(step) and MENTION not in step.writes:
                self._run(step, batch)
                continue
            unchanged = [mention for cas in batch for mention in own_mentions(cas)]
            for mention in unchanged:
                hold(mention)
            self._run(step, batch)
            sources = self._layers.makers.get(step, ())
            for review in reviews:
                review.settle({*sources, *(self._entries[name].annotator for name in sources)})
                review.fill_in(step.name)
            for mention in unchanged:
                mark_as_own(mention)
        if not self._has_warned and any(review.may_lack_layers for review in reviews):
            self._has_warned = True
            log.warning(
                "Some reviewed documents have tumours only, and do not record the steps that ran on them. "
                "No site, stage or other finding is added to them, so their tumour records will lack these"
            )

    def _run(self, step: Annotator[Any], batch: Sequence[Cas]) -> None:
        for cas in batch:
            for earlier in self._left_out[step]:
                _require_output(cas, earlier, step)
            if is_fusion(step):
                self._layers.clear_foreign(cas, step)
        if self._is_built_in(step):
            step.process(batch)
        else:
            _process_checked(step, batch)
        entry, makes_mentions = self._entries[step.name], step in self._layers.makers and not is_fusion(step)
        record = {name: getattr(entry, name) for name in ("name", "annotator", "encoder", "stand_in_for")}
        for cas in batch:
            if makes_mentions:
                self._layers.accept_candidates(cas, step)
            if deferred_rows(cas, STEP, step.name) != () and (earlier_record := _record_of(cas, step)):
                for name, value in record.items():
                    earlier_record[name] = value
            else:
                defer(cas, STEP, [record], dict, step.name)


def _record_of(cas: Cas, step: Annotator[Any]) -> Any:
    return next((record for record in cas.select(STEP) if record.name == step.name), None)


def _process_checked(step: Annotator[Any], batch: Sequence[Cas]) -> None:
    """Refuse a plug-in's candidates if they would never become mentions."""
    before = {id(item): item for cas in batch for item in cas.select(CANDIDATE)}
    step.process(batch)
    sources = {item.source for cas in batch for item in cas.select(CANDIDATE) if id(item) not in before}
    if step.name in sources and CANDIDATE not in step.writes:
        raise DocumentError(f"the step '{step.name}' wrote candidates. Declare that: writes = [\"{CANDIDATE}\"]")
    if sources and step.name not in sources:
        raise DocumentError(f"the step '{step.name}' wrote candidates under another name. Give self.name as source.")


def _require_output(cas: Cas, earlier: Annotator[Any], step: Annotator[Any]) -> None:
    """Another tool may have done the earlier step's work, unless that is to propose candidates."""
    if _record_of(cas, earlier) or not visible(text_of(cas)).strip():
        return
    if CANDIDATE in earlier.writes and step.sources is not None and earlier.name not in step.sources:
        return
    wanted = set(earlier.writes) & set(step.reads) - {MENTION}
    if CANDIDATE in wanted or not all(cas.select(name) for name in wanted):
        raise DocumentError(f"the step '{step.name}' needs the output of '{earlier.name}'. Add --only {earlier.name}.")
