"""Bundled models in the place of a pipeline's own, where its YAML allows that and it is not trained yet."""

import shlex
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from cantemist_uima.core.errors import CantemistError, NotTrainedError, suggest
from cantemist_uima.core.locations import BUNDLED_MODELS
from cantemist_uima.core.progress import log
from cantemist_uima.pipeline.assembly import is_trained
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.spec import PipelineSpec
from cantemist_uima.pipeline.steps import StepSpec
from cantemist_uima.pipeline.store import Model, is_model

#: The settings that a stand-in must share with the step. It may differ in its encoder and its training.
_ARCHITECTURE = ("head",)


def plan_or_stand_in(
    spec: PipelineSpec, model: Path | None = None, only: Collection[str] = (), train_command: str | None = None
) -> Plan:
    """The plan with the trained model or, with a warning, the stand-in. A model that was asked for has no stand-in."""
    try:
        return Plan(spec, model, only)
    except NotTrainedError:
        if model or not (standing_in := with_stand_in(spec)):
            raise
    plan = Plan(standing_in, None, only)
    command = train_command or shlex.join(["cantemist-uima", "run", str(spec.path), "--train"])
    log.warning("%s To train the real one, type:\n  %s", describe_stand_in(standing_in), command)
    return plan


def with_stand_in(spec: PipelineSpec) -> PipelineSpec | None:
    """None unless the pipeline has no model at all, and a bundled one can serve for each trained step."""
    if not spec.stand_in or any(map(is_model, (spec.model, *spec.inherited_models))):
        return None
    steps = []
    for step in spec.steps:
        if step.enabled and is_trained(step.create()):
            bundled = spec.stand_in.models.get(step.name)
            if not (replaced := bundled and _replaced(step, bundled, spec.path)):
                return None
            step = replaced
        steps.append(step)
    return spec._replace(steps=tuple(steps))


def describe_stand_in(spec: PipelineSpec) -> str:
    replaced = [step for step in spec.steps if step.stand_in]
    if not (spec.stand_in and (encoders := [step for step in replaced if step.stand_in_for])):
        return f"{spec.path} is not trained, so bundled models stand in for {', '.join(s.name for s in replaced)}."
    return f"This is not {spec.stand_in.instead_of}. {spec.path} is not trained, so " + " and ".join(
        f"the step '{step.name}' runs the bundled encoder {step.encoder} in place of {step.stand_in_for}."
        for step in encoders
    )


def _replaced(step: StepSpec, bundled: str, path: Path) -> StepSpec | None:
    known = [folder.name for folder in BUNDLED_MODELS.iterdir() if is_model(folder)]
    if bundled not in known:
        raise CantemistError(f"{path}: 'stand_in': there is no bundled model '{bundled}'. {suggest(bundled, known)}")
    if not (model := Model.open(BUNDLED_MODELS / bundled)).has_trained(step):
        return None
    stored, asked = model.manifest.steps[step.name], step.trained_settings()
    # Whoever sets a parameter of training wants that model, not another.
    if any(asked[name] != stored.settings.get(name) for name in asked if name in (*step.overridden, *_ARCHITECTURE)):
        return None
    params = type(step.params).model_validate(step.params.model_dump() | stored.settings)
    other_encoder = step.encoder if stored.settings.get("encoder") != step.encoder else None
    return replace(step, params=params, stand_in=bundled, stand_in_for=other_encoder)
