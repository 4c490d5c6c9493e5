"""What a pipeline's YAML may hold, and plain words for what it may not."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.files import read_text

FORMAT_VERSION = 1
#: The two files at the top of a model's folder.
MANIFEST, RESOLVED_YAML = "manifest.json", "pipeline.yaml"
M = TypeVar("M", bound=BaseModel)


class StepEntry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    #: Only a step that changes an inherited one may leave it out.
    annotator: str | None = None
    name: str | None = Field(None, pattern=r"^[\w-]+$")
    params: dict[str, Any] | None = None
    enabled: bool | None = None


class StandIn(BaseModel):
    """What runs while the pipeline has no model."""

    model_config = ConfigDict(extra="forbid")

    #: What the warning says that this is not, such as BETO.
    instead_of: str
    #: The bundled model for each trained step.
    models: dict[str, str]


class PipelineFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format_version: int = FORMAT_VERSION
    description: str = ""
    input: list[str] = []
    output: str | None = None
    corpus: list[str] = []
    dev: list[str] = []
    model: str | None = None
    bundled: str | None = None
    reuse: str | None = None
    #: Nothing acts on it. Stored YAML files may have it.
    retrain: list[str] = []
    steps: list[Any] = []
    extends: str | None = None
    stand_in: StandIn | None = None
    patient_column: str | None = None
    date_column: str | None = None

    @field_validator("input", "corpus", "dev", "retrain", "steps", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value or []


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        # PyYAML would silently keep only the last of two equal keys.
        seen = set()
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def parse_yaml(text: str, where: object) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise CantemistError(f"{where}{line}: not valid YAML: {error.problem}.") from error
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, RecursionError) as error:
        raise CantemistError(f"{where}: not valid YAML: {str(error).splitlines()[0]}.") from error


def read_pipeline_file(path: Path) -> PipelineFile:
    content = parse_yaml(read_text(path), path)
    version = content.get("format_version") if isinstance(content, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise CantemistError(f"{path}: format_version {version} needs a newer cantemist-uima.")
    file = validated(PipelineFile, content, str(path))
    if not file.steps and not file.extends:
        raise CantemistError(f"{path}: the key 'steps' is missing or empty.")
    return file


def validated(model: type[M], content: object, where: str, noun: str = "key") -> M:
    if not isinstance(content, Mapping):
        raise CantemistError(f"{where}: expected 'key: value' lines, with keys from: {', '.join(model.model_fields)}.")
    try:
        return model.model_validate(content)
    except ValidationError as error:
        # A misspelt key also shows as a missing one; the misspelling is the cause.
        problem = min(error.errors(), key=lambda item: item["type"] != "extra_forbidden")
        is_nested = problem["type"] in ("extra_forbidden", "missing")
        key = ".".join(map(str, problem["loc"][: None if is_nested else 1]))
        if problem["type"] == "extra_forbidden":
            cause = f"unknown {noun} '{key}'. {suggest(key, model.model_fields)}"
        elif problem["type"] == "missing":
            cause = f"the {noun} '{key}' is missing."
        elif problem["type"] == "literal_error" and isinstance(problem["input"], str):
            choices = problem["ctx"]["expected"].split("'")[1::2]
            cause = f"{noun} '{key}' cannot be '{problem['input']}'. {suggest(problem['input'], choices)}"
        else:
            cause = f"{noun} '{key}': {problem['msg']}."
        raise CantemistError(f"{where}: {cause}") from None
