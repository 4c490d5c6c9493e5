"""What the three standards share: the commands, the rules of a run's output, and a user's own field."""

import stat
from pathlib import Path

import pytest
from registries import table
from submissions import NOTES, bundles, csv_rows, resources, written
from support import cli, contents, write

from cantemist_uima import CantemistError
from cantemist_uima.fields import CanReg5, Choice, Concept, Field, Label, Mcode, Number, Omop, schema_of
from cantemist_uima.fields.base import declarations
from cantemist_uima.fields.base.places import STANDARDS


def run(source, to, out, *more, status=0):
    return cli("run", "registry", source, "--to", to, "-o", out, "--workers", "1", *more, status=status).stderr


def result(path):
    return contents(path) if path.is_dir() else {"": path.read_bytes()}


@pytest.mark.parametrize("to", STANDARDS)
def test_a_run_is_private_resumes_and_ignores_the_order_of_rows(to):
    source = table(*NOTES[:3])
    source.chmod(0o600)
    run(source, to, "a")
    files = [path for path in (Path("a"), *Path("a").rglob("*")) if path.is_file()]
    assert files and {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}
    run(table(*NOTES[1:3][::-1], path="b.csv"), to, "b", "--canreg5-name", "site=Other", "--mcode-transaction")
    assert "2 from the earlier run" in run(table(*NOTES[:3][::-1], path="b.csv"), to, "b", "--resume")
    assert result(Path("a")) == result(Path("b"))


def test_a_run_and_an_export_agree(registry):
    run(table(*NOTES), "canreg5", "run.csv", "--per-tumour")
    cli("cases", "export", registry.path, "--to", "canreg5", "-o", "cases.csv")
    assert csv_rows("run.csv") == csv_rows("cases.csv") and len(csv_rows("run.csv")) == 4


def test_an_input_with_a_tables_name_is_never_replaced():
    source = table(*NOTES, path="note.csv")
    assert "could overwrite the input" in run(source, "omop", ".", "--overwrite", status=2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("regex", "--to", "mcode"), "--to mcode needs a step that links tumours"),
        (("registry", "--to", "canreg5", "--canreg5-name", "Top"), "give a column and its name"),
        (("registry", "--to", "canreg5", "--canreg5-encoding", "ansi9"), "no such encoding"),
        (("registry", "--to", "mcode", "--mcode-system", "my hospital"), "needs a URI"),
    ],
)
def test_a_wrong_command_is_refused_before_any_work(arguments, cause):
    assert cause in cli("run", *arguments, write(Path("a.txt"), "Melanoma."), status=2).stderr
    assert not Path("out").exists()


def test_a_users_field_takes_its_places_from_the_stored_declaration(registry, ana, monkeypatch):
    own = Concept("https://lab.example/codes", "H")
    places = [CanReg5("MSI", codes={"high": "1"}, unknown="9"), Omop("observation")]
    places.append(Mcode("tumor-marker-test", Concept("LOINC", "43368-0"), {"high": own}))
    msi = Field("msi", Choice({"high": Label("unstable"), "stable": Label("stable")}), Label("MSI"), standards=places)
    weight = Field("weight", Number(1, 300, unit="kg"), Label("Weight"), standards=[Mcode("observation")])
    summary = {"fields": list(map(declarations.declaration, (msi, weight))), "kept": {}}
    monkeypatch.setattr(declarations, "_LOADED", {})
    registry.tables.declare([summary])
    ana.set_values(1, {"msi": "high", "weight": 60})
    assert [row["MSI"] for row in csv_rows(written(registry, "canreg5", "a.csv"))][:2] == ["1", "9"]
    observations = csv_rows(written(registry, "omop") / "observation.csv")
    assert ("msi", "high") in [(row["observation_source_value"], row["value_as_string"]) for row in observations]
    *_, marker, plain = resources(bundles(written(registry, "mcode"))["001"])
    assert marker["valueCodeableConcept"]["coding"] == [{"system": own.vocabulary, "code": "H"}]
    assert plain["valueQuantity"] == {"value": 60, "unit": "kg"} and "meta" not in plain
    assert [one.column for one in registry.schema.not_held("omop")][-1] == "weight"


@pytest.mark.parametrize(
    "declare",
    [
        lambda: Omop("measurements"),
        lambda: Mcode("marker"),
        lambda: Mcode("observation", Concept("Local", "1")),
        lambda: Field("x", Number(0, 1), Label("X"), standards={"omop": "measurement"}),
    ],
)
def test_a_wrong_place_is_refused_where_it_is_declared(declare):
    with pytest.raises(CantemistError):
        declare()


def test_what_a_standard_cannot_hold_is_listed():
    lacking = {standard: {field.column for field in schema_of().not_held(standard)} for standard in STANDARDS}
    assert "evidence" in set.intersection(*lacking.values()) and "site" not in set.union(*lacking.values())
    assert "grade" in lacking["canreg5"] and "margins" in lacking["mcode"] - lacking["omop"]


def test_a_bundle_that_a_failure_would_remove_is_kept_as_a_copy():
    run(table(*NOTES[2:4]), "mcode", "out")
    before = contents(Path("out"))
    assert "fewer failures" in run(table(NOTES[2], ("", *NOTES[3][1:])), "mcode", "out", status=1)
    assert list(bundles("out")) == ["002"] and contents(Path("out")) | contents(Path("out/.run/kept-1")) == before


def test_a_report_that_was_corrected_gives_no_mention():
    def message(status, text):
        request = f"OBR|1||B1||||20240101{'|' * 18}{status}"
        return (
            f"MSH|^~\\&|||||20240102||ORU^R01|{status}|P|2.5.1\rPID|1||7||||19600101|F\r{request}\rOBX|1|TX|||{text}\r"
        )

    run(write(Path("a.hl7"), message("F", "Melanoma nodular.") + message("C", "Nevus intradermico.")), "omop", "out")
    assert [row["note_text"].strip() for row in csv_rows("out/note.csv")] == ["Nevus intradermico."]
    assert csv_rows("out/condition_occurrence.csv") == []
