"""Creating a pipeline's annotators, ordering them and checking that they fit together, before anything loads."""

from collections.abc import Collection, Sequence
from typing import Any

from cassis import TypeSystem

from cantemist_uima.core.annotator import Annotator, Trainable
from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.typesystem import CANDIDATE, MENTION, merged, own_typesystem
from cantemist_uima.fields import Field
from cantemist_uima.fields.base.declarations import declaration
from cantemist_uima.fields.base.schema import schema_with
from cantemist_uima.pipeline.layers import is_fusion, mention_makers
from cantemist_uima.pipeline.spec import PipelineSpec

Steps = Sequence[Annotator[Any]]


def short_name(type_name: str) -> str:
    return type_name.rpartition(".")[2]


def is_trained(step: Annotator[Any]) -> bool:
    return isinstance(step, Trainable) and step.needs_training


def finds_mentions(step: Annotator[Any]) -> bool:
    """A recogniser or a fusion."""
    return CANDIDATE in step.writes or is_fusion(step) or (MENTION in step.writes and MENTION not in step.reads)


def running_order(steps: Steps) -> list[Annotator[Any]]:
    """The steps as they run, so that those that code, judge or link mentions see every layer.

    A step that finds mentions moves ahead of them. If it needs their output it stays, and they run again after it.
    """
    order: list[Annotator[Any]] = []
    repeats: list[Annotator[Any]] = []
    for step in steps:
        readers = [index for index, other in enumerate(order) if MENTION in other.reads and not finds_mentions(other)]
        if not finds_mentions(step):
            if MENTION in step.reads:
                order, repeats = order + repeats, []
            order.append(step)
        elif readers and all(_is_independent(step, other) for other in order[readers[0] :]):
            order.insert(readers[0], step)
        else:
            repeats = list(dict.fromkeys(order[index] for index in readers))
            order.append(step)
    return order + repeats


def _is_independent(step: Annotator[Any], earlier: Annotator[Any]) -> bool:
    return set(step.reads).isdisjoint(earlier.writes)


def providers(steps: Steps, step: Annotator[Any], apart_from: Collection[str] = ()) -> list[Annotator[Any]]:
    """The earlier steps whose output `step` depends on, directly or not, in their order."""
    wanted, found = set(step.reads).difference(apart_from), []
    for earlier in reversed(steps[: steps.index(step)]):
        if not wanted.isdisjoint(earlier.writes):
            wanted.update(earlier.reads)
            found.append(earlier)
    return found[::-1]


def added_types(steps: Steps) -> TypeSystem | None:
    """The shared type system with the steps' own types, if any step has some."""
    declared = [types for step in steps if (types := step.typesystem()) is not None]
    return merged(own_typesystem(), *declared) if declared else None


def field_declarations(steps: Steps) -> list[str]:
    """Those of the columns that the steps add to the tumour record."""
    for step in steps:
        if not isinstance(step.fields, list | tuple) or not all(isinstance(field, Field) for field in step.fields):
            raise CantemistError(f"step '{step.name}': 'fields' is a list of Field. Put brackets around a single one.")
    declarations = list(dict.fromkeys(declaration(field) for step in steps for field in step.fields))
    if declarations:
        # It refuses a column that the record has already.
        schema_with(*declarations)
    return declarations


def assemble(spec: PipelineSpec) -> list[Annotator[Any]]:
    """An annotator for each enabled step, in the order of the YAML."""
    steps = [step.create() for step in spec.enabled_steps]
    disabled = [step.name for step in spec.steps if not step.enabled]
    if not steps:
        raise CantemistError(f"{spec.path}: every step is disabled.")
    try:
        field_declarations(steps)
        declared = [item.name for item in (added_types(steps) or own_typesystem()).get_types()]
    except CantemistError as error:
        raise CantemistError(f"{spec.path}: {error}") from error
    for step in steps:
        step.skip_disabled(disabled)
    makers, available = mention_makers(steps), set[str]()
    for step in running_order(steps):
        try:
            _check_types(step, declared, available)
            step.check({earlier.name: earlier for earlier in steps[: steps.index(step)]})
        except CantemistError as error:
            before = spec.steps[: [entry.name for entry in spec.steps].index(step.name)]
            hints = [f" The step '{entry.name}' is disabled." for entry in before if not entry.enabled]
            raise CantemistError(f"{spec.path}: step '{step.name}': {error}{''.join(hints)}") from error
        available.update(step.writes, [MENTION] if step in makers else [])
    return steps


def _check_types(step: Annotator[Any], declared: Collection[str], available: set[str]) -> None:
    if isinstance(step.reads, str) or isinstance(step.writes, str):
        raise CantemistError("'reads' and 'writes' are lists of types. Put brackets around a single one.")
    for name in (*step.reads, *step.writes):
        if name not in declared:
            alike = [full_name for full_name in declared if short_name(full_name) == short_name(name)]
            hint = f"Did you mean '{alike[0]}'?" if alike else suggest(name, declared)
            raise CantemistError(f"the type system has no type '{name}'. {hint}")
    if missing := [short_name(name) for name in step.reads if name not in available]:
        hint = " Put a tokenizer step first." if "Token" in missing else ""
        raise CantemistError(f"it reads {' and '.join(missing)}, which no earlier step writes.{hint}")
