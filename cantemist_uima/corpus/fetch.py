"""Putting the corpus and the code list into the cache, from the web or from local copies."""

import logging
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cantemist_uima.core.errors import CantemistError, DocumentError
from cantemist_uima.core.files import replacing
from cantemist_uima.core.limits import ARCHIVE_BYTES, FILE_BYTES, MEGABYTE, check_size
from cantemist_uima.core.locations import code_list, corpus_folder, data_folder
from cantemist_uima.core.progress import log, progress
from cantemist_uima.formats.inputs.zips import member_file, open_zip
from cantemist_uima.lang.terms import read_terms

CORPUS_URL = "https://zenodo.org/record/3978041/files/cantemist.zip"
CODE_LIST_URL = "https://raw.githubusercontent.com/TeMU-BSC/cantemist-evaluation-library/master/valid-codes.tsv"
_LABELLED_SPLITS = ("train-set", "dev-set1", "dev-set2")
_SPLITS = (*_LABELLED_SPLITS, "test-set", "background-set")
#: The code list has none, since its address follows a branch.
KNOWN_HASHES = {CORPUS_URL: "md5:a219fcca9078f19490471c920a3b5816"}
_TIMEOUT_SECONDS, _CHUNK_BYTES = 60, MEGABYTE


@contextmanager
def _local_copy(source: str, option: str) -> Iterator[tuple[Path, Path]]:
    """The source as a local path, and a scratch folder on the cache's disk."""
    data_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".fetch", dir=data_folder()) as name:
        scratch, path = Path(name), Path(source).expanduser()
        if source.startswith(("http://", "https://")):
            path = scratch / "download"
            _download(source, path, option)
        elif not path.exists():
            raise CantemistError(f"{source}: no such file or folder.")
        try:
            yield path, scratch
        except DocumentError as error:
            raise CantemistError(f"{source}: {error}") from None


@dataclass
class _Meter:
    """What pooch takes for a progress bar. It also ends a download that passes the limit for zips."""

    url: str
    advance: Callable[[int], None]
    total: int = 0
    received: int = 0

    def update(self, size: int) -> None:
        self.received += size
        check_size(max(self.total, self.received), ARCHIVE_BYTES, self.url)
        self.advance(size // _CHUNK_BYTES)

    def reset(self) -> None:
        """pooch calls this when the download is whole, and then counts all its bytes again."""
        self.received, self.advance = 0, lambda amount: None

    def close(self) -> None:
        pass


def _download(url: str, path: Path, option: str) -> None:
    import pooch

    log.info("Downloading %s", url)
    pooch.get_logger().setLevel(logging.WARNING)
    local_copy = f"give a local copy: cantemist-uima data fetch {option} PATH"
    try:
        with progress("Megabytes", None) as advance:
            downloader = pooch.HTTPDownloader(_Meter(url, advance), _CHUNK_BYTES, timeout=_TIMEOUT_SECONDS)
            pooch.retrieve(url, KNOWN_HASHES.get(url), path.name, path.parent, downloader=downloader)
    except OSError as error:
        reply = getattr(error, "response", None)
        cause = f"status {reply.status_code}" if reply is not None else error.strerror or type(error).__name__
        raise CantemistError(f"Could not download {url}: {cause}. Offline, {local_copy}") from None
    except ValueError:
        raise CantemistError(
            f"{url}: the download does not have the expected hash, {KNOWN_HASHES.get(url)}, and was deleted. "
            f"Try again or, if you trust the file, {local_copy}"
        ) from None


def fetch_corpus(source: str = CORPUS_URL) -> Path:
    """`source` is an address, a zip or a folder, with the splits at any depth."""
    with _local_copy(source, "--corpus") as (path, scratch):
        draft = scratch / "corpus"
        if path.is_dir():
            _copy_splits({f.relative_to(path).as_posix(): f.read_bytes for f in path.rglob("*") if f.is_file()}, draft)
        else:
            with open_zip(path) as archive:
                names = [name for name in archive.namelist() if not name.endswith("/")]
                _copy_splits(
                    {name: partial(member_file(archive, "", "", name).read, FILE_BYTES) for name in names}, draft
                )
        if missing := [split for split in _LABELLED_SPLITS if not any((draft / split).rglob("*.ann"))]:
            raise DocumentError(f"not the CANTEMIST corpus: it has no annotated {', '.join(missing)}.")
        if corpus_folder().exists():
            corpus_folder().rename(scratch / "previous")
        draft.rename(corpus_folder())
    return corpus_folder()


def _copy_splits(files: Mapping[str, Callable[[], bytes]], draft: Path) -> None:
    for name, read in files.items():
        parts = name.replace("\\", "/").split("/")
        split = next((index for index, part in enumerate(parts[:-1]) if part in _SPLITS), None)
        if split is not None and "__MACOSX" not in parts:
            target = draft.joinpath(*parts[split:])
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(read())


def fetch_code_list(source: str = CODE_LIST_URL) -> Path:
    with _local_copy(source, "--code-list") as (path, _):
        file = next(path.rglob(code_list().name), path) if path.is_dir() else path
        try:
            read_terms(file)
        except CantemistError as error:
            raise CantemistError(str(error).replace(str(file), source)) from None
        with replacing(code_list()) as temporary:
            shutil.copyfile(file, temporary)
    return code_list()
