"""Adding what corrected notes teach to a model, as rules beside it."""

import shutil
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from cassis import Cas

from cantemist_uima.annotators.adapted.learning import Learnt, Note, learn
from cantemist_uima.annotators.adapted.rules import Rule, format_rules, own_comments, read_rules
from cantemist_uima.annotators.regex.annotator import stored_mentions
from cantemist_uima.core.cas import Annotation, new_cas, text_of
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.files import write_text
from cantemist_uima.core.labels import MORPHOLOGY
from cantemist_uima.core.locations import BUNDLED_MODELS
from cantemist_uima.core.mentions import is_own, layer_of, mention_spans, mentions, sources_of, values_set_by_person
from cantemist_uima.core.progress import log, tracked
from cantemist_uima.core.spans import Span
from cantemist_uima.core.text import visible
from cantemist_uima.core.typesystem import STEP
from cantemist_uima.oncology.codes import parse_code
from cantemist_uima.pipeline import store
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.reviewed import take_corrections
from cantemist_uima.pipeline.runner import Runner
from cantemist_uima.pipeline.schema import MANIFEST
from cantemist_uima.pipeline.spec import PipelineSpec
from cantemist_uima.pipeline.training import corpus_digest


def adapt(
    spec: PipelineSpec,
    documents: Sequence[Cas],
    folder: Path,
    model: Path | None = None,
    labels: Collection[str] | None = None,
    corrections_only: bool = False,
) -> store.Model:
    """Write a model in `folder` that is the base model with rules learnt from the documents' mentions.

    The base is the model that `folder` already holds, or else `model`, or else the one that a run would use.
    `labels` limits the layers learnt. With `corrections_only`, a mention that nobody changed teaches nothing.
    """
    folder = folder.resolve()
    if not documents:
        raise CantemistError("There are no corrected documents. Give BRAT, XMI or JSON CAS files, or a project's zip.")
    if BUNDLED_MODELS in folder.parents:
        raise CantemistError(f"{folder} is a bundled model. Choose another folder with --model.")
    if not store.is_model(folder):
        store.check_replaceable(folder)
    base = folder if store.is_model(folder) else model
    plan = Plan(spec, base, adapted=False)
    notes = _notes(Runner(plan), documents, labels, corrections_only)
    if base != folder:
        _create(plan, base or plan.adapted_model or (plan.model.folder if plan.model else None), folder, documents)
    return _write_rules(store.Model.open(folder), notes)


def _notes(
    runner: Runner, documents: Sequence[Cas], labels: Collection[str] | None, corrections_only: bool
) -> list[Note]:
    for cas in documents:
        take_corrections(cas, strictly=False)
    layers = set(labels or {layer_of(mention) for cas in documents for mention in mentions(cas)} or [MORPHOLOGY])
    notes, malformed = [], 0
    for cas in tracked(documents, "Comparing", len(documents)):
        runner.run([fresh := new_cas(text_of(cas))])
        ran = {record.name for record in cas.select(STEP)}
        predicted = [replace(span, label=layer_of(span)) for span in mention_spans(fresh)]
        # A layer that was never shown to the note's reviewer has no deletions.
        shown = {MORPHOLOGY, *map(layer_of, mentions(cas)), *(s.label for s in predicted if ran & sources_of(s))}
        spans = [(m, span) for m in mentions(cas) if layer_of(m) in layers and (span := _learnable(m))]
        malformed += sum(bool(mention.code and not span.code) for mention, span in spans)
        notes.append(
            Note(
                text_of(cas),
                corrected=[span for mention, span in spans if not (corrections_only and is_own(mention))],
                predicted=predicted,
                layers=layers if labels else layers & shown,
                typed={span for mention, span in spans if {"code", "value"} & {*values_set_by_person(mention)}},
                unreviewed=[span for mention, span in spans if corrections_only and is_own(mention)],
            )
        )
    if malformed:
        log.warning("%d morphology codes are not of the form 8500/3, and are not learnt", malformed)
    return notes


def _learnable(mention: Annotation) -> Span | None:
    """Without the white space that a hurried selection takes in."""
    covered, layer, code = visible(mention.get_covered_text()), layer_of(mention), mention.code
    if not covered.strip():
        return None
    if layer == MORPHOLOGY:
        code = (parsed := parse_code(code)) and str(parsed)
    begin = mention.begin + len(covered) - len(covered.lstrip())
    return Span(begin, begin + len(covered.strip()), layer, code=code or None, value=mention.value or None)


def _create(plan: Plan, base: Path | None, folder: Path, documents: Sequence[Cas]) -> None:
    """A user's model is copied. A bundled one is not: the folder then serves over any pipeline's bundled model."""
    with store.drafting(folder) as draft:
        if base and base.parent != BUNDLED_MODELS:
            shutil.copytree(base, draft)
            manifest = store.Model.open(base).manifest
        else:
            draft.mkdir()
            manifest = store.Manifest(corpus_digest=corpus_digest(documents), documents=len(documents), steps={})
        store.publish(draft, folder, plan.spec, manifest)


def _write_rules(model: store.Model, notes: Sequence[Note]) -> store.Model:
    path = model.folder / store.RULES
    earlier, comments = (read_rules(path), own_comments(path)) if path.exists() else ([], [])
    learnt = learn(notes, stored_mentions(BUNDLED_MODELS / "regex" / "regex")[MORPHOLOGY], earlier)
    rules = _merged(earlier, learnt, model.manifest.adapted or ())
    settled = {rule.key for rule in rules}
    doubtful = [rule for rule in learnt.doubtful if rule.key not in settled]
    written = sorted({*(model.manifest.adapted or ()), *(rule.checksum() for rule in learnt.rules)})
    superseded = {rule.checksum() for rule in earlier} - {rule.checksum() for rule in rules}
    changes = {"adapted": [item for item in written if item not in superseded], "format_version": store.FORMAT_VERSION}
    manifest = model.manifest.model_copy(update=changes)
    write_text(path, format_rules(rules, doubtful, comments))
    write_text(model.folder / MANIFEST, manifest.model_dump_json(indent=2) + "\n")
    return store.Model(model.folder, manifest)


def _merged(earlier: Sequence[Rule], learnt: Learnt, written: Collection[str]) -> list[Rule]:
    """A person's lines win, and one that they removed stays out. The notes overrule only what `adapt` wrote."""
    removed = set(written) - {rule.checksum() for rule in earlier}
    kept = [rule for rule in earlier if rule.checksum() not in written or rule.key not in learnt.seen]
    new = [rule for rule in learnt.rules if rule.checksum() not in removed]
    return list({rule.key: rule for rule in (*new, *kept)}.values())
