"""Find tumours in Spanish and English clinical text with UIMA-style pipelines.

`Pipeline.load("default")` gives a pipeline, and `mentions` lists what it found. `Annotator`, `Params`, `Span` and
`replace_candidates` are for writing a step of your own, and `Trainable` and `Training` for one that learns.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cantemist_uima.core.annotator import Annotator, Params, Trainable, Training
    from cantemist_uima.core.cas import replace_candidates
    from cantemist_uima.core.errors import CantemistError
    from cantemist_uima.core.mentions import mentions
    from cantemist_uima.core.spans import Span
    from cantemist_uima.pipeline.runtime import Pipeline

__version__ = "0.1.0"
__all__ = [
    "Annotator",
    "CantemistError",
    "Params",
    "Pipeline",
    "Span",
    "Trainable",
    "Training",
    "mentions",
    "replace_candidates",
]

_HOMES = {
    "Annotator": "core.annotator",
    "CantemistError": "core.errors",
    "Params": "core.annotator",
    "Pipeline": "pipeline.runtime",
    "Span": "core.spans",
    "Trainable": "core.annotator",
    "Training": "core.annotator",
    "mentions": "core.mentions",
    "replace_candidates": "core.cas",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` and `--version` answer at once.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
