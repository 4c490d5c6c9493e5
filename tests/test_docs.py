"""The manual's examples run. A `console` block is run and its output compared; an `sh` block is only parsed."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import reference
import typer
from support import ROOT, cli, write

from cantemist_uima.cli.app import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
#: As `wc -w` counts them. To add to a full manual, cut something that matters less.
WORD_LIMIT = 12_400
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def parse(arguments):
    command = typer.main.get_command(app)
    while hasattr(command, "commands"):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    command.make_context("example", arguments)


def steady(output):
    """Without times, or confidences, whose last digit depends on the processor's int8 arithmetic."""
    return re.sub(r" in [\d.]+ s| [01]\.\d\d(?=  )", "", output).splitlines()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@each_page
def test_examples(page, monkeypatch, capsys):
    for examples in ("docs/examples", "pipelines/examples"):
        shutil.copytree(ROOT / examples, examples)
    monkeypatch.syspath_prepend(Path.cwd())
    names = {}
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE):
        if file := re.match(r"# (\w+\.(?:py|yaml))\n", block):
            write(Path(file[1]), block)
        elif language == "python":
            exec(block, names)
            assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", block, re.MULTILINE)
        elif language == "console":
            for command, shown in re.findall(r"^\$ cantemist-uima (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
                printed = steady(cli(*shlex.split(command)).output)
                assert set(steady(shown)) <= set(printed), "\n".join(printed)
        elif language == "sh":
            for command in re.findall(r"cantemist-uima (.*)", block.replace("\\\n", "")):
                parse(shlex.split(command, comments=True))


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_links_to_every_page_and_picture():
    readme = PAGES[0].read_text("utf-8")
    assert [file.name for file in (ROOT / "docs").glob("*.*") if f"(docs/{file.name}" not in readme] == []


def test_the_manual_is_short():
    assert sum(len(page.read_text("utf-8").split()) for page in PAGES) <= WORD_LIMIT


def test_the_generated_tables_are_current():
    for page, content in reference.pages():
        assert page.read_text("utf-8") == content, "run: python tests/reference.py"


def test_the_architecture_page_lists_the_packages_folders():
    listed = re.findall(r"^  (\w+)/", (ROOT / "docs/architecture.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == sorted(path.name for path in (ROOT / "cantemist_uima").glob("[a-z]*/"))
