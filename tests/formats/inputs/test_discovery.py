from pathlib import Path

import pytest
from support import read_all, write

from cantemist_uima import CantemistError


def test_no_folder_is_passed_over_without_a_word(caplog):
    for number, folder in enumerate(["2024.run", "cantemist-extra", "cantemist-norm", "cantemist-ner", ".old"]):
        write(Path("in", folder, f"{number}.txt"), "Nevus.")
    assert list(read_all(Path("in"))) == ["0", "1", "2"]
    assert "and not cantemist-ner" in caplog.text and ".old: not read" in caplog.text


def test_an_older_workbook_gets_a_remedy():
    with pytest.raises(CantemistError, match=r"Save it as \.xlsx"):
        read_all(write(Path("a.xls"), "x"))


def test_column_options_without_a_table_are_pointed_out(caplog):
    read_all(write(Path("a.txt"), "Nevus."), patient_column="nhc")
    assert "No input is a table" in caplog.text
