"""The interface that every step of a pipeline implements."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from cassis import Cas
from pydantic import BaseModel, BeforeValidator, ConfigDict

from cantemist_uima.core.mentions import gold_spans
from cantemist_uima.core.spans import Span


class Params(BaseModel):
    """An annotator's parameters. A field's docstring is its entry in the reference."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, allow_inf_nan=False)


def _split_at_commas(value: object) -> object:
    return [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value


#: Marks a list parameter that may also be written "a, b".
COMMA_SEPARATED = BeforeValidator(_split_at_commas)
Names = Annotated[tuple[str, ...], COMMA_SEPARATED]
P = TypeVar("P", bound=Params)


class Annotator(ABC, Generic[P]):
    """Reads some types from a CAS and adds others. Construction does no I/O."""

    params_class: ClassVar[type[Params]] = Params
    #: Parameters that a trained model depends on: changing one means training again.
    fixed_by_training: ClassVar[Collection[str]] = ()
    #: Full names of the types that `process` needs, and of those that it adds.
    reads: Collection[str] = ()
    writes: Collection[str] = ()

    def __init__(self, name: str, params: P) -> None:
        self.name = name
        self.params = params

    def check(self, earlier: Mapping[str, "Annotator[Any]"]) -> None:
        """Raise `CantemistError` if this cannot follow the earlier steps. Nothing is loaded yet."""

    def load(self, folder: Path | None) -> None:
        """Runs once a process. `folder` is what `fit` wrote, or None if the step is not trained."""

    @abstractmethod
    def process(self, batch: Sequence[Cas]) -> None:
        """Annotate each CAS in place, replacing what this step wrote in an earlier run."""


@dataclass(frozen=True)
class Training:
    """What `fit` learns from. Earlier steps have annotated the documents."""

    documents: Sequence[Cas]
    dev: Sequence[Cas]
    #: A folder that outlasts an interruption. Another corpus or other settings get another folder.
    checkpoints: Path
    #: What `fit` wrote for the model that training goes on from, if there is one and the step `can_go_on`.
    earlier: Path | None = None

    @staticmethod
    def gold(cas: Cas) -> list[Span]:
        return gold_spans(cas)

    def labels(self) -> list[str]:
        return sorted({span.label for cas in self.documents for span in gold_spans(cas)})


class Trainable(Annotator[P]):
    #: False for a step whose parameters make training needless.
    needs_training: bool = True
    #: Whether `fit` can start from `Training.earlier`. Other steps start afresh.
    can_go_on: ClassVar[bool] = False
    #: The types among `reads` that `fit` does not look at. Training then saves the time to make them.
    ignored_in_training: Collection[str] = ()

    def training_seconds(self) -> float | None:
        """Rough time to train on the CANTEMIST corpus with two CPU cores, if known."""
        return None

    @abstractmethod
    def fit(self, training: Training, folder: Path) -> None:
        """Write what `load` needs into the empty `folder`. No pickle."""

    def export(self, folder: Path, target: Path, words: Collection[str]) -> bool:
        """Write into the empty `target` a lighter form of `folder` that `load` also reads, if the step has one."""
        return False
