"""Annotators by name: the built-in ones, those of installed packages, and classes in a module or a file."""

import hashlib
import sys
import traceback
from functools import cache
from importlib.metadata import entry_points
from importlib.util import decode_source
from inspect import isabstract
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, NamedTuple

from cantemist_uima.core.annotator import Annotator
from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.pipeline.built_in import BUILT_IN

ENTRY_POINT_GROUP = "cantemist_uima.annotators"
#: The steps that an adapted model adds.
LOCAL_TERMS, LOCAL_CODES = "local_terms", "local_codes"
_ADAPTED = {
    LOCAL_TERMS: "cantemist_uima.annotators.adapted.annotator:LocalTerms",
    LOCAL_CODES: "cantemist_uima.annotators.adapted.annotator:LocalCodes",
}


class PluginFile(NamedTuple):
    """A plug-in's source. It travels to workers, so they run the code that the run recorded, on any machine."""

    path: Path
    source: bytes

    @classmethod
    def read(cls, path: Path) -> "PluginFile":
        if not path.is_file():
            raise CantemistError(f"there is no file {path}.")
        return cls(path, path.read_bytes())


def names_code(annotator: str) -> bool:
    """Whether it is `module:Class` or `file.py:Class`, and not the name of something installed."""
    return ":" in annotator


def plugin_file(annotator: str, folder: Path) -> PluginFile | None:
    if annotator.endswith(".py"):
        raise CantemistError(f"name the class too, as '{annotator}:ClassName'.")
    file = annotator.rpartition(":")[0]
    return PluginFile.read(folder / Path(file).expanduser()) if file.endswith(".py") else None


def annotator_class(name: str, file: PluginFile | None = None) -> type[Annotator[Any]]:
    found = _from_file(file, name.rpartition(":")[2]) if file else _imported(name)
    if not _is_annotator(found):
        raise CantemistError(f"the annotator '{name}' is not a subclass of Annotator.")
    if isabstract(found):
        raise CantemistError(f"the annotator '{name}' lacks the method '{min(found.__abstractmethods__)}'.")
    return found  # type: ignore[no-any-return]


def code_digest(name: str, file: PluginFile | None) -> str | None:
    """Of the file that defines a plug-in. The package's version stands for the built-in annotators."""
    if name in BUILT_IN | _ADAPTED:
        return None
    if file:
        return hashlib.sha256(file.source).hexdigest()
    path = Path(getattr(sys.modules[annotator_class(name).__module__], "__file__", None) or "")
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None


def _is_annotator(found: object) -> bool:
    return isinstance(found, type) and issubclass(found, Annotator)


def _imported(name: str) -> Any:
    target = name if names_code(name) else (BUILT_IN | _ADAPTED).get(name)
    if target is None:
        installed = {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)}
        if name not in installed:
            raise CantemistError(f"there is no annotator '{name}'. {suggest(name, installed | BUILT_IN)}")
        target = installed[name]
    try:
        return resolve_name(target)
    except (ImportError, AttributeError, ValueError) as error:
        hint = " For a file beside the YAML, write file.py:Class." if names_code(name) else ""
        raise CantemistError(f"the annotator '{name}' could not be imported: {error}.{hint}") from error


def _from_file(file: PluginFile, name: str) -> Any:
    module = _module(file)
    if not hasattr(module, name):
        defined = [key for key, item in vars(module).items() if _is_annotator(item) and not isabstract(item)]
        raise CantemistError(f"{file.path} has no class '{name}'. {suggest(name, defined)}")
    return getattr(module, name)


@cache
def _module(file: PluginFile) -> ModuleType:
    # Named by its contents, so that it hides no installed module and an edited file is loaded afresh.
    module = ModuleType(f"cantemist_plugin_{hashlib.sha256(bytes(file.path) + file.source).hexdigest()[:16]}")
    module.__file__ = str(file.path)
    sys.modules[module.__name__] = module
    try:
        exec(compile(decode_source(file.source), file.path, "exec"), vars(module))
    except Exception as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file.path)]
        where = f"{file.path}, line {frames[-1].lineno}" if frames else file.path
        raise CantemistError(f"{where}: {type(error).__name__}: {error}") from error
    return module
