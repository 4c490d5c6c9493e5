"""What a step and its parameters mean, from their docstrings."""

import ast
import inspect
import json
from collections.abc import Iterator
from itertools import pairwise
from textwrap import dedent

from cantemist_uima.core.annotator import Params
from cantemist_uima.pipeline.steps import StepSpec


def explain(step: StepSpec) -> Iterator[str]:
    """The step's purpose, then each parameter with its value and meaning."""
    kind = step.annotator_class
    yield f"{step.name}: {' '.join((kind.__doc__ or '').split())}"
    meanings = _meanings(kind.params_class)
    for name, value in step.params.model_dump(mode="json").items():
        note = " (fixed by training)" * (name in kind.fixed_by_training)
        yield f"  {step.name}.{name} = {json.dumps(value, ensure_ascii=False)}{note}"
        if name in meanings:
            yield f"      {meanings[name]}"


def _meanings(params_class: type[Params]) -> dict[str, str]:
    """The string below each field in the source. pydantic can read them too, but would at every start-up."""
    meanings = {}
    for base in reversed(params_class.__mro__):
        for field, following in pairwise(_statements(base) if issubclass(base, Params) else ()):
            match field, following:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    meanings[name] = " ".join(text.split())
    return meanings


def _statements(params_class: type[Params]) -> list[ast.AST]:
    try:
        source = inspect.getsource(params_class)
    except (OSError, TypeError):
        # A plug-in may be installed without its source.
        return []
    return list(ast.iter_child_nodes(ast.parse(dedent(source)).body[0]))
