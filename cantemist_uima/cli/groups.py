"""Options that are declared once, as the fields of a dataclass, and taken by several commands."""

import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
from typing import Any


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer each field of a dataclass parameter as an option, and give the command the filled dataclass."""
    signature = inspect.signature(command)
    groups: dict[str, Any] = {name: p.annotation for name, p in signature.parameters.items() if _is_group(p)}
    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for own in signature.parameters.values()
        for parameter in (inspect.signature(own.annotation).parameters.values() if _is_group(own) else [own])
    ]

    @wraps(command)
    def grouped(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in fields(group)})
        command(**values)

    grouped.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    grouped.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return grouped


def _is_group(parameter: inspect.Parameter) -> bool:
    return is_dataclass(parameter.annotation)
