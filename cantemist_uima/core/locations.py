"""Where shipped files and fetched data lie."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries these folders inside the package; a checkout has them beside it.
_SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent

BUNDLED_MODELS = _PACKAGE / "models"
EXAMPLES = _SHIPPED / "docs" / "examples"
PIPELINES = _SHIPPED / "pipelines"
TYPESYSTEMS = _SHIPPED / "typesystem"


def data_folder() -> Path:
    return Path(os.environ.get("CANTEMIST_UIMA_DATA") or user_cache_path("cantemist-uima")).absolute()


def corpus_folder() -> Path:
    return data_folder() / "cantemist"


def code_list() -> Path:
    return data_folder() / "icdo" / "valid-codes.tsv"
