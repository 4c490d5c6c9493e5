"""The text layer of a PDF file, in reading order. A file whose words cannot all be read fails."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.limits import DOCUMENT_CHARACTERS, PDF_PAGES
from cantemist_uima.formats.inputs.texts.pages.layout import laid_out
from cantemist_uima.formats.inputs.texts.pages.lines import Page, Word, page_of
from cantemist_uima.formats.inputs.texts.symbols import SYMBOLS

_OCR = "Run it through OCR first, such as ocrmypdf."
#: A page is a scan if a picture covers this share of it, and it has no more words than a stamp or a signature has.
_SCAN_COVER, _STAMP_WORDS = 0.5, 25
#: What a font gives that does not say which letters its glyphs are.
_UNREADABLE = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
#: How PDFium marks a hyphen at the end of a line.
_LINE_HYPHENS = "\x02\ufffe"


def pdf_text(content: bytes) -> str:
    try:
        with closing(pypdfium2.PdfDocument(content)) as document:
            text = laid_out(_pages(document))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise DocumentError("it is locked with a password. Save a copy without one.") from None
        raise DocumentError("not a readable PDF file. It may be damaged, or cut short.") from None
    if not re.search(r"\w", text):
        raise DocumentError(f"it has no text layer, so it may be a scan. {_OCR}")
    if len(_UNREADABLE.findall(text)) > len(text) / 10:
        raise DocumentError(f"its text layer is garbled, since its fonts do not name their letters. {_OCR}")
    return text


def _pages(document: Any) -> list[Page]:
    if len(document) > PDF_PAGES:
        raise DocumentError(f"its {len(document):,} pages pass the limit of {PDF_PAGES:,}. Split it.")
    if document.get_formtype() == pdfium.FORMTYPE_XFA_FULL:
        raise DocumentError("it is a form that only Adobe Reader can show. Print it to a new PDF file.")
    document.init_forms()
    # Counting is quick, so a file that is too long is refused before any page is laid out.
    characters = 0
    for number in range(len(document)):
        with closing(_flattened(document, number)) as page, closing(page.get_textpage()) as layer:
            if (characters := characters + layer.count_chars()) > DOCUMENT_CHARACTERS:
                raise DocumentError(f"its text passes the limit of {DOCUMENT_CHARACTERS:,} characters. Split it.")
    pages, pictures = [], []
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as layer:
            pages.append(_page(page, layer))
            pictures.append(_large_pictures(page))
    _refuse_scans(pages, pictures)
    return pages


def _flattened(document: Any, number: int) -> Any:
    """The answers in a form's fields, and text that was typed over the page, are outside the text layer."""
    with closing(document[number]) as page:
        if pdfium.FPDFPage_GetAnnotCount(page):
            pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
    return document[number]


def _large_pictures(page: Any) -> set[int]:
    """A fingerprint of each picture, if together they cover much of the page."""
    pictures = list(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    bounds = (picture.get_bounds() for picture in pictures)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    is_covered = area > _SCAN_COVER * math.prod(page.get_size())
    return {hash(bytes(picture.get_data())) for picture in pictures} if is_covered else set()


def _refuse_scans(pages: list[Page], pictures: list[set[int]]) -> None:
    """The diagnosis may be on the one page that was scanned. A picture behind another page's text is a letterhead."""
    has_text = [page.words > _STAMP_WORDS for page in pages]
    letterheads = {picture for found, is_read in zip(pictures, has_text, strict=True) if is_read for picture in found}
    scans = [str(at + 1) for at, found in enumerate(pictures) if not has_text[at] and found - letterheads]
    if scans:
        which = "it is" if len(scans) == len(pages) else f"its page {', '.join(scans[:10])} is"
        raise DocumentError(f"{which} a scan, with no text layer. {_OCR}")


def _page(page: Any, layer: Any) -> Page:
    """The page is turned so that most of its words are upright. The others are a watermark, or stand in a margin."""
    found = list(_words(layer.raw, layer.count_chars()))
    angles = Counter(angle for angle, _ in found)
    upright = max(angles, key=angles.__getitem__, default=0)
    left, bottom, right, top = page.get_bbox()
    paper = _turned(Word("", left, right, bottom, top), upright)
    words = [_turned(word, upright) for angle, word in found if angle == upright]
    return page_of(words, paper, " ".join(word.text for angle, word in found if angle != upright))


def _turned(word: Word, angle: int) -> Word:
    for _ in range(angle // 90):
        word = word._replace(left=-word.top, right=-word.bottom, bottom=word.left, top=word.right)
    return word


def _words(layer: Any, count: int) -> Iterator[tuple[int, Word]]:
    """In the order in which they are drawn, each with its angle in degrees. Boxes are as high as the font."""
    characters = "".join(chr(min(pdfium.FPDFText_GetUnicode(layer, at), 0x10FFFF)) for at in range(count))
    first, last = pdfium.FS_RECTF(), pdfium.FS_RECTF()
    for found in re.finditer(rf"[^\s{_LINE_HYPHENS}]+[{_LINE_HYPHENS}]?", characters):
        pdfium.FPDFText_GetLooseCharBox(layer, found.start(), first)
        pdfium.FPDFText_GetLooseCharBox(layer, found.end() - 1, last)
        across, up = (first.left, first.right, last.left, last.right), (first.bottom, first.top, last.bottom, last.top)
        # Steps of 15 degrees take the slant of a page that was scanned askew for none.
        angle = round(math.degrees(pdfium.FPDFText_GetCharAngle(layer, found.start())) / 15) * 15 % 360
        yield angle, Word(_spelt(found[0]), min(across), max(across), min(up), max(up))


def _spelt(word: str) -> str:
    word = re.sub(f"[{_LINE_HYPHENS}]", "-", word).translate(SYMBOLS)
    word = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), word)
    # A character past U+FFFF may come as two halves.
    return word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
