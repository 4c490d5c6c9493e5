"""The output format that a command asks for, by `--to` or by the output's suffix."""

from pathlib import Path

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.progress import log

#: .tsv is missing, since few who type it expect the coding file.
_IMPLIED = {".csv": "csv", ".xlsx": "xlsx", ".parquet": "parquet", ".jsonl": "jsonl"}
TABLE_SUFFIXES = {name: suffix for suffix, name in _IMPLIED.items()} | {"coding": ".tsv", "canreg5": ".txt"}
_FOLDER_FORMATS = {
    ".xmi": "xmi",
    ".json": "json-cas",
    ".ann": "brat",
    ".conll": "conll",
    ".txt": "text",
    ".html": "html",
}
_TABLES = f"For one table, end the name with one of: {' '.join(_IMPLIED)}"


def format_of(out: Path, to: str | None, default: str | None = None) -> str:
    # In out.2024 or out.v2 the ending is part of a folder's name.
    suffix = out.suffix.lower() if out.suffix[1:].isalpha() and not out.is_dir() else ""
    if to:
        _warn_of_mismatch(out, suffix, to.lower())
        return to.lower()
    if implied := _IMPLIED.get(out.suffix.lower()):
        return implied
    if suffix == ".tsv":
        raise CantemistError(
            f"-o {out}: the ending .tsv is ambiguous. For CANTEMIST's coding file, which has a document and a code "
            f"on each line and no header, add --to coding. {_TABLES}"
        )
    if suffix:
        raise CantemistError(
            f"-o {out}: the ending {suffix} names no table format. "
            f"Add --to {_FOLDER_FORMATS.get(suffix, 'xmi')}, which writes a folder of that name. {_TABLES}"
        )
    if not default:
        raise CantemistError(f"-o {out}: name the format with --to, such as --to brat. {_TABLES}")
    return default


def _warn_of_mismatch(out: Path, suffix: str, to: str) -> None:
    if to == "canreg5" and suffix in (".csv", ".tsv"):
        return
    if to not in TABLE_SUFFIXES:
        if suffix in (*TABLE_SUFFIXES.values(), *_FOLDER_FORMATS):
            log.warning("-o %s: --to %s writes a folder of this name, with files for each document", out, to)
    elif suffix in (*_IMPLIED, ".tsv") and suffix != TABLE_SUFFIXES[to]:
        log.warning("-o %s: --to %s writes another format than %s suggests", out, to, suffix)
