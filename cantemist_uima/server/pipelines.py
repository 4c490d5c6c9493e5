"""The pipelines that one process of a server answers with."""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from cantemist_uima.core.cas import Annotation
from cantemist_uima.core.mentions import layer_of, mention_spans, mentions
from cantemist_uima.core.spans import SpanIndex
from cantemist_uima.core.typesystem import TUMOUR
from cantemist_uima.execution.time_limit import TimeLimit
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.runtime import Pipeline
from cantemist_uima.pipeline.schema import RESOLVED_YAML
from cantemist_uima.pipeline.spec import PipelineSpec
from cantemist_uima.pipeline.store import Model, is_model
from cantemist_uima.server.targets import FINDING_ANNOTATORS, Target

_ADAPTED_KEPT_LOADED = 8


@dataclass(frozen=True)
class Served:
    """All that a process needs to load the server's pipelines."""

    spec: PipelineSpec
    model: Path | None
    #: Holds what was learnt for each recommender, by its key.
    folder: Path
    time_limit: TimeLimit
    #: Unset, each text's language is identified.
    text_language: str | None = None

    @property
    def has_findings(self) -> bool:
        return any(step.annotator in FINDING_ANNOTATORS for step in self.spec.enabled_steps)

    def adapted(self, key: str) -> Path:
        return self.folder / "adapted" / key

    def labels_file(self, key: str) -> Path:
        """Holds the project's name for each label that it uses. It is written once the adapted model is whole."""
        return self.adapted(key).with_suffix(".json")


class Pipelines:
    """The pipeline as it was started, and an adapted one for each project, layer and feature.

    One project's annotations thus never change another's suggestions, nor those of /annotate.
    """

    def __init__(self, served: Served) -> None:
        plan = Plan(served.spec, served.model)
        self._served, self.base = served, Pipeline(plan, served.text_language)
        self.has_findings, self.time_limit = served.has_findings, served.time_limit
        self.links_tumours = any(TUMOUR in step.writes for step in plan.steps)
        self._adapted = lru_cache(_ADAPTED_KEPT_LOADED)(self._load_adapted)
        self._retrained = lru_cache(_ADAPTED_KEPT_LOADED)(self._load_retrained)

    def suggestions(self, text: str, key: str, target: Target) -> list[Annotation]:
        if (labels_file := self._served.labels_file(key)).exists():
            pipeline, names = self._adapted(key, labels_file.stat().st_mtime_ns)
            found = [mention for mention in mentions(pipeline(text)) if target.holds(layer_of(mention))]
            if target.feature != "label" or target.is_exported:
                return found
            for mention in found:
                mention.label = names.get(mention.label)
            return found
        found = [mention for mention in mentions(self.base(text)) if target.holds(layer_of(mention))]
        if is_model(self._served.folder / key) and not target.label:
            # It was trained on a few annotations alone, so the original pipeline fills its gaps.
            pipeline, labels = self._retrained(key)
            taken = SpanIndex(mention_spans(cas := pipeline(text)))
            usable = [mention for mention in found if mention.label in labels or target.feature != "label"]
            return mentions(cas) + [mention for mention in usable if not taken.overlapping(mention.begin, mention.end)]
        return found

    def _load_adapted(self, key: str, written: int) -> tuple[Pipeline, dict[str, str]]:
        """`written` makes a newer model miss the cache."""
        names = json.loads(self._served.labels_file(key).read_bytes())
        return Pipeline(Plan(self._served.spec, self._served.adapted(key)), self._served.text_language), names

    def _load_retrained(self, key: str) -> tuple[Pipeline, list[str]]:
        """A whole model that an older server trained and kept in the folder."""
        folder = self._served.folder / key
        pipeline = Pipeline.load(folder / RESOLVED_YAML, text_language=self._served.text_language)
        return pipeline, Model.open(folder).manifest.labels
