"""Concept ids from the user's download of OHDSI's vocabularies. Its files take gigabytes, so they are streamed."""

import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.progress import log
from cantemist_uima.fields import Concept

_CONCEPTS, _RELATIONSHIPS = "CONCEPT.csv", "CONCEPT_RELATIONSHIP.csv"
_COLUMNS = {
    _CONCEPTS: ("concept_id", "domain_id", "vocabulary_id", "standard_concept", "concept_code"),
    _RELATIONSHIPS: ("concept_id_1", "concept_id_2", "relationship_id", "invalid_reason"),
}
#: These are small enough to keep whole, and their codes come from the records.
ICDO3, GENDER, UCUM = _KEPT_WHOLE = ("ICDO3", "Gender", "UCUM")
#: Concepts of the model itself, which are known by id. They too are written only if the download has them.
EHR, NLP, UTF_8, CONDITION_ID_FIELD = _OF_THE_MODEL = (32817, 32858, 32678, 1147127)
_LONGEST_HEADER = 1000

_File = Path | zipfile.Path


class Ids(NamedTuple):
    """0 is OMOP's id for no concept."""

    source: int = 0
    standard: int = 0
    domain: str = ""

    def standard_in(self, domain: str) -> int:
        """A table takes only the concepts of its own domain."""
        return self.standard if self.domain == domain else 0


@dataclass
class Vocabulary:
    concepts: dict[Concept, Ids] = field(default_factory=dict)
    of_the_model: set[int] = field(default_factory=set)

    def __getitem__(self, concept: Concept | None) -> Ids:
        return self.concepts.get(concept, Ids()) if concept else Ids()

    def if_known(self, concept_id: int) -> int:
        return concept_id if concept_id in self.of_the_model else 0


def check_download(path: Path) -> None:
    """Reads only the headers, so that a wrong path is refused before any document is annotated."""
    with _files(path) as files:
        for name, file in files.items():
            _header(name, file)


def read_vocabulary(path: Path, declared: Iterable[Concept]) -> Vocabulary:
    """`path` is Athena's zip file, or the folder that it was unpacked to."""
    from pyarrow.compute import field as column

    wanted, vocabulary = set(declared), Vocabulary()
    with _files(path) as files:
        codes = ["", *(concept.code for concept in wanted)]
        needed = column("vocabulary_id").isin(_KEPT_WHOLE) | column("concept_code").isin(codes)
        needed |= column("concept_id").isin(_OF_THE_MODEL)
        for number, domain, source, standard, code in _rows(_CONCEPTS, files[_CONCEPTS], needed):
            if number in _OF_THE_MODEL:
                vocabulary.of_the_model.add(number)
            elif (concept := Concept(source, code)) in wanted or source in _KEPT_WHOLE:
                vocabulary.concepts[concept] = Ids(number, number if standard == "S" else 0, domain)
        if unmapped := {ids.source: concept for concept, ids in vocabulary.concepts.items() if not ids.standard}:
            needed = column("concept_id_1").isin(list(unmapped)) & (column("relationship_id") == "Maps to")
            rows = _rows(_RELATIONSHIPS, files[_RELATIONSHIPS], needed & (column("invalid_reason") == ""))
            # Of several standard concepts, the one with the lowest id is written.
            for number, target, *_ in sorted(rows, reverse=True):
                concept = unmapped[number]
                vocabulary.concepts[concept] = vocabulary.concepts[concept]._replace(standard=target)
    if not any(concept.vocabulary == ICDO3 for concept in vocabulary.concepts):
        log.warning("%s lacks the vocabulary ICDO3, so each tumour has concept 0. Select it in Athena", path)
    return vocabulary


@contextmanager
def _files(path: Path) -> Iterator[dict[str, _File]]:
    def named(files: Iterable[_File]) -> dict[str, _File]:
        present = {file.name.lower(): file for file in files}
        if lacking := [name for name in _COLUMNS if name.lower() not in present]:
            raise CantemistError(f"--omop-vocabulary {path}: it has no {lacking[0]}. Give Athena's zip or its folder.")
        return {name: present[name.lower()] for name in _COLUMNS}

    try:
        if path.is_dir() or (path.is_file() and path.suffix.lower() == ".csv"):
            yield named((path if path.is_dir() else path.parent).iterdir())
        else:
            with zipfile.ZipFile(path) as archive:
                yield named(zipfile.Path(archive, name) for name in archive.namelist())
    except (OSError, zipfile.BadZipFile) as error:
        raise CantemistError(f"--omop-vocabulary {path}: {getattr(error, 'strerror', None) or error}.") from None


def _header(name: str, file: _File) -> list[str]:
    with file.open("rb") as stream:
        columns = stream.readline(_LONGEST_HEADER).decode("utf-8-sig", "replace").strip().lower().split("\t")
    if lacking := [column for column in _COLUMNS[name] if column not in columns]:
        raise CantemistError(f"{file}: it has no column {lacking[0]}. Give the file as Athena made it, with tabs.")
    return columns


def _rows(name: str, file: _File, needed: Any) -> Iterator[tuple[Any, ...]]:
    """Athena separates by tabs and quotes nothing."""
    import pyarrow
    from pyarrow import csv

    kinds = {column: "int64" if column.startswith("concept_id") else "string" for column in _COLUMNS[name]}
    reading = csv.ReadOptions(column_names=_header(name, file), skip_rows=1, use_threads=False)
    parsing = csv.ParseOptions(delimiter="\t", quote_char=False)
    converting = csv.ConvertOptions(column_types=kinds, include_columns=list(kinds))
    try:
        with file.open("rb") as stream, csv.open_csv(stream, reading, parsing, converting) as batches:
            for batch in batches:
                yield from zip(*pyarrow.Table.from_batches([batch]).filter(needed).to_pydict().values(), strict=True)
    except pyarrow.ArrowInvalid as error:
        raise CantemistError(f"{file}: it is damaged ({error}). Download it again.") from None
