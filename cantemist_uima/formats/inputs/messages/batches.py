"""From a file of one HL7 message, or of many, to a document for each report."""

import re
from collections.abc import Iterator

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.limits import FILE_BYTES, MESSAGE_BYTES, check_size
from cantemist_uima.core.text import lines
from cantemist_uima.formats.inputs.decoding import decoded
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.options import ReadOptions

MESSAGE_EXTENSIONS = (".hl7", ".oru", ".er7")
_FIRST_SEGMENT = re.compile(rb"(?i)[^\w]*+(?:MSH|FHS|BHS)\W\^~")
_NEXT_MESSAGE = re.compile(rb"(?i)(?=MSH\|\^~)")
#: The bytes that frame a message on the wire, the end-of-file mark of DOS, and a byte order mark.
_FRAMES = "\x0b\x1c\x1a\ufeff"
_HEADER = re.compile(r"(?i)(MSH|FHS|BHS)([^\w\s])[^\w\s]{2}")


def holds_messages(start: bytes) -> bool:
    """For the first bytes of a file, in UTF-16 too."""
    return bool(_FIRST_SEGMENT.match(start.replace(b"\0", b"")))


def message_documents(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    """A bad message fails alone."""
    from cantemist_uima.formats.inputs.messages.reports import report_documents

    try:
        found = False
        for number, segments in enumerate(_messages(_lines(file, options.encoding)), 1):
            name, origin = file.stem if number == 1 else f"{file.stem}-{number}", f"{file.origin}, message {number}"
            try:
                check_size(sum(map(len, segments)), MESSAGE_BYTES)
                documents = report_documents(segments, name, origin, options)
            except DocumentError as error:
                documents = [Document(name, origin, error=str(error))]
            found |= bool(documents)
            yield from documents
        if not found:
            raise DocumentError("it holds no HL7 message with a report. A message starts with MSH.")
    except DocumentError as error:
        yield Document(file.stem, file.origin, error=str(error), whole_file=True)


def _lines(file: InputFile, encoding: str | None) -> Iterator[str]:
    # Each message of a batch may have its own character set.
    for message in _NEXT_MESSAGE.split(file.read(FILE_BYTES)):
        yield from (line.strip(_FRAMES) for line in lines(decoded(message, encoding)))


def _messages(rows: Iterator[str]) -> Iterator[list[str]]:
    """The segments of each message. A batch that lacks some of its messages is an error, once the others are read."""
    message: list[str] = []
    separator, count, is_open = "|", 0, False
    for row in rows:
        name = row[:3].upper()
        if header := _HEADER.match(row):
            separator = header[2]
        is_segment = bool(re.fullmatch(r"[A-Z][A-Z\d]{2}", name)) and row[3:4] == separator
        if header or (name in ("BTS", "FTS") and (is_segment or len(row) == 3)):
            yield from filter(None, [message])
            message, count = ([name + row[3:]], count + 1) if name == "MSH" else ([], count)
            stated = f"{row}{separator}".split(separator)[1]
            if name == "BTS" and stated.isdecimal() and int(stated) > count:
                raise DocumentError(f"its batch should have {int(stated)} messages, and has {count}. Ask for it again.")
            if name in ("BHS", "BTS"):
                count, is_open = 0, name == "BHS"
        elif message and is_segment:
            message.append(name + row[3:])
        elif message and row.strip():
            # Some senders leave a line break in a text unescaped.
            message[-1] += f"\n{row}"
    if is_open:
        raise DocumentError("its batch has no BTS segment, so it was cut short. Its last message is not read.")
    yield from filter(None, [message])
