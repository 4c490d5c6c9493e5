"""Views of a text that make its variants look alike. Offsets always refer to the text as given."""

import re
import unicodedata

from cantemist_uima.core.memo import per_word

COMBINING = "\u0300-\u036f"
_XML_ILLEGAL = "\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_INVISIBLE = "\x7f-\xa0\u180e\u2000-\u200f\u202a-\u202f\u205f-\u206f\ufeff"
_XML_ILLEGAL_CHARACTER = re.compile(f"[{_XML_ILLEGAL}]")
_UNSEEN_CHARACTER = re.compile(f"[{_XML_ILLEGAL}{_INVISIBLE}]")
_MARKS = re.compile(f"[{COMBINING}]")
_LINE_END = re.compile(r"\r\n|\r|\n")
#: How a workbook stores a control character. It survives into tables that are exported from one.
_ESCAPED_CONTROL = re.compile(r"_x00([01][0-9A-Fa-f])_(?=(\r|\n|_x000[Aa]_)?)")
#: The markup that exports leave in a text and that stands for nothing but white space: line breaks, and the rest.
_BLANK_MARKUP = re.compile(
    r"(?i)(?=[<&\\])(?:(?P<break>(?:<br ?/?>|</(?:p|div|li|tr)>|\\\.br\\|(?-i:(?:\\r)?\\n))(?![\r\n]))"
    r"|&nbsp;|&#160;|<br ?/?>|\\\.br\\|</?(?:b|i|u|em|strong|span|font|p|div|ul|li)(?: [a-z]+=[^<>]{0,200})?>)"
)

_LOWER, _UPPER = f"[a-zà-ÿ{COMBINING}]", f"[A-ZÀ-Þ{COMBINING}]"
_TO_NEXT_LINE = r"[ \t\xa0]*+(?:(?:_x000[Dd]_)?(?:\r\n|\r|\n)|_x000[Dd]_)[ \t\xa0]*+"
#: The hyphen and line break inside a word. In a list of stains, "desmina-" above "actina+" is a result instead.
LINE_HYPHEN = (
    rf"[-\xad\u2010](?:(?<={_LOWER}{{2}}.){_TO_NEXT_LINE}(?={_LOWER}{{2}})|(?<={_UPPER}{{3}}.){_TO_NEXT_LINE}(?={_UPPER}{{2}}))"
    rf"(?!(?:{_LOWER}|{_UPPER})++(?:\d| ?\(?\+|\(?-| \(-))"
)
_LINE_HYPHEN = re.compile(LINE_HYPHEN)


def xml_safe(text: str) -> str:
    """A space for each character that XML 1.0 cannot hold."""
    return _XML_ILLEGAL_CHARACTER.sub(" ", text)


def visible(text: str) -> str:
    """The same length of text, with white space for unseen characters and for markup such as `&nbsp;` and `<br>`."""
    if "<" in text or "&" in text or "\\" in text:
        text = _BLANK_MARKUP.sub(lambda found: ("\n" if found["break"] else "").rjust(len(found[0])), text)
    return _spaced(text)


def _spaced(text: str) -> str:
    """With plain white space for controls, zero-width and no-break spaces, and `_x000D_`."""
    return _UNSEEN_CHARACTER.sub(" ", _ESCAPED_CONTROL.sub(_unescaped, text) if "_x00" in text else text)


def _unescaped(escape: re.Match[str]) -> str:
    character = chr(int(escape[1], 16))
    is_half_a_line_end = character == "\r" and escape[2]
    return (" " if is_half_a_line_end else character).rjust(len(escape[0]))


def one_line(text: str) -> str:
    return " ".join(_spaced(text).split())


def lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this does not end a line at a form feed."""
    return _LINE_END.split(text) if "\r" in text else text.split("\n")


def composed(word: str) -> str:
    """Precomposed accents, no soft hyphens, and no hyphen where a line broke the word."""
    if word.isascii() and "-" not in word:
        return word
    return unicodedata.normalize("NFC", _LINE_HYPHEN.sub("", word).replace("\xad", "") or word)


@per_word
def folded(word: str) -> str:
    """Lower case and no accents."""
    if word.isascii() and "-" not in word:
        return word.lower()
    return _MARKS.sub("", unicodedata.normalize("NFKD", composed(word)).lower()) or word
