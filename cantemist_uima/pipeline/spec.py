"""A pipeline's YAML with what it extends, its settings applied and its paths resolved."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.locations import BUNDLED_MODELS, PIPELINES
from cantemist_uima.pipeline.schema import PipelineFile, StandIn, parse_yaml, read_pipeline_file
from cantemist_uima.pipeline.steps import StepSpec, located, resolve_steps

#: The model of `default` holds every step of `fast`.
_SHARED_BUNDLES = {"fast": "default"}


class PipelineSpec(NamedTuple):
    path: Path
    description: str
    #: The disabled ones too.
    steps: tuple[StepSpec, ...]
    input: list[Path]
    output: Path | None
    corpus: list[Path]
    dev: list[Path]
    model: Path
    bundled: Path | None
    reuse: Path | None
    #: The model folders of the pipelines that it extends, the nearest first.
    inherited_models: tuple[Path, ...] = ()
    stand_in: StandIn | None = None
    #: These describe `input`, and no other table.
    patient_column: str | None = None
    date_column: str | None = None

    @property
    def enabled_steps(self) -> list[StepSpec]:
        return [step for step in self.steps if step.enabled]

    def enabling(self, names: Collection[str]) -> "PipelineSpec":
        steps = tuple(replace(step, enabled=True) if step.name in names else step for step in self.steps)
        return self._replace(steps=steps)


def find_pipeline(pipeline: str | Path, folder: Path = Path()) -> Path:
    path = Path(pipeline)
    if (folder / path).is_file():
        return folder / path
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
    files = _with_ancestors(path)
    steps = resolve_steps(files[::-1], settings or {})

    def nearest(key: str) -> tuple[Path, Any]:
        given = ((origin, getattr(file, key)) for origin, file in files if key in file.model_fields_set)
        return next(given, (path, getattr(files[0][1], key)))

    def paths(key: str) -> list[Path]:
        origin, value = nearest(key)
        return [located(item, origin) for item in ([value] if isinstance(value, str) else value or ())]

    def column(key: str) -> str | None:
        """A file that has its own input does not inherit the columns of another's."""
        return next((getattr(file, key) for _, file in files if {key, "input"} & file.model_fields_set), None)

    names = [step.name for step in steps]
    stand_in = nearest("stand_in")[1]
    if unknown := [name for name in (stand_in.models if stand_in else ()) if name not in names]:
        raise CantemistError(f"{path}: 'stand_in': there is no step '{unknown[0]}'. {suggest(unknown[0], names)}")
    models = [located(f.model, origin) if f.model else Path.cwd() / "models" / origin.stem for origin, f in files]
    bundled = nearest("bundled")[1]
    return PipelineSpec(
        path=path,
        description=nearest("description")[1],
        steps=steps,
        input=paths("input"),
        output=next(iter(paths("output")), None),
        corpus=paths("corpus"),
        dev=paths("dev"),
        model=models[0],
        bundled=BUNDLED_MODELS / _SHARED_BUNDLES.get(bundled, bundled) if bundled else None,
        reuse=next(iter(paths("reuse") if files[0][1].reuse else models[1:]), None),
        inherited_models=tuple(models[1:]),
        stand_in=stand_in,
        patient_column=column("patient_column"),
        date_column=column("date_column"),
    )


def _with_ancestors(path: Path) -> list[tuple[Path, PipelineFile]]:
    """The file, then the one that it extends, and so on."""
    files = [(path, read_pipeline_file(path))]
    while extends := files[-1][1].extends:
        child = files[-1][0]
        try:
            parent = find_pipeline(Path(extends).expanduser(), child.parent)
        except CantemistError as error:
            raise CantemistError(f"{child}: 'extends': {error}") from error
        if any(parent.samefile(earlier) for earlier, _ in files):
            raise CantemistError(f"{child}: 'extends': {parent} would extend itself.")
        files.append((parent, read_pipeline_file(parent)))
    return files
