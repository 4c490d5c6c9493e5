import io
import json
import zipfile
from pathlib import Path

import pytest
from support import REPORT, cli, covered, read_all, read_one, write

from cantemist_uima.core import limits
from cantemist_uima.core.cas import add, new_cas
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.formats.inputs import zips
from cantemist_uima.formats.options import Layer
from cantemist_uima.formats.uima.xmi_reader import read_xmi
from cantemist_uima.formats.uima.xmi_writer import write_xmi
from cantemist_uima.formats.uima.xml import parse_typesystem, typesystem_from


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def export(user, word):
    """A document as INCEpTION zips it, with the word on a custom layer."""
    system = parse_typesystem(new_cas("").typesystem.to_xml().encode())
    layer = system.create_type("webanno.custom.Tumor")
    for feature in ("clase", "cie"):
        system.create_feature(layer, feature, "uima.cas.String")
    cas = read_xmi(write_xmi(new_cas(REPORT), "a").encode(), typesystem_from(system.to_xml().encode()), "a")
    add(cas, layer.name, begin=REPORT.index(word), end=REPORT.index(word) + len(word), clase="T", cie="8000/6")
    return zipped({f"{user}.xmi": write_xmi(cas, "a"), "TypeSystem.xml": system.to_xml()})


def project(**more):
    members = {
        "exportedproject.json": "{}",
        "annotation/nota.txt/INITIAL_CAS.zip": export("INITIAL_CAS", "La"),
    }
    return write(
        Path("project.zip"),
        zipped(members | {"annotation/nota.txt/user1.zip": export("user1", "carcinoma")} | more),
    )


def test_a_document_zip_with_a_custom_layer():
    path = write(Path("nota.zip"), export("user1", "metástasis"))
    cli(
        "convert",
        path,
        "-o",
        "out",
        "--to",
        "brat",
        "--layer",
        "Tumor",
        "--label-feature",
        "clase",
        "--code-feature",
        "cie",
    )
    assert Path("out/nota.ann").read_text("utf-8") == "T1\tT 67 77\tmetástasis\n#1\tAnnotatorNotes T1\t8000/6\n"
    assert (
        "To read one of webanno.custom.Tumor, give --layer" in cli("convert", path, "-o", "out", "--to", "brat").stderr
    )
    assert (
        "Did you mean 'clase'"
        in cli(
            "convert",
            path,
            "-o",
            "o",
            "--to",
            "brat",
            "--layer",
            "Tumor",
            "--label-feature",
            "class",
            status=1,
        ).stderr
    )


def test_a_project_gives_the_curated_version_or_a_users():
    path = project(**{"curation/nota.txt/CURATION_USER.zip": export("CURATION_USER", "metástasis")})
    assert covered(read_all(path, layer=Layer("Tumor"))["nota"]) == ["metástasis"]
    assert covered(read_one(path, layer=Layer("Tumor"), user="user1")) == ["carcinoma"]
    cli("train", "crf", path, "--layer", "Tumor", "--label-feature", "clase", "--model", "model")
    assert '"T"' in Path("model/manifest.json").read_text("utf-8")


def test_a_project_without_curation_lists_its_users():
    assert "Name an annotator with --user: user1." in cli("train", "crf", project(), status=2).stderr


@pytest.mark.parametrize("member", ["../a.txt", "/tmp-a.txt", "x\\..\\..\\a.txt", "C:/a.txt"])
def test_a_member_may_not_point_outside(member):
    assert (
        "points outside the zip"
        in cli("run", "default", write(Path("in/a.zip"), zipped({member: "x"})), status=1).stderr
    )


def test_unpacked_size_is_limited(monkeypatch):
    path = write(Path("a.zip"), zipped({"big.txt": "a" * (limits.TEXT_BYTES + 1), "small.txt": "Presenta metástasis."}))
    result = cli("run", "default", path, status=1)
    assert (
        "big.txt: it holds 8,000,005 bytes, past the limit of 8,000,004 bytes" in result.stderr
        and "metástasis" in result.stdout
    )
    monkeypatch.setattr(zips, "ARCHIVE_BYTES", 2 * limits.MEGABYTE)
    assert "unpacked, it holds 8.0 MB, past the limit of 2 MB" in cli("run", "default", path, status=1).stderr


def project_with_states(slash=""):
    states = {"a.txt": ("CURATION_FINISHED", "IGNORE"), "b.txt": ("CURATION_IN_PROGRESS", "FINISHED")}
    description = {
        "source_documents": [{"name": name, "state": state} for name, (state, _) in states.items()],
        "annotation_documents": [{"name": name, "user": "eva", "state": state} for name, (_, state) in states.items()]
        + [{"name": "a.txt", "user": "leo", "state": "IN_PROGRESS"}],
    }
    xmi = write_xmi(new_cas(REPORT), "a")
    members = {f"curation/{name}/CURATION_USER.xmi": xmi for name in states}
    members |= {f"annotation/{name}/eva.xmi": xmi for name in states} | {"annotation/a.txt/leo.xmi": xmi}
    members = {slash + name: content for name, content in members.items()}
    return write(Path("project.zip"), zipped(members | {"exportedproject.json": json.dumps(description)}))


@pytest.mark.parametrize("slash", ["", "/"])
def test_only_finished_work_is_read(slash, caplog):
    path = project_with_states(slash)
    assert (list(read_all(path)), list(read_all(path, user="eva"))) == (["a"], ["b"])
    assert "b.txt (CURATION_IN_PROGRESS)" in caplog.text and "a.txt (IGNORE)" in caplog.text
    with pytest.raises(DocumentError, match="leo has finished no document"):
        read_all(path, user="leo")


@pytest.mark.parametrize("more", [{}, {"exportedproject.json": "{}"}])
def test_webanno_tsv_is_named(more):
    path = write(Path("a.zip"), zipped({"curation/a.txt/CURATION_USER.tsv": "#FORMAT=WebAnno TSV 3.3\n"} | more))
    with pytest.raises(DocumentError, match=r"WebAnno TSV.*UIMA CAS XMI"):
        read_all(path)
