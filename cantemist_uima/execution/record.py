"""What a run was: its pipeline, models, options and versions."""

import hashlib
import json
import platform
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from cantemist_uima import __version__
from cantemist_uima.core.locations import BUNDLED_MODELS
from cantemist_uima.execution.destination import RECORD_FILE, Destination
from cantemist_uima.execution.worker import Job
from cantemist_uima.formats.options import ReadOptions, WriteOptions
from cantemist_uima.pipeline.store import Model

FORMAT_VERSION = 2
#: The key that says whether the output holds the results of a run with --reviewed.
CORRECTED = "corrected"
_PACKAGES = ("dkpro-cassis", "numpy", "onnxruntime", "torch", "transformers", "ray")


def identity(job: Job) -> dict[str, Any]:
    """All that decides a document's result, besides the document. A resumed run must agree on it."""
    steps = [step for step in (job.spec.steps if job.spec else ()) if step.name in job.only]
    folders = {step.name: BUNDLED_MODELS / model for step in steps if (model := step.stand_in or job.model)}
    stored = {folder: Model.open(folder).manifest.steps for folder in set(folders.values())}
    files = {name: stored[folder][name].files for name, folder in folders.items() if name in stored[folder]}
    return {
        "pipeline": [step.identity() for step in steps],
        "models": {name: digests for name, digests in files.items() if digests},
        "input options": asdict(job.read)
        | {"typesystems": [hashlib.sha256(t).hexdigest() for t in job.read.typesystems]},
        "output options": asdict(job.write),
        "version": __version__,
    }


def encoders(job: Job) -> dict[str, dict[str, str | None]]:
    """For each step that has one, the encoder that ran, and the one that it stood in for."""
    steps = [step for step in (job.spec.steps if job.spec else ()) if step.name in job.only and step.encoder]
    return {step.name: {"encoder": step.encoder, "stand_in_for": step.stand_in_for} for step in steps}


def differences(earlier: dict[str, Any], current: dict[str, Any]) -> list[str]:
    """The parts in which two identities differ. An option that the earlier run did not know had its default."""
    defaults = {"input options": asdict(ReadOptions()), "output options": asdict(WriteOptions())}
    earlier = earlier | {"input options": _upgraded(earlier["input options"], current["input options"])}
    earlier = earlier | {part: options | earlier[part] for part, options in defaults.items()}
    earlier, current = json.loads(json.dumps([earlier, current]))
    for one in (earlier, current):
        one["output options"].pop("standards", None)
    return [part for part, value in earlier.items() if current.get(part) != value]


def _upgraded(options: dict[str, Any], current: dict[str, Any]) -> dict[str, Any]:
    """Releases that took one column of texts also read UTF-8 by default, which today's default reads alike."""
    if "text_column" not in options:
        return options
    upgraded = {name: value for name, value in options.items() if name != "text_column"}
    upgraded["text_columns"] = list(filter(None, [options["text_column"]]))
    return upgraded | ({"encoding": None} if options["encoding"] == "utf-8" and not current["encoding"] else {})


def holds_corrections(destination: Destination) -> bool:
    """A record from before that key was kept tells by its options."""
    try:
        earlier = json.loads((destination.records / RECORD_FILE).read_bytes())
        return destination.path.exists() and bool(earlier.get(CORRECTED, earlier["input options"].get("reviewed")))
    except (OSError, ValueError, LookupError, AttributeError):
        return False


@cache
def versions() -> dict[str, str]:
    found = {"cantemist-uima": __version__, "python": platform.python_version()}
    for package in _PACKAGES:
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    return found
