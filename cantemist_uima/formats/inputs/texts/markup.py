"""The plain text of a note that may be written in RTF or HTML, or have its line breaks escaped."""

import re

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.formats.inputs.texts.html import has_html, html_text, starts_as_html

_RTF_START = re.compile(r"[\s\ufeff]*\{\\rtf")
_HL7_LINE_END = re.compile(r"(?i)\\(?:\.br|\.sp ?\+?\d*|X0D0A|X0D\\\\X0A|X0[AD])\\")
_HL7_FORMATTING = re.compile(r"\\(?:[HN]|\.(?:in|ti|sk|fi|nf|ce) ?[+-]?\d*)\\")
#: A path in Windows, whose backslashes stay, or else the escapes that a program left for a line end or a tab.
_PATH_OR_ESCAPE = re.compile(
    r"(?P<path>(?<!\S)(?:[A-Za-z]:|\\)(?=\S{0,260}?(?:\\[^\\nrt\s]|\.[a-z]{3,4}(?!\S)))\\\S+)"
    r"|\\{1,2}r(?:\\{1,2}n)?|\\{1,2}n|(?P<tab>\\{1,2}t)"
)


def plain_file(text: str, markup: str | None) -> str:
    """A text file stays as it is, so that offsets fit it, unless it is all RTF or HTML or `markup` says so."""
    if markup == "none":
        return text
    if _RTF_START.match(text):
        return _rtf_text(text)
    return html_text(text) if markup == "html" or starts_as_html(text) else text


def plain_cell(text: str, markup: str | None) -> str:
    """Each cell is judged alone, since one column may mix them. All stay as they are with the markup "none"."""
    if markup == "none" or _RTF_START.match(text):
        return plain_file(text, markup)
    if "\\" in text:
        text = _PATH_OR_ESCAPE.sub(_unescaped, _HL7_FORMATTING.sub("", _HL7_LINE_END.sub("\n", text)))
    return without_html(text)


def without_html(text: str) -> str:
    if not has_html(text):
        return text
    plain = html_text(text)
    # Some exports escape the tags themselves, as in "&lt;b&gt;".
    return html_text(plain) if "<" not in text and has_html(plain) else plain


def _unescaped(found: re.Match[str]) -> str:
    return found["path"] or ("\t" if found["tab"] else "\n")


def _rtf_text(source: str) -> str:
    from striprtf.striprtf import rtf_to_text

    # striprtf would write a bar for a table's cell, and search slowly for a link's address.
    source = re.sub(r"\\(?:nest)?cell(?![a-z])", r"\\tab", source).replace("\\fldinst{", "\\fldinst {")
    try:
        text: str = rtf_to_text(source[source.index("{") :], errors="replace")
    except (ValueError, LookupError, TypeError, OverflowError):
        raise DocumentError("its RTF is damaged, or in an unknown code page.") from None
    # RTF writes a character past U+FFFF as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
