"""`check`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from cantemist_uima.cli import options as opt
from cantemist_uima.core.errors import CantemistError, NotTrainedError


def check(
    pipeline: opt.PipelineName,
    model: opt.Model = None,
    settings: opt.Settings = None,
    parameters: Annotated[bool, Option("--parameters", help="Also explain each step and its parameters.")] = False,
) -> None:
    """Check a pipeline's YAML and show its steps as they run, without loading any model."""
    with opt.reported():
        from cantemist_uima.cli.tables import print_table
        from cantemist_uima.core.locations import code_list
        from cantemist_uima.pipeline.assembly import assemble, running_order, short_name
        from cantemist_uima.pipeline.explaining import explain
        from cantemist_uima.pipeline.plan import Plan
        from cantemist_uima.pipeline.spec import parse_settings, read_spec
        from cantemist_uima.pipeline.stand_in import describe_stand_in, with_stand_in
        from cantemist_uima.pipeline.store import RULES

        spec = read_spec(pipeline, parse_settings(settings or ()))
        notes = []
        try:
            plan = Plan(spec, model)
            spec = plan.spec
            notes.append(f"Model: {plan.model.folder}" if plan.model else "It needs no training.")
            notes += [f"Adapted by: {plan.adapted_model / RULES}"] if plan.adapted_model else []
        except NotTrainedError as error:
            standing_in = None if model else with_stand_in(spec)
            notes.append(describe_stand_in(standing_in) if standing_in else str(error))
        if disabled := [step.name for step in spec.steps if not step.enabled]:
            notes.append(f"Disabled: {', '.join(disabled)}. To switch one on: --set {disabled[0]}.enabled=true")
        for step in spec.enabled_steps:
            for name, value in step.params:
                if value == code_list() and not value.exists():
                    notes.append("It needs the code list. Run: cantemist-uima data fetch")
                elif isinstance(value, Path) and not value.exists():
                    raise CantemistError(
                        f"{spec.path}: step '{step.name}': parameter '{name}': there is no file {value}."
                    )
        annotators = {step.name: step.annotator for step in spec.steps}
        rows = [
            [step.name, annotators[step.name], *(", ".join(map(short_name, t)) for t in (step.reads, step.writes))]
            for step in running_order(assemble(spec))
        ]
        print_table(["step", "annotator", "reads", "writes"], rows)
        for step in spec.steps if parameters else ():
            print("", *explain(step), sep="\n")
        print(f"{spec.path} is valid.", *notes, sep="\n")
