"""The interface that every step of a pipeline implements."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeVar, get_args

from cassis import Cas, TypeSystem
from pydantic import BaseModel, BeforeValidator, ConfigDict

from cantemist_uima.core.mentions import gold_spans
from cantemist_uima.core.spans import Span

if TYPE_CHECKING:
    from cantemist_uima.fields import Field


class Params(BaseModel):
    """An annotator's parameters, as a pydantic model: subclass it and declare a field for each.

    YAML's `params` and `--set` fill the fields. A `Path` field starts from the YAML file's folder.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def _split_at_commas(value: object) -> object:
    return [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value


#: Marks a list parameter that may also be written "a, b".
COMMA_SEPARATED = BeforeValidator(_split_at_commas)
Names = Annotated[tuple[str, ...], COMMA_SEPARATED]
P = TypeVar("P", bound=Params)


class Annotator(ABC, Generic[P]):
    """A step of a pipeline: it reads some types from a CAS and adds others. Subclass it and write `process`.

    Args:
        name: The step's name in the pipeline, kept as `self.name`.
        params: An instance of `params_class`, kept as `self.params`.

    Construction does no I/O: that belongs in `load`.
    """

    #: `Annotator[MyParams]` sets it too.
    params_class: ClassVar[type[Params]] = Params
    #: Parameters that a trained model depends on: changing one means training again.
    fixed_by_training: ClassVar[Collection[str]] = ()
    #: Full names of the types that `process` needs, and of those that it adds.
    reads: Collection[str] = ()
    writes: Collection[str] = ()
    #: The columns that it adds to the tumour record.
    fields: Sequence["Field"] = ()
    #: For a fusion: the steps whose candidates it takes. None is every earlier one.
    sources: Sequence[str] | None = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for argument in (item for base in vars(cls).get("__orig_bases__", ()) for item in get_args(base)):
            if cls.params_class is Params and isinstance(argument, type) and issubclass(argument, Params):
                cls.params_class = argument

    def __init__(self, name: str, params: P) -> None:
        self.name = name
        self.params = params

    def typesystem(self) -> TypeSystem | None:
        """The step's own UIMA types, if it has any. Each CAS gets them, and so does the written type system."""
        return None

    def skip_disabled(self, names: Collection[str]) -> None:
        """Runs before `check` with the names of the disabled steps, for a step that can do without some of them."""

    def check(self, earlier: Mapping[str, "Annotator[Any]"]) -> None:
        """Raise `CantemistError` if this cannot follow the earlier steps. Nothing is loaded yet."""

    def may_use_gpu(self, folder: Path | None) -> bool:
        """Whether `--gpus` can serve it. `folder` is as for `load`. A plug-in is taken at the user's word."""
        return not type(self).__module__.startswith("cantemist_uima.")

    def load(self, folder: Path | None) -> None:
        """Runs once a process. `folder` is what `fit` wrote, or None if the step is not trained."""

    @abstractmethod
    def process(self, batch: Sequence[Cas]) -> None:
        """Annotate each CAS in place, replacing what this step wrote in an earlier run."""


@dataclass(frozen=True)
class Training:
    """What `fit` learns from. Earlier steps have annotated the documents.

    Attributes:
        documents: The CASes to learn from. `gold(cas)` gives the right spans of one.
        dev: CASes to score on, never to learn from. There may be none.
        checkpoints: A folder that outlasts an interruption. Another corpus or other settings get another folder.
        earlier: What `fit` wrote for the model of `train --from`, if the step `supports_warm_start`.
    """

    documents: Sequence[Cas]
    dev: Sequence[Cas]
    checkpoints: Path
    earlier: Path | None = None

    @staticmethod
    def gold(cas: Cas) -> list[Span]:
        """The annotated spans of a document, in text order."""
        return gold_spans(cas)

    def labels(self) -> list[str]:
        """Every label of the documents' gold spans, sorted."""
        return sorted({span.label for cas in self.documents for span in gold_spans(cas)})


class Trainable(Annotator[P]):
    """An annotator that learns: `fit` writes files, and `load` gets their folder."""

    #: False for a step whose parameters make training needless.
    needs_training: bool = True
    #: Whether `fit` can start from `Training.earlier`. Other steps start afresh.
    supports_warm_start: ClassVar[bool] = False
    #: The labels of the corpus that its model learnt from. A pipeline sets them before `load`.
    learnt_labels: Sequence[str] = ()
    #: The types among `reads` that `fit` does not look at. Training then saves the time to make them.
    ignored_in_training: Collection[str] = ()

    def can_start_from(self, folder: Path) -> bool:
        """For a step that `supports_warm_start`: whether these files of an earlier model hold what that needs."""
        return True

    def training_seconds(self) -> float | None:
        """Rough time to train on the CANTEMIST corpus with two CPU cores, if known."""
        return None

    @abstractmethod
    def fit(self, training: Training, folder: Path) -> None:
        """Write what `load` needs into the empty `folder`. No pickle."""

    def export(self, folder: Path, target: Path, words: Collection[str]) -> bool:
        """Write into the empty `target` a lighter form of `folder` that `load` also reads, if the step has one."""
        return False
