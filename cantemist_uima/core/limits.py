"""Limits on input, set well above real use. Past one, input is refused before work is spent on it."""

from cantemist_uima.core.errors import DocumentError

MEGABYTE = 1_000_000
DOCUMENT_CHARACTERS = 2_000_000
#: Of processor time, for each 100 kB that a document begins. A report takes a few hundredths of a second.
DOCUMENT_SECONDS = 30
#: One file or zip member. XMI is some tens of times the size of its text.
FILE_BYTES = 200 * MEGABYTE
#: A plain text file, at four bytes a character.
TEXT_BYTES = 4 * DOCUMENT_CHARACTERS + 4
#: All members of one zip, unpacked.
ARCHIVE_BYTES = 4000 * MEGABYTE
#: The pages of one PDF file.
PDF_PAGES = 1000
#: The XML of one Word file, unpacked. It is some tens of times the size of its text.
WORD_XML_BYTES = 50 * MEGABYTE
#: One HL7 message, which may carry a PDF file.
MESSAGE_BYTES = 20 * MEGABYTE
#: libxml2's own limit. XMI has three levels.
XML_DEPTH = 256


def check_length(text: str) -> None:
    if len(text) > DOCUMENT_CHARACTERS:
        raise DocumentError(f"its {len(text):,} characters pass the limit of {DOCUMENT_CHARACTERS:,}. Split it.")


def check_size(size: int, limit: int, what: str = "it") -> None:
    if size > limit:
        raise DocumentError(f"{what} holds {past_limit(size, limit)}.")


def past_limit(size: int, limit: int) -> str:
    """In bytes where megabytes would make the two look equal."""
    if size - limit < MEGABYTE / 10:
        return f"{size:,} bytes, past the limit of {limit:,} bytes"
    return f"{size / MEGABYTE:,.1f} MB, past the limit of {limit // MEGABYTE:,} MB"
