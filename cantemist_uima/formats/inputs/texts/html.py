"""The text of HTML, laid out as a browser does."""

import re
from collections.abc import Mapping

from lxml import etree

from cantemist_uima.core.errors import DocumentError

_BLOCKS = (
    "address article aside blockquote br caption dd div dl dt fieldset figure footer form h1 h2 h3 h4 h5 h6 header hr "
    "legend li main ol p pre section table tr ul"
).split()
_UNSEEN = ("script", "style", "title", "template", "xml")
_INLINE = "abbr b big center cite code del em font i ins mark nobr s small span strike strong sub sup tt u".split()
_OTHERS = (
    "a base body button col colgroup head html img input label link meta option select tbody td tfoot th thead wbr"
)
_NAME = "|".join([*_BLOCKS, *_UNSEEN, *_INLINE, *_OTHERS.split(), r"[a-z]\w*:\w+"])
_ATTRIBUTE = r"""[\w:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++)|checked|disabled|readonly|selected|nowrap|noshade"""
_TAG_END = rf"(?:\s*+(?<=[\s\"'])(?:{_ATTRIBUTE}))*+\s*+/?>"
# These three are compiled on first use, since a run on plain text needs none.
#: A "<" that starts no tag, as in "margen <a 1 mm" or "<sin datos>". A parser would drop the words after it.
_LESS_THAN = rf"(?i)<(?!/?(?:{_NAME}){_TAG_END}|!--|!doctype|!\[|\?xml)"
_DOCUMENT_START = re.compile(
    r"(?i)[\s\ufeff]*<(?:\?xml[^<>]*>\s*<)?(?:!doctype html|(?:html|head|body|meta|p|div|table|h\d|ul|pre|font)[\s>])"
)
_LAYOUT_TAG = rf"(?i)</?(?:{'|'.join(_BLOCKS)}){_TAG_END}"
_CLOSING_TAG_OR_ENTITY = (
    rf"(?i)</(?:{'|'.join(_INLINE)}|a|td|o:p)>|&(?:[a-z]{{2,8}}|#\d{{2,6}}|#x[\da-f]{{2,5}});|&nbsp"
)
_STRUCK = ("del", "s", "strike")


def starts_as_html(text: str) -> bool:
    return bool(_DOCUMENT_START.match(text))


def has_html(text: str) -> bool:
    return starts_as_html(text) or bool(re.search(_LAYOUT_TAG, text) or re.search(_CLOSING_TAG_OR_ENTITY, text))


def html_text(source: str) -> str:
    # In a note that only has a few tags, the line breaks were typed, and mean something.
    is_page = starts_as_html(source) and re.search(_LAYOUT_TAG, source)
    reader = _HtmlText(keep_spaces=not is_page)
    source = re.sub(_LESS_THAN, "&lt;", source if is_page else re.sub(r"(?i)(<br ?/?>)[ \t]*\r?\n", r"\1", source))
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
        self._unseen += tag in _UNSEEN or tag in _STRUCK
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
        self._unseen -= tag in _UNSEEN or tag in _STRUCK
        self._preformatted -= tag == "pre"
        if tag in _BLOCKS:
            self._separate("\n")
        # A blank line ends a sentence, which a single break in wrapped prose does not.
        if re.fullmatch(r"p|h\d", tag) and self.pieces:
            self.pieces.append("\n")

    def data(self, text: str) -> None:
        text = text.replace("\xa0", " ")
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
