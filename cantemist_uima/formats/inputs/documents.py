"""An input document as bytes, which can travel to a worker, and its CAS."""

import hashlib
import re
from dataclasses import astuple, dataclass, field, replace
from typing import Literal

from cassis import Cas

from cantemist_uima.core.cas import new_cas, remove_all, text_of
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.facts import Facts, filled_in, set_facts
from cantemist_uima.core.mentions import move_to_gold
from cantemist_uima.core.review import tidy_mentions
from cantemist_uima.core.typesystem import METADATA, STEP
from cantemist_uima.formats.brat.standoff import SOURCE_TYPE
from cantemist_uima.formats.inputs.decoding import decoded
from cantemist_uima.formats.inputs.facts.headers import header_facts
from cantemist_uima.formats.inputs.texts.markup import plain_cell, plain_file
from cantemist_uima.formats.options import ReadOptions

#: A "cell" is in UTF-8 and may hold markup. A "plain" text is in UTF-8 and is taken as it is.
Kind = Literal["text", "markup", "pdf", "word", "cell", "plain", "brat", "conll", "xmi", "json-cas"]
#: The kinds that are a file with one report, whose header may name the patient.
REPORT_FILES = ("text", "markup", "pdf", "word")
#: The kinds that hold no annotations.
UNANNOTATED = (*REPORT_FILES, "cell", "plain")
_NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|\x00-\x1f]|^\.')
_LONGEST_STEM_BYTES = 230


@dataclass(frozen=True)
class Document:
    name: str
    #: Where it came from, for messages.
    origin: str
    kind: Kind = "text"
    content: bytes = b""
    #: The text of a BRAT or CoNLL file, or the type system beside an XMI file.
    companion: bytes | None = None
    #: Why it could not be fetched, if it could not.
    error: str | None = None
    #: `name` as a file name that no other document of the run has.
    stem: str = ""
    #: From the other columns of a table's row, a message's segments, a path or an index.
    facts: Facts = field(default_factory=Facts)
    #: The error stands for a whole table or zip, or for the rest of one: an unknown number of documents.
    whole_file: bool = False
    #: The .meta file beside a BRAT file.
    meta: bytes | None = None

    def digest(self) -> str:
        sizes = f"{self.name}/{self.kind}/{len(self.content)}/{self.companion is None}"
        if self.facts != Facts():
            patient, date, columns, *others = astuple(self.facts)
            # A journal's digests stay valid for the documents that have no other facts.
            sizes += repr((patient, date, columns, *(others if any(others) else ())))
        if self.meta is not None:
            sizes += hashlib.sha256(self.meta).hexdigest()
        return hashlib.sha256(sizes.encode() + self.content + (self.companion or b"")).hexdigest()


def stem_of(name: str) -> str:
    return _NOT_IN_FILE_NAMES.sub("_", name).encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")


def with_original_name(document: Document, cas: Cas) -> Document:
    """The id B24/17 is written as the file B24_17, whose CAS still knows the id."""
    ids = (metadata.documentId for metadata in cas.select(METADATA))
    return replace(
        document, name=next((name for name in ids if name and stem_of(name) == document.name), document.name)
    )


def read_cas(document: Document, options: ReadOptions, text: str | None = None) -> Cas:
    """The document with all that its file holds. `text` serves a BRAT file that has no .txt beside it."""
    if document.error:
        raise DocumentError(document.error)
    if document.kind in ("xmi", "json-cas"):
        return _read_uima(document, options)
    if document.kind in UNANNOTATED:
        cas = new_cas(_plain_text(document, options), document.name)
        stated = header_facts(text_of(cas), options, document.origin) if document.kind in REPORT_FILES else Facts()
        set_facts(cas, filled_in(document.facts, stated))
        return cas
    return _read_corpus_file(document, options, text)


def _read_corpus_file(document: Document, options: ReadOptions, text: str | None) -> Cas:
    from cantemist_uima.formats.brat.reading import read_brat
    from cantemist_uima.formats.conll import read_conll

    content = decoded(document.content, options.encoding)
    text_beside = None if document.companion is None else decoded(document.companion, options.encoding)
    if document.kind == "conll":
        return read_conll(content, text_beside, document.name)
    if (text := text if text_beside is None else text_beside) is None:
        raise DocumentError("there is no .txt file of the same name beside it.")
    cas = new_cas(text, document.name)
    read_brat(cas, content.removeprefix("\ufeff"), document.origin, document.meta, options.reviewed)
    return cas


def _read_uima(document: Document, options: ReadOptions) -> Cas:
    from cantemist_uima.formats.uima.inception_layers import restore_layers
    from cantemist_uima.formats.uima.json_cas import read_json_cas
    from cantemist_uima.formats.uima.structures import text_view
    from cantemist_uima.formats.uima.xmi_reader import read_xmi
    from cantemist_uima.formats.uima.xml import typesystem_from

    beside = () if document.companion is None else (document.companion,)
    read = read_xmi if document.kind == "xmi" else read_json_cas
    typesystem = typesystem_from(*options.typesystems, *beside)
    cas = text_view(read(document.content, typesystem, document.origin, options.drop_undeclared), options.view)
    restore_layers(cas)
    tidy_mentions(cas)
    return cas


def _plain_text(document: Document, options: ReadOptions) -> str:
    match document.kind:
        case "plain":
            return document.content.decode()
        case "cell":
            return plain_cell(document.content.decode(), options.markup)
        case "pdf":
            from cantemist_uima.formats.inputs.texts.pdf import pdf_text

            return pdf_text(document.content)
        case "word":
            from cantemist_uima.formats.inputs.texts.word import word_text

            return word_text(document.content, options.encoding)
        case _:
            # A byte order mark stays in a text, as a character that offsets count.
            text = decoded(document.content, options.encoding)
            return plain_file(text, options.markup or ("html" if document.kind == "markup" else None))


def read_annotated(document: Document, options: ReadOptions, text: str | None = None) -> Cas:
    """For training, scoring and converting: the document's mentions are `EntityMention`s."""
    cas = read_cas(document, options, text)
    if document.kind in ("xmi", "json-cas"):
        from cantemist_uima.formats.uima.layers import adopt_mentions

        adopt_mentions(cas, options.layer, document.origin)
    return cas


def read_for_prediction(document: Document, options: ReadOptions) -> Cas:
    """A corpus file's mentions are gold, unless they are reviewed. Those of a CAS file stay where they are."""
    if options.reviewed:
        if document.kind in UNANNOTATED and not document.error:
            raise DocumentError(
                "--reviewed needs annotations, and it has none. Name the BRAT, XMI or JSON CAS files, or their folder."
            )
        return read_annotated(document, options)
    cas = read_cas(document, options)
    if document.kind in ("brat", "conll"):
        move_to_gold(cas)
        remove_all(cas, [*cas.select(STEP), *cas.select(SOURCE_TYPE)])
    return cas
