"""A trained pipeline on disk: a manifest, the resolved YAML and a folder for each trained step."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from pydantic import BaseModel

from cantemist_uima import __version__
from cantemist_uima.core.errors import CantemistError, NotTrainedError
from cantemist_uima.core.files import read_text, write_text
from cantemist_uima.core.limits import MEGABYTE
from cantemist_uima.core.progress import log
from cantemist_uima.pipeline import schema
from cantemist_uima.pipeline.schema import MANIFEST, RESOLVED_YAML
from cantemist_uima.pipeline.spec import PipelineSpec
from cantemist_uima.pipeline.steps import StepSpec

FORMAT_VERSION = 3
#: What `adapt` learnt. A person may edit it, so the manifest has no digest of it.
RULES = "adapted.txt"
_LARGE_MODEL_BYTES = 100 * MEGABYTE


class StoredStep(BaseModel):
    annotator: str
    #: The parameters that training fixed, such as the encoder and the seed.
    settings: dict[str, Any]
    #: Digest of everything that a trained step's files depend on; None for a step that is not trained.
    recipe: str | None = None
    training_seconds: float | None = None
    files: dict[str, str] = {}


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    package_version: str = __version__
    corpus_digest: str
    documents: int
    labels: list[str] = []
    #: There are none in a model that only adapts the bundled one.
    steps: dict[str, StoredStep]
    #: The checksum of each rule that `adapt` wrote, which tells a person's edits. None if it is not adapted.
    adapted: list[str] | None = None


def file_digest(path: Path) -> str:
    status = path.stat()
    return _digest(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=64)
def _digest(path: Path, version: tuple[int, ...]) -> str:
    """A run checks its model as it plans and again as it loads. An unchanged file is read once."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def folder_digests(folder: Path) -> dict[str, str]:
    return {p.relative_to(folder).as_posix(): file_digest(p) for p in sorted(folder.rglob("*")) if p.is_file()}


def is_model(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def has_large_model(folder: Path, steps: Collection[str]) -> bool:
    """An encoder of this size uses every core, or the GPU, by itself."""
    return any(file.stat().st_size > _LARGE_MODEL_BYTES for file in folder.glob("*/*") if file.parent.name in steps)


class Model(NamedTuple):
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path) -> "Model":
        path = folder / MANIFEST
        try:
            content = json.loads(read_text(path))
        except ValueError as error:
            raise CantemistError(f"{path}: not valid JSON: {error}.") from error
        version = content.get("format_version") if isinstance(content, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise CantemistError(f"{folder}: model format {version} needs a newer cantemist-uima.")
        return cls(folder, schema.validated(Manifest, content, str(path)))

    def has_trained(self, step: StepSpec) -> bool:
        stored = self.manifest.steps.get(step.name)
        return bool(stored and stored.recipe and stored.annotator == step.annotator)

    def step_folder(self, step: StepSpec) -> Path:
        """The step's files, once they are known to be those that training wrote."""
        if not self.has_trained(step):
            raise NotTrainedError(f"The model in {self.folder} has no trained {step.annotator} step '{step.name}'.")
        folder = self.folder / step.name
        for name, digest in self.manifest.steps[step.name].files.items():
            if not (folder / name).is_file() or file_digest(folder / name) != digest:
                raise CantemistError(f"{folder / name}: missing or changed since training. Copy or train it again.")
        return folder

    def adopted(self, spec: PipelineSpec) -> PipelineSpec:
        """The pipeline with the settings that this model was trained with."""
        return spec._replace(steps=tuple(self._adopted(step) for step in spec.steps))

    def _adopted(self, step: StepSpec) -> StepSpec:
        stored = self.manifest.steps.get(step.name)
        if stored is None or stored.annotator != step.annotator or not step.enabled:
            return step
        asked = step.trained_settings()
        differing = {name: value for name, value in stored.settings.items() if asked.get(name, value) != value}
        if not differing:
            return step
        described = {n: f"{step.name}.{n}={value} (not {asked[n]})" for n, value in differing.items()}
        if conflicts := [described[name] for name in differing if name in step.overridden]:
            raise NotTrainedError(f"The model in {self.folder} was trained with {', '.join(conflicts)}.")
        log.warning("The model in %s was trained with, and keeps, %s", self.folder, ", ".join(described.values()))
        return replace(step, params=type(step.params).model_validate(step.params.model_dump() | differing))


def find_model(spec: PipelineSpec, folder: Path | None = None) -> Model:
    """The model that was asked for; or else the pipeline's own, that of a pipeline it extends, or the bundled one."""
    found = _own_model(spec, folder)
    if found and found.manifest.steps:
        return found
    if (found or not folder) and spec.bundled and is_model(spec.bundled):
        return Model.open(spec.bundled)
    if found:
        raise CantemistError(f"{found.folder} only adapts a bundled model, and {spec.path} has none.")
    raise NotTrainedError(f"{spec.path} is not trained: there is no model in {folder or spec.model}.")


def find_adapted(spec: PipelineSpec, folder: Path | None = None) -> Path | None:
    """The folder of that model, if it has been adapted."""
    found = _own_model(spec, folder)
    return found.folder if found and found.manifest.adapted is not None else None


def _own_model(spec: PipelineSpec, folder: Path | None) -> Model | None:
    return next(map(Model.open, filter(is_model, [folder] if folder else [spec.model, *spec.inherited_models])), None)


def check_unused(folder: Path, remedy: str) -> None:
    """A model may have taken hours and a corpus that is gone, so only the user's word replaces it."""
    check_replaceable(folder)
    if is_model(folder):
        raise CantemistError(f"{folder} already holds a model, which would be lost. {remedy}")


def check_replaceable(folder: Path) -> None:
    """Training replaces the whole folder, so it may hold nothing but an earlier model."""
    if not folder.exists():
        return
    if is_model(folder) and (folder / RULES).exists():
        raise CantemistError(f"{folder} holds what `adapt` learnt, which would be lost. Choose another folder.")
    expected = {MANIFEST, RESOLVED_YAML, *Model.open(folder).manifest.steps} if is_model(folder) else set()
    if not folder.is_dir() or any(entry.name not in expected for entry in folder.iterdir()):
        raise CantemistError(f"{folder} holds files that are not a model's. Choose another folder with --model.")


def publish(draft: Path, folder: Path, spec: PipelineSpec, manifest: Manifest) -> Model:
    """Complete the draft and rename it to `folder`."""
    steps = [
        {"name": step.name, "annotator": step.annotator}
        | ({} if step.enabled else {"enabled": False})
        | {"params": step.params.model_dump(mode="json")}
        for step in spec.steps
    ]
    resolved = {
        "format_version": schema.FORMAT_VERSION,
        "description": spec.description,
        "model": ".",
        **({"bundled": spec.bundled.name} if spec.bundled and not manifest.steps else {}),
        "steps": steps,
    }
    write_text(draft / RESOLVED_YAML, yaml.safe_dump(resolved, sort_keys=False, allow_unicode=True))
    write_text(draft / MANIFEST, manifest.model_dump_json(indent=2) + "\n")
    check_replaceable(folder)
    previous = draft.with_name("previous")
    shutil.rmtree(previous, ignore_errors=True)
    if folder.exists():
        folder.rename(previous)
    draft.rename(folder)
    return Model(folder, manifest)


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """A draft on the same disk as `folder`, which goes if it is not published."""
    check_replaceable(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}", dir=folder.parent) as scratch:
        yield Path(scratch) / "draft"


def combined(models: Sequence[Model], spec: PipelineSpec, folder: Path) -> Model:
    """Each trained step from the last model that has it. The first model's corpus is the one recorded."""
    steps = {}
    with drafting(folder) as draft:
        for step in spec.steps:
            steps[step.name] = StoredStep(annotator=step.annotator, settings=step.trained_settings())
            for model in reversed(models):
                if (stored := model.manifest.steps.get(step.name)) and stored.recipe:
                    shutil.copytree(model.step_folder(step), draft / step.name)
                    steps[step.name] = stored
                    break
        current = {"steps": steps, "format_version": FORMAT_VERSION}
        return publish(draft, folder, spec, models[0].manifest.model_copy(update=current))
