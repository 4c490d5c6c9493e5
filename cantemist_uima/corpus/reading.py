"""Reading an annotated corpus into memory."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from cassis import Cas

from cantemist_uima.core.cas import text_of
from cantemist_uima.core.errors import CantemistError, DocumentError, fault_line
from cantemist_uima.core.locations import corpus_folder
from cantemist_uima.core.progress import log, tracked
from cantemist_uima.formats.inputs.discovery import Inputs
from cantemist_uima.formats.inputs.documents import UNANNOTATED, Document, read_annotated, read_for_prediction
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.lang.words import words_of

_FAULTS_LISTED = 10


def annotated_documents(paths: Sequence[Path], options: ReadOptions) -> Iterator[tuple[Document, Cas]]:
    """Every document must be readable: training on or scoring a part of a corpus would mislead."""
    inputs, faults, bare = _inputs(paths, options), [], 0
    for document in tracked(inputs, "Reading", inputs.total):
        if document.kind in UNANNOTATED and not document.error:
            bare += 1
            continue
        try:
            yield document, read_annotated(document, options)
        except DocumentError as error:
            faults.append(fault_line(document.origin, str(error)))
    if faults:
        raise CantemistError("\n".join([f"{len(faults)} documents cannot be read:", *faults[:_FAULTS_LISTED]]))
    if bare:
        log.warning("%d texts have no annotation file, and are left out", bare)


def read_corpus(paths: Sequence[Path], options: ReadOptions) -> list[Cas]:
    return [cas for _, cas in annotated_documents(paths, options)] if paths else []


def read_texts(paths: Sequence[Path], options: ReadOptions) -> Iterator[str]:
    """The text of each document, annotated or not."""
    for inputs in [_inputs([path], options) for path in paths]:
        for document in tracked(inputs, "Reading", inputs.total):
            try:
                yield text_of(read_for_prediction(document, options))
            except DocumentError as error:
                raise CantemistError(fault_line(document.origin, str(error))) from None


def read_words(paths: Sequence[Path], options: ReadOptions) -> set[str]:
    return {word for text in read_texts(paths, options) for word in words_of(text)}


def _inputs(paths: Sequence[Path], options: ReadOptions) -> Inputs:
    if missing := [path for path in paths if corpus_folder() in path.parents and not path.exists()]:
        raise CantemistError(f"The corpus is not at {missing[0]}. Run: cantemist-uima data fetch")
    return Inputs(paths, options)
