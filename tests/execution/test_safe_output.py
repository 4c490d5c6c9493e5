"""No run destroys bytes that a run did not write."""

import json
import os
import random
import re
import shutil
import sys
from itertools import count
from pathlib import Path

import pytest
from support import REPORT, ROOT, cli, contents, write, write_corpus
from typer.testing import CliRunner

from cantemist_uima.cli.app import app

EDIT = b"\n#9\tAnnotatorNotes T1\trevisado\n"
STORED = ROOT / "tests/stored/runs"


def edit(path, addition=EDIT):
    return write(path, path.read_bytes() + addition).read_bytes()


def named_copies(message):
    return [Path(name).read_bytes() for name in re.findall(r"kept as (\S+)", message)]


@pytest.fixture
def corpus():
    return write_corpus(Path("in"), 3)


@pytest.mark.parametrize(("to", "name"), [("brat", "doc1.ann"), ("xmi", "doc1.xmi")])
def test_a_corrected_document_is_left_until_overwrite(corpus, to, name):
    command = ("convert", corpus, "-o", "out", "--to", to)
    cli(*command)
    original, corrected = Path("out", name).read_bytes(), edit(Path("out", name))
    assert f"{name} has been changed since it was written" in cli(*command, "--resume").stderr
    assert "2 documents, 8 mentions, 1 failed" in cli(*command, status=1).stderr
    assert Path("out", name).read_bytes() == corrected
    cli(*command, "--resume", "--overwrite")
    assert Path("out", name).read_bytes() == original and "Warning" not in cli(*command).stderr


@pytest.mark.parametrize("text", [b"Otro texto.", b"\xff"])
def test_corrections_keep_their_text_when_the_input_changes_or_breaks(text):
    command = ("convert", write(Path("in/a.txt"), REPORT).parent, "-o", "out", "--to", "brat", "--resume")
    cli(*command)
    edit(Path("out/a.ann"))
    before = contents(Path("out"))
    write(Path("in/a.txt"), text)
    assert "a.ann has been changed" in cli(*command, status=1).stderr
    assert contents(Path("out")) == before


def test_a_text_is_not_replaced_under_annotations_that_a_person_began():
    command = ("convert", write(Path("in/a.txt"), REPORT), "-o", "out", "--to", "text")
    cli(*command)
    write(Path("out/a.ann"), "T1\tX 3 10\tbiopsia\n")
    cli(*command)
    write(Path("in/a.txt"), "Otro texto.")
    assert "a.ann was not written by a run" in cli(*command, status=1).stderr
    assert Path("out/a.txt").read_text("utf-8") == REPORT


@pytest.mark.parametrize("out", ["gold", "in/gold"])
def test_gold_files_stay(out):
    before = contents(write_corpus(Path(out), 2))
    write(Path("in/doc0.txt"), before["doc0.txt"])
    write(Path("in/doc1.txt"), REPORT)
    for _ in range(2):
        assert cli("convert", "in", "-o", out, "--to", "brat", status=1).stderr.count("was not written by a run") == 2
        assert contents(Path(out)) == before


def test_a_foreign_type_system_is_joined_and_a_copy_kept(corpus):
    theirs = (ROOT / "tests/stored/1/xmi/TypeSystem.xml").read_bytes()
    write(Path("out/TypeSystem.xml"), theirs)
    assert named_copies(cli("convert", corpus, "-o", "out", "--to", "xmi").stderr) == [theirs]
    assert "Warning" not in cli("convert", corpus, "-o", "out", "--to", "xmi").stderr


def test_an_edited_index_is_left(corpus):
    cli("convert", corpus, "-o", "out", "--to", "html")
    edited = edit(Path("out/index.html"))
    assert "index.html has been changed" in cli("convert", corpus, "-o", "out", "--to", "html").stderr
    assert Path("out/index.html").read_bytes() == edited


def test_a_namesake_in_a_second_batch_does_not_cost_the_first_its_result():
    cli("convert", write(Path("one/a.txt"), REPORT), "-o", "out", "--to", "text")
    result = cli("convert", write(Path("two/a.txt"), "Otra."), "-o", "out", "--to", "text", "--resume")
    assert named_copies(result.stderr) == [REPORT.encode()] and contents(Path("out")) == {"a.txt": b"Otra."}


def test_an_edited_table_is_kept_beside_the_new_one_and_is_no_input(corpus):
    command = ("convert", corpus, "-o", "in/out.csv")
    cli(*command)
    original = Path("in/out.csv").read_bytes()
    for number in (1, 2):
        edited = edit(Path("in/out.csv"), b"%d;nota\n" % number)
        assert named_copies(cli(*command).stderr) == [edited]
    edit(Path("in/out.csv"))
    assert not named_copies(cli(*command, "--overwrite").stderr) and Path("in/out.csv").read_bytes() == original


def test_a_foreign_table_is_kept_unless_it_is_empty(corpus):
    for content, copies in ((b"mine", [b"mine"]), (b"", [])):
        table = write(Path(f"out{len(content)}.jsonl"), content)
        assert named_copies(cli("convert", corpus, "-o", table).stderr) == copies


@pytest.mark.parametrize("flags", [(), ("--resume",)])
def test_a_document_that_now_fails_leaves_no_result(corpus, flags):
    for out in (("out", "--to", "brat"), ("out.jsonl",)):
        cli("convert", corpus, "-o", *out)
    complete = Path("out.jsonl").read_bytes()
    write(corpus / "doc1.txt", b"\xff")
    cli("convert", corpus, "-o", "out", "--to", "brat", *flags, status=1)
    assert not list(Path("out").rglob("doc1.*"))
    for copies in ([complete], []):
        assert named_copies(cli("convert", corpus, "-o", "out.jsonl", *flags, status=1).stderr) == copies
    assert "doc1" not in Path("out.jsonl").read_text("utf-8")


def test_a_table_that_cannot_be_read_does_not_replace_a_complete_result(corpus):
    command = ("convert", corpus, "-o", "out.jsonl")
    write(corpus / "more.csv", "id,text\n1,uno\n2,dos\n")
    cli(*command)
    complete = Path("out.jsonl").read_bytes()
    write(corpus / "more.csv", "clave,nota\n1,uno\n2,dos\n")
    assert "more.csv was not read whole" in cli(*command, status=1).stderr
    assert Path("out.jsonl").read_bytes() == complete
    # Once a table is known to be partial, a newer partial one may replace it.
    cli(*command, "--overwrite", status=1)
    write_corpus(corpus, 4)
    cli(*command, status=1)
    assert "doc3" in Path("out.jsonl").read_text("utf-8")


def test_a_folder_that_was_an_output_still_gives_its_own_inputs():
    write(Path("in/2024/a.txt"), REPORT)
    write(Path("in/batch.run/b.txt"), REPORT)
    cli("convert", "in/2024", "-o", "in/2024", "--to", "xmi")
    result = cli("convert", "in", "-o", "out", "--to", "text")
    assert sorted(contents(Path("out"))) == ["a.txt", "b.txt"] and "2024" in result.stderr


@pytest.mark.parametrize("flags", [(), ("--resume",)])
def test_a_folder_from_before_digests_were_kept(flags):
    shutil.copytree(STORED / "1", Path(), dirs_exist_ok=True)
    command = ("convert", "in", "-o", "brat", "--to", "brat")
    corrected = edit(Path("brat/a.ann"))
    message = cli(*command, *flags).stderr
    if flags:
        assert "2 from the earlier run" in message and Path("brat/a.ann").read_bytes() == corrected
        message = cli(*command).stderr
    assert named_copies(message) == [corrected] and Path("brat/.run/kept-1/a.txt").exists()
    assert "Warning" not in cli(*command).stderr

    earlier = Path("table.jsonl").read_bytes()
    assert named_copies(cli("convert", "in", "-o", "table.jsonl", *flags).stderr) == [earlier]
    cli("convert", "in", "-o", "fresh.jsonl")
    assert Path("table.jsonl").read_bytes() == Path("fresh.jsonl").read_bytes()


def test_an_older_run_of_another_pipeline_is_done_again_on_resume():
    shutil.copytree(STORED / "1", Path(), dirs_exist_ok=True)
    assert "every document is done again" in cli("run", "regex", "in", "-o", "brat", "--to", "brat", "--resume").stderr


def test_a_stored_journal_and_ledger_of_version_2():
    shutil.copytree(STORED / "2", Path(), dirs_exist_ok=True)
    assert json.loads(Path("brat/.run/record.json").read_bytes())["format_version"] == 2
    corrected = edit(Path("brat/a.ann"))
    assert "1 document, 1 mention, 1 failed" in cli("convert", "in", "-o", "brat", "--to", "brat", status=1).stderr
    assert Path("brat/a.ann").read_bytes() == corrected


def invoke(*arguments):
    """With any exit status."""
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


WRITING_CODE = ("journal.py", "ledger.py", "publisher.py", "output_files.py", "core/files.py")
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def killed_after(lines, *arguments, watched=WRITING_CODE):
    """Run the command in a process that dies without tidying up after so many watched lines. False if it ends first."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] != 0

    def trace(frame, event, argument):
        nonlocal lines
        if (lines := lines - 1) < 0:
            os._exit(9)
        return trace

    sys.settrace(lambda frame, *_: trace if frame.f_code.co_filename.endswith(watched) else None)
    try:
        invoke(*arguments)
    finally:
        os._exit(0)


@needs_fork
def test_a_kill_at_any_line_leaves_files_that_the_next_run_may_replace():
    command = ("convert", "a.txt", "-o", "out", "--to", "text", "--resume")
    for lines in count():
        write(Path("a.txt"), f"Antes {lines}")
        assert "Warning" not in cli(*command).stderr and contents(Path("out")) == {"a.txt": b"Antes %d" % lines}
        write(Path("a.txt"), f"Luego {lines}")
        if not killed_after(lines, *command, watched=("output_files.py",)):
            break
    assert lines > 10


@needs_fork
@pytest.mark.parametrize("seed", range(int(os.environ.get("CANTEMIST_UIMA_SEEDS", 4))))
def test_every_edit_survives_runs_resumes_changed_inputs_and_kills(seed):
    rng = random.Random(seed)
    to, out = [("brat", "out"), ("xmi", "out"), ("jsonl", "out/table.jsonl"), ("html", "out")][seed % 4]
    batches = [write_corpus(Path(name), 3, seed=rng.random()) for name in ("one", "two")]
    latest_edits, edited_stems = {}, set()
    for step in range(40):
        batch = batches[rng.random() < 0.2]
        command = ("convert", batch, "-o", out, "--to", to, *["--resume"] * rng.randrange(2))
        results = sorted(file for file in Path("out").glob("*.*") if file.name.startswith(("doc", "table.jsonl")))
        match rng.choices(["run", "kill", "edit", "foreign", "input", "break"], [4, 6, 2, 0.3, 3, 1])[0]:
            case "run":
                message = invoke(*command).stderr
                assert "Cannot write" not in message
                # A kill never makes a file of ours look like someone's.
                assert set(re.findall(r"out.(\w+)\.\w+ (?:has been changed|was not written)", message)) <= edited_stems
            case "kill":
                killed_after(rng.randrange(700), *command)
            case "edit" if files := [file for file in results if file.is_file()]:
                file = rng.choice(files)
                earlier, mark = file.read_bytes(), b"<!-- edit %d -->" % step
                latest_edits.pop(earlier, None)
                latest_edits[edit(file, mark)] = file
                edited_stems.add(file.stem)
            case "foreign" if not (file := Path(f"out/doc2.{'ann' if to == 'brat' else to}")).exists():
                latest_edits[write(file, f"mine {step}").read_bytes()] = file
                edited_stems.add(file.stem)
            case "input":
                write_corpus(batch, rng.randint(1, 3), seed=rng.random())
            case "break":
                write(batch / f"doc{rng.randrange(3)}.txt", b"\xff")
        assert latest_edits.keys() <= {file.read_bytes() for file in Path("out").rglob("*") if file.is_file()}

    write_corpus(batch, 3)
    cli(*command, "--overwrite")
    cli("convert", batch, "-o", out.replace("out", "fresh"), "--to", to)
    assert contents(Path("fresh")).items() <= contents(Path("out")).items()


@pytest.mark.parametrize("out", ["t.csv", "pages"])
def test_forgetting_reviewed_never_costs_the_corrected_output(out):
    write(Path("in/a.txt"), "Carcinoma y melanoma.")
    write(Path("in/a.ann"), "T1\tMORFOLOGIA_NEOPLASIA 0 9\tCarcinoma\n")
    command, file = ("run", "regex", "in", "-o", out), Path("pages/a.xmi" if out == "pages" else out)
    cli(*command)
    cli(*command, "--reviewed")
    corrected = file.read_bytes()
    for _ in range(2):
        assert "Add --reviewed" in cli(*command, status=2).stderr
    assert file.read_bytes() == corrected
    cli(*command, "--overwrite")
    assert file.read_bytes() != corrected and (out == "pages" or Path("t.kept-1.csv").read_bytes() == corrected)
    cli(*command)


def test_a_reviewed_run_that_wrote_nothing_protects_nothing():
    command = ("run", "regex", write(Path("a.txt"), "Melanoma."), "-o", "t.csv")
    cli(*command)
    cli(*command, "--reviewed", status=1)
    cli(*command)
