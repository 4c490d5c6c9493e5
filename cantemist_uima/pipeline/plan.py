"""What a run will use, checked but not yet loaded."""

from collections.abc import Collection
from pathlib import Path

from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.locations import BUNDLED_MODELS
from cantemist_uima.core.typesystem import MENTION
from cantemist_uima.pipeline.assembly import assemble, finds_mentions, is_trained
from cantemist_uima.pipeline.registry import LOCAL_CODES, LOCAL_TERMS, annotator_class
from cantemist_uima.pipeline.spec import PipelineSpec
from cantemist_uima.pipeline.steps import StepSpec
from cantemist_uima.pipeline.store import RULES, Model, find_adapted, find_model, is_model


class Plan:
    """The steps that a run will use and the model that they will load.

    `spec` ends up complete: a worker makes the same plan from it, the folder of `model` and `chosen`.
    Without `adapted`, the rules of an adapted model are left out.
    """

    def __init__(
        self, spec: PipelineSpec, model: Path | None = None, only: Collection[str] = (), adapted: bool = True
    ) -> None:
        names = [step.name for step in spec.steps]
        for name in only:
            if name not in names:
                raise CantemistError(f"--only {name}: {spec.path} has no such step. {suggest(name, names)}")
        self._use(spec.enabling(only))
        self.chosen = [step.name for step in self.steps if step.name in only or not only]
        self.model: Model | None = None
        trained = {step.name for step in self.steps if is_trained(step)} - {s.name for s in spec.steps if s.stand_in}
        # A step that is not trained still takes from the model the settings that a later step learnt with.
        if trained & {*self.chosen} or (trained and is_model(model or spec.model)):
            self.model = find_model(spec, model)
            self._use(self.model.adopted(self.spec))
        self.finds_mentions = any(finds_mentions(step) for step in self.steps if step.name in self.chosen)
        #: The folder with the rules that `adapt` wrote, if the model has some.
        self.adapted_model = find_adapted(spec, model)
        if adapted and self.adapted_model and LOCAL_TERMS not in names:
            self._add_rules(self.adapted_model / RULES)
        #: The model of each trained step that runs, and the step's folder in it.
        self.models: dict[str, Model] = {}
        self.folders: dict[str, Path] = {}
        for entry, step in zip(self.spec.enabled_steps, self.steps, strict=True):
            source = Model.open(BUNDLED_MODELS / entry.stand_in) if entry.stand_in else self.model
            if source and is_trained(step) and entry.name in self.chosen:
                self.models[entry.name], self.folders[entry.name] = source, source.step_folder(entry)

    @property
    def may_use_gpu(self) -> bool:
        return any(step.may_use_gpu(self.folders.get(step.name)) for step in self.steps if step.name in self.chosen)

    def _use(self, spec: PipelineSpec) -> None:
        self.spec, self.steps = spec, assemble(spec)

    def _add_rules(self, rules: Path) -> None:
        """Local terms go in before the coder, or else before any step that reads mentions, and local codes after it."""

        def added(name: str) -> StepSpec:
            return StepSpec(name, name, annotator_class(name).params_class.model_validate({"rules": rules.absolute()}))

        entries = list(self.spec.steps)
        names = [entry.name for entry in entries]
        if coders := [entry.name for entry in entries if entry.annotator == "coder" and entry.enabled]:
            entries.insert(names.index(coders[-1]) + 1, added(LOCAL_CODES))
            self.chosen += [LOCAL_CODES] * (coders[-1] in self.chosen)
        readers = coders or [step.name for step in self.steps if MENTION in step.reads]
        entries.insert(next(map(names.index, readers), len(entries)), added(LOCAL_TERMS))
        self.chosen += [LOCAL_TERMS] * self.finds_mentions
        self._use(self.spec._replace(steps=tuple(entries)))
