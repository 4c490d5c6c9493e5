"""The plain text of a note that is written in RTF or HTML."""

import re
from collections.abc import Mapping

from lxml import etree

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.progress import log

#: Files that a folder gives only when --markup names their language.
MARKUP_EXTENSIONS = {".rtf": "rtf", ".html": "html", ".htm": "html"}
_BLOCKS = (
    "address article aside blockquote br caption dd div dl dt fieldset figure footer form h1 h2 h3 h4 h5 h6 header hr "
    "legend li main ol p pre section table tr ul"
).split()
_UNSEEN = ("script", "style", "title", "template", "xml")
_RTF_START = re.compile(r"[\s\ufeff]*\{\\rtf")
_HTML_START = re.compile(r"(?i)[\s\ufeff]*<(?:!doctype html|(?:html|head|body|meta|p|div|table|h\d|ul|pre|font)[\s>])")
_LAYOUT_TAG = re.compile(rf"(?i)</?(?:{'|'.join(_BLOCKS)})(?:\s[^<>]{{0,500}}|/)?>")


def plain_text(text: str, markup: str | None, origin: str) -> str:
    """Where a table mixes both, a note that is not RTF stays as it is. So do all with the markup "none"."""
    if markup == "none":
        return text
    if _RTF_START.match(text):
        if markup != "rtf":
            raise DocumentError("it is RTF. To read its text, give --markup rtf.")
        return _from_rtf(text)
    if markup == "html":
        return _from_html(text)
    if _LAYOUT_TAG.search(text):
        if _HTML_START.match(text):
            raise DocumentError("it is HTML. To read its text, give --markup html; to keep its tags, --markup none.")
        log.warning("%s: it has HTML tags, which are read as words. To drop them, give --markup html", origin)
    return text


def _from_rtf(source: str) -> str:
    from striprtf.striprtf import rtf_to_text

    # striprtf would write a bar for a table's cell, and search slowly for a link's address.
    source = re.sub(r"\\(?:nest)?cell(?![a-z])", r"\\tab", source).replace("\\fldinst{", "\\fldinst {")
    try:
        text: str = rtf_to_text(source[source.index("{") :], errors="replace")
    except (ValueError, LookupError, TypeError, OverflowError):
        raise DocumentError("its RTF is damaged, or in an unknown code page.") from None
    # RTF writes a character past U+FFFF as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _from_html(source: str) -> str:
    # Without a tag that makes lines, the source's own line breaks are the only ones.
    reader = _HtmlText(keep_spaces=not _LAYOUT_TAG.search(source))
    parser = etree.HTMLParser(target=reader, encoding="utf-8", no_network=True, huge_tree=True)
    if source.strip("\ufeff \t\r\n"):
        etree.fromstring(source.removeprefix("\ufeff").replace("\x00", " ").encode(), parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise DocumentError("its HTML cannot be read to the end.")
    return "".join(reader.pieces).strip()


class _HtmlText:
    """Takes lxml's events, and lays the text out as a browser does: a line for a block, a tab between cells."""

    def __init__(self, keep_spaces: bool) -> None:
        self.pieces: list[str] = []
        self._unseen, self._preformatted = 0, int(keep_spaces)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._unseen += tag in _UNSEEN
        self._preformatted += tag == "pre"
        if tag == "br":
            self.pieces.append("\n")
        elif tag in _BLOCKS:
            self._separate("\n")
        elif tag in ("td", "th"):
            self._separate("\t")
        elif tag == "input" and attributes.get("type") in ("checkbox", "radio"):
            self.data("[X] " if "checked" in attributes else "[ ] ")

    def end(self, tag: str) -> None:
        self._unseen -= tag in _UNSEEN
        self._preformatted -= tag == "pre"
        if tag in _BLOCKS:
            self._separate("\n")
        # A blank line ends a sentence, which a single break in wrapped prose does not.
        if re.fullmatch(r"p|h\d", tag) and self.pieces:
            self.pieces.append("\n")

    def data(self, text: str) -> None:
        if not self._preformatted:
            text = re.sub(r"[ \t\r\n]+", " ", text)
            text = text.lstrip(" ") if not self.pieces or self.pieces[-1][-1] in " \t\n" else text
        if text and not self._unseen:
            self.pieces.append(text)

    def close(self) -> None:
        pass

    def _separate(self, separator: str) -> None:
        if self.pieces and self.pieces[-1][-1] != "\n":
            self.pieces[-1] = self.pieces[-1].rstrip(" ") + separator
