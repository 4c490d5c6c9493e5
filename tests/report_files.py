"""Invented reports as PDF, Word and HL7 files."""

import shutil
import subprocess
from io import BytesIO
from pathlib import Path

import docx
import pytest

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
SCAN = "q 595 0 0 842 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G /F /AHx ID 00ff80ff> EI Q"
LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -44 /O <{'ab' * 32}> /U <{'cd' * 32}> >> /ID [<01> <01>]"


def pdf(*pages, trailer="", page_keys=""):
    """Each page is a list of (x, distance from the top, text), or of PDF's own operators."""

    def drawn(item):
        if isinstance(item, str):
            return item
        x, y, text = item
        return f"BT /F 10 Tf {x} {842 - y} Td <{text.encode('cp1252').hex()}> Tj ET"

    font = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >> >> >>"
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for page in pages:
        stream, keys = "\n".join(map(drawn, page)), f"/MediaBox [0 0 595 842] /Resources {font} {page_keys}"
        objects.append(f"<< /Type /Page /Parent 2 0 R {keys} /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + end).encode()


def column(lines, x=60, top=130):
    return [(x, top + 13 * at, line) for at, line in enumerate(lines) if line]


def word(*blocks, header="", footer=""):
    """A block is a paragraph's text, or a table's rows."""
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = header
    document.sections[0].footer.paragraphs[0].text = footer
    for block in blocks:
        if isinstance(block, str):
            document.add_paragraph(block)
            continue
        table = document.add_table(len(block), len(block[0]))
        for row, texts in zip(table.rows, block, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
    return document


def saved(document):
    document.save(stream := BytesIO())
    return stream.getvalue()


def by_libreoffice(files, to, folder):
    profile = f"-env:UserInstallation={Path('office').absolute().as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", to, "--outdir", folder, *files]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return Path(folder)


def message(*texts, patient="7^^^^MR", report="B1", status="F", day="20240305", sent="20240310", born="", sex=""):
    """A text is the diagnosis, or a section's code and its text."""
    rows = [
        f"MSH|^~\\&|AP|LAB|||{sent}||ORU^R01|1|P|2.5.1",
        f"PID|1||{patient}||Gil^Ana||{born}|{sex}",
        f"OBR|1||{report}|11529-5|||{day}{'|' * 18}{status}",
    ]
    sections = (("22637-3", text) if isinstance(text, str) else text for text in texts)
    rows += [f"OBX|{number}|FT|{code}||{text}||||||{status}" for number, (code, text) in enumerate(sections, 1)]
    return "\r".join(rows) + "\r"
