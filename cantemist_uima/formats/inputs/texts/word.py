"""The text of a Word file as it reads with its changes accepted: headers, body, notes and footers."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.limits import FILE_BYTES, WORD_XML_BYTES, check_size
from cantemist_uima.formats.inputs.decoding import decoded
from cantemist_uima.formats.inputs.texts.markup import plain_file
from cantemist_uima.formats.inputs.texts.numbering import Numbering
from cantemist_uima.formats.inputs.texts.symbols import SYMBOLS
from cantemist_uima.formats.inputs.zips import OLE_SIGNATURE, open_zip

Element = Any
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
#: Deleted and moved text, formatting, and the second copy of a text box that is kept for older programs.
_SKIPPED = ("del", "moveFrom", "pPr", "rPr", "sdtPr", "Fallback")


def word_text(content: bytes, encoding: str | None) -> str:
    if content.startswith(OLE_SIGNATURE):
        raise DocumentError(
            "it is an old .doc file, or is locked with a password. In Word, save it as .docx without a password. "
            "For many files: soffice --headless --convert-to docx *.doc"
        )
    if not content.startswith(b"PK"):
        # Many hospital systems give RTF or HTML the extension .doc.
        source = decoded(content, encoding)
        if (text := plain_file(source, None)) == source:
            raise DocumentError("not a readable Word file. Open it in Word, and save it as .docx.")
        return text
    with open_zip(BytesIO(content)) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
    check_size(sum(sizes.values()), FILE_BYTES, "unpacked, it")
    check_size(sum(size for name, size in sizes.items() if name.endswith(".xml")), WORD_XML_BYTES, "its XML")
    try:
        return _text(docx.Document(BytesIO(content)))
    except DocumentError:
        raise
    except Exception as error:  # python-docx lets out whatever a damaged part makes it raise
        raise DocumentError(f"not a readable Word file ({type(error).__name__}). Save it again as .docx.") from None


def _text(document: Any) -> str:
    body, related = document.element.body, document.part.related_parts
    if body.find(f".//{qn('w:altChunk')}") is not None:
        raise DocumentError("part of its text is an embedded file. Open it in Word, and save it again.")
    reader = _Reader(Numbering(_part(document, RELATIONSHIP_TYPE.NUMBERING)))

    def margin(name: str) -> list[str]:
        parts = (related[reference.get(qn("r:id"))] for reference in body.iter(qn(f"w:{name}Reference")))
        return list(dict.fromkeys(reader.text(part.element) for part in parts))

    if not (text := reader.text(body)):
        raise DocumentError("it has no text. If it holds a scan, run it through OCR first.")
    notes = [_part(document, kind) for kind in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)]
    parts = [*margin("header"), text, *(reader.text(note) for note in notes if note is not None), *margin("footer")]
    return "\n\n".join(filter(None, parts)).translate(SYMBOLS)


def _part(document: Any, kind: str) -> Element | None:
    parts = (link.target_part for link in document.part.rels.values() if link.reltype == kind)
    return next((parse_xml(part.blob) for part in parts), None)


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _child(element: Element, path: str) -> Element | None:
    return element.find("/".join(qn(f"w:{name}") for name in path.split("/")))


def _value(element: Element, path: str) -> str | None:
    """That of a property. One that is present without a value is on."""
    found = _child(element, path)
    return None if found is None else str(found.get(qn("w:val"), "1"))


def _is_on(element: Element, path: str) -> bool:
    return _value(element, path) not in (None, "0", "false", "off")


def _inside(element: Element, *names: str) -> Iterator[Element]:
    """Its nearest descendants of these names, through content controls and tracked insertions."""
    for child in element:
        if _name(child) in names:
            yield child
        elif _name(child) not in _SKIPPED:
            yield from _inside(child, *names)


class _Reader:
    """python-docx's own text leaves out insertions, content controls and text boxes, so the XML is walked."""

    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering

    def text(self, container: Element) -> str:
        blocks = (
            self._table(one) if _name(one) == "tbl" else self._paragraph(one) for one in _inside(container, "p", "tbl")
        )
        return "".join(blocks).strip()

    def _paragraph(self, paragraph: Element) -> str:
        text = "".join(self._pieces(paragraph))
        if _is_on(paragraph, "pPr/rPr/del") or _is_on(paragraph, "pPr/rPr/moveFrom"):
            # Its end was deleted, so it runs on into the next.
            return text
        label = self._numbering.label(_value(paragraph, "pPr/numPr/numId"), _value(paragraph, "pPr/numPr/ilvl"))
        return f"{label} {text}\n" if label and text.strip() else f"{text}\n"

    def _table(self, table: Element) -> str:
        """A line for each row and a tab between cells, so that an answer stays with its question."""
        written = []
        for row in _inside(table, "tr"):
            if _is_on(row, "trPr/del"):
                continue
            cells = [self.text(cell) for cell in _inside(row, "tc")]
            if any("\n" in cell for cell in cells[:-1]):
                written += _side_by_side([cell.split("\n") for cell in cells if cell])
            else:
                written.append("\t".join(cells).rstrip())
        return "".join(f"{line}\n" for line in written)

    def _pieces(self, element: Element) -> Iterator[str]:
        for child in element:
            name = _name(child)
            if name == "t":
                yield child.text or ""
            elif name in _CHARACTERS:
                yield _CHARACTERS[name]
            elif name == "sym":
                yield chr(0xF000 | int(child.get(qn("w:char")), 16) & 0xFF)
            elif name == "ffData":
                yield _form_answer(child)
            elif name == "txbxContent":
                yield f"\n{self.text(child)}\n"
            elif name not in _SKIPPED and not _is_unseen(child):
                yield from self._pieces(child)


def _side_by_side(cells: list[list[str]]) -> list[str]:
    """Questions in one cell and as many answers in the next are paired. Other cells follow one another."""
    is_checklist = len({len(cell) for cell in cells}) == 1 and not any(":" in line.rstrip(": ") for line in cells[0])
    return ["\t".join(row) for row in zip(*cells, strict=True)] if is_checklist else ["\n".join(c) for c in cells]


def _is_unseen(element: Element) -> bool:
    """Hidden or struck text, or the prompt of a control that nobody has filled in."""
    if _name(element) == "r":
        return any(_is_on(element, f"rPr/{name}") for name in ("vanish", "strike", "dstrike"))
    return _name(element) == "sdt" and _is_on(element, "sdtPr/showingPlcHdr")


def _form_answer(form: Element) -> str:
    """The state of a legacy form's box or list."""
    if _child(form, "checkBox") is not None:
        state = "checkBox/checked" if _child(form, "checkBox/checked") is not None else "checkBox/default"
        return "☒" if _is_on(form, state) else "☐"
    entries = [str(entry.get(qn("w:val"))) for entry in form.iter(qn("w:listEntry"))]
    return entries[int(_value(form, "ddList/result") or _value(form, "ddList/default") or 0)] if entries else ""
