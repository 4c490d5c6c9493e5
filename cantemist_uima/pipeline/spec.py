"""A pipeline's YAML with its settings applied, its paths resolved and its parameters validated."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cantemist_uima.core.annotator import Annotator, Params
from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.locations import BUNDLED_MODELS, EXAMPLES, PIPELINES, data_folder
from cantemist_uima.pipeline.registry import annotator_class
from cantemist_uima.pipeline.schema import StepEntry, parse_yaml, read_pipeline_file, validated

_PLACEHOLDER = re.compile(r"\$\{([^}]*)\}")
#: The model of `default` holds every step of `fast`.
_SHARED_BUNDLES = {"fast": "default"}


@dataclass(frozen=True)
class StepSpec:
    name: str
    annotator: str
    params: Params
    #: The parameters that the user set for this run.
    overridden: frozenset[str] = frozenset()

    def create(self) -> Annotator[Any]:
        return annotator_class(self.annotator)(self.name, self.params)

    def trained_settings(self) -> dict[str, Any]:
        return self.params.model_dump(mode="json", include=set(annotator_class(self.annotator).fixed_by_training))


@dataclass(frozen=True)
class PipelineSpec:
    path: Path
    description: str
    steps: tuple[StepSpec, ...]
    input: list[Path]
    output: Path | None
    corpus: list[Path]
    dev: list[Path]
    model: Path
    bundled: Path | None
    reuse: Path | None
    retrain: tuple[str, ...] = ()

    def for_retraining(self) -> "PipelineSpec":
        """The steps that the server trains a copy of."""
        return replace(self, steps=tuple(step for step in self.steps if step.name in self.retrain or not self.retrain))


def find_pipeline(pipeline: str | Path) -> Path:
    path = Path(pipeline)
    if path.is_file():
        return path
    shipped = {file.stem: file for file in PIPELINES.glob("*.yaml")}
    if path.stem in shipped and path.parent in (Path(), Path("pipelines")):
        return shipped[path.stem]
    raise CantemistError(f"{pipeline}: no such file or shipped pipeline. {suggest(path.stem, shipped)}")


def parse_settings(assignments: Iterable[str]) -> dict[str, Any]:
    """`STEP.PARAM=VALUE` strings. A value stays text, for its parameter to convert, unless it is a list or null."""
    settings = {}
    for assignment in assignments:
        key, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise CantemistError(f"--set {assignment}: write it as STEP.PARAM=VALUE.")
        is_yaml = value.startswith("[") or value == "null"
        settings[key] = parse_yaml(value, f"--set {key}") if is_yaml else value
    return settings


def read_spec(pipeline: str | Path, settings: Mapping[str, Any] | None = None) -> PipelineSpec:
    path = find_pipeline(pipeline)
    file = read_pipeline_file(path)
    here = path.absolute().parent
    places = {"cwd": Path.cwd(), "data": data_folder(), "examples": EXAMPLES, "here": here}

    def located(value: str) -> Path:
        return here / Path(_filled(value, places, str(path))).expanduser()

    steps = _steps(path, file.steps, settings or {}, places)
    names = [step.name for step in steps]
    if unknown := [name for name in file.retrain if name not in names]:
        raise CantemistError(f"{path}: 'retrain': there is no step '{unknown[0]}'. {suggest(unknown[0], names)}")
    return PipelineSpec(
        path=path,
        description=file.description,
        steps=steps,
        input=[located(value) for value in file.input],
        output=located(file.output) if file.output else None,
        corpus=[located(value) for value in file.corpus],
        dev=[located(value) for value in file.dev],
        model=located(file.model) if file.model else Path.cwd() / "models" / path.stem,
        bundled=BUNDLED_MODELS / _SHARED_BUNDLES.get(file.bundled, file.bundled) if file.bundled else None,
        reuse=located(file.reuse) if file.reuse else None,
        retrain=tuple(file.retrain),
    )


def _filled(value: str, known: Mapping[str, object], where: str) -> str:
    def fill(match: re.Match[str]) -> str:
        if match[1] not in known:
            raise CantemistError(f"{where}: unknown placeholder '{match[0]}'. {suggest(match[1], known)}")
        return str(known[match[1]])

    return _PLACEHOLDER.sub(fill, value)


def _steps(
    path: Path, listed: list[Any], settings: Mapping[str, Any], places: Mapping[str, Path]
) -> tuple[StepSpec, ...]:
    entries: dict[str, StepEntry] = {}
    for number, item in enumerate(listed, 1):
        content = {"annotator": item} if isinstance(item, str) else item
        called = (content.get("name") or content.get("annotator")) if isinstance(content, dict) else None
        entry = validated(StepEntry, content, f"{path}: step {repr(called) if isinstance(called, str) else number}")
        name = entry.name or entry.annotator
        if name in entries:
            raise CantemistError(f"{path}: two steps are called '{name}'. Give one another name.")
        entries[name] = entry

    overrides: dict[str, dict[str, Any]] = {name: {} for name in entries}
    for key, value in settings.items():
        step, _, param = key.partition(".")
        if not param:
            raise CantemistError(f"--set {key}: write it as STEP.PARAM=VALUE. The steps are: {', '.join(entries)}.")
        if step not in entries:
            raise CantemistError(f"--set {key}: {path} has no step '{step}'. {suggest(step, entries)}")
        overrides[step][param] = value

    written = {name: (entry.params or {}) | overrides[name] for name, entry in entries.items()}
    known = {f"{name}.{param}": value for name in entries for param, value in written[name].items()}
    steps = []
    for name, entry in entries.items():
        where = f"{path}{' with --set' if overrides[name] else ''}: step '{name}'"
        try:
            params_class = annotator_class(entry.annotator).params_class
        except CantemistError as error:
            raise CantemistError(f"{where}: {error}") from error
        values = dict(written[name])
        for param, value in values.items():
            if isinstance(value, str) and param not in overrides[name]:
                # Twice, since another step's parameter may itself start from a place.
                values[param] = _filled(_filled(value, known | dict(places), where), places, where)
        params = validated(params_class, values, where, "parameter")
        paths = {
            param: places["cwd" if param in overrides[name] else "here"] / value.expanduser()
            for param, value in params
            if isinstance(value, Path)
        }
        steps.append(StepSpec(name, entry.annotator, params.model_copy(update=paths), frozenset(overrides[name])))
    return tuple(steps)
