import re
import shutil
import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import pytest
from registries import COLON, add
from submissions import NOTES, csv_rows, written
from support import SHARED, cli, contents, write

from cantemist_uima import CantemistError
from cantemist_uima.cases import Status

FIELD_LIST = SHARED / "standards" / "omop" / "OMOP_CDMv5.4_Field_Level.csv"
#: Made-up ids, but for those of the model itself.
CONCEPTS = [
    (1, 'Lobular "carcinoma', "Condition", "ICDO3", "", "8520/3-C50.3"),
    (2, "Its standard", "Condition", "SNOMED", "S", "123"),
    (3, "Tongue", "Condition", "ICDO3", "S", "8070/3-C01.9"),
    (4, "FEMALE", "Gender", "Gender", "S", "F"),
    (5, "millimeter", "Unit", "UCUM", "S", "mm"),
    (6, "megameter", "Unit", "UCUM", "S", "Mm"),
    (7, "ER", "Measurement", "LOINC", "S", "16112-5"),
    (8, "Positive", "Meas Value", "SNOMED", "S", "10828004"),
    (9, "ECOG, in another domain", "Observation", "LOINC", "S", "89247-1"),
    (10, "Lobular", "Observation", "ICDO3", "S", "8520/3"),
    (11, "A namesake", "Drug", "NDC", "S", "16112-5"),
    (1147127, "condition_occurrence_id", "Metadata", "CDM", "S", "x"),
]
RELATIONSHIPS = [(1, 3, "Is a", ""), (1, 0, "Maps to", "D"), (1, 2, "Maps to", "")]


@pytest.fixture
def athena():
    for name, header, rows in (
        ("CONCEPT", "concept_id concept_name domain_id vocabulary_id standard_concept concept_code", CONCEPTS),
        ("CONCEPT_RELATIONSHIP", "concept_id_1 concept_id_2 relationship_id invalid_reason", RELATIONSHIPS),
    ):
        write(Path(f"athena/{name}.csv"), "".join("\t".join(map(str, row)) + "\n" for row in (header.split(), *rows)))
    return "athena"


def tables(registry, **settings):
    return {file.stem: csv_rows(file) for file in written(registry, "omop", **settings).glob("*.csv")}


def column_definition(field):
    name, kind = field["cdmFieldName"].strip('"'), field["cdmDatatype"].lower()
    parts = [f'"{name}"', {"integer": "INTEGER", "float": "REAL"}.get(kind, "TEXT")]
    parts += ["NOT NULL"] * (field["isRequired"] == "Yes") + ["UNIQUE"] * (field["isPrimaryKey"] == "Yes")
    if length := re.fullmatch(r"varchar\((\d+)\)", kind):
        parts.append(f'CHECK (length("{name}") <= {length[1]})')
    parts += [f'CHECK (date("{name}") IS "{name}")'] * (kind == "date")
    parts += [f'CHECK (abs("{name}") < 2147483648)'] * (kind == "integer")
    if field["isForeignKey"] == "Yes":
        parts.append(f"REFERENCES {field['fkTableName']} ({field['fkFieldName']})")
    return " ".join(parts)


def load(folder, database):
    """Into the tables of the official list, and the made-up vocabulary."""
    fields = defaultdict(list)
    for field in csv_rows(FIELD_LIST, "latin-1"):
        fields[field["cdmTableName"].lower()].append(field)
    fields["concept"] = fields["concept"][:1]
    for table, own in fields.items():
        database.execute(f"CREATE TABLE {table} ({', '.join(map(column_definition, own))}) STRICT")
    database.executemany("INSERT INTO concept VALUES (?)", [(0,), *(row[:1] for row in CONCEPTS)])
    for file in folder.glob("*.csv"):
        names = [field["cdmFieldName"].strip('"') for field in fields[file.stem]]
        rows = csv_rows(file)
        assert list(rows[0]) == names
        cells = ([cell or None for cell in row.values()] for row in rows)
        database.executemany(f"INSERT INTO {file.stem} VALUES ({', '.join('?' * len(names))})", cells)


@pytest.mark.skipif(not FIELD_LIST.exists(), reason="set CANTEMIST_UIMA_SHARED to the real data")
@pytest.mark.parametrize("is_mapped", [False, True])
def test_the_tables_load_with_every_key_length_and_required_column(registry, ana, athena, is_mapped):
    long = "Varón de 60 años. \0" + COLON
    add(registry, ("d" * 300, "p" * 60 + "1", "2024-01-01", long), ("U", "p" * 60 + "2", "", long))
    ana.set_values(2, {"incidence_date": "2019"})
    settings = {"omop_vocabulary": athena, "omop_placeholder_year": 1800} if is_mapped else {}
    with closing(sqlite3.connect(":memory:")) as database:
        load(written(registry, "omop", **settings), database)
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
        # The list does not mark these as keys.
        for stray in (
            "note_nlp WHERE note_id NOT IN (SELECT note_id FROM note)",
            "measurement WHERE (person_id, measurement_event_id) NOT IN "
            "(SELECT person_id, condition_occurrence_id FROM condition_occurrence)",
            "measurement JOIN observation_period USING (person_id) WHERE measurement_date "
            "NOT BETWEEN observation_period_start_date AND observation_period_end_date",
            "person GROUP BY person_source_value HAVING count(*) > 1",
        ):
            assert database.execute(f"SELECT * FROM {stray}").fetchall() == [], stray
        assert database.execute("SELECT count(*) FROM person").fetchone() == (8 if is_mapped else 6,)


def test_people_tumours_and_measurements_hold_our_codes(registry, ana):
    ana.set_status(2, Status.REJECTED)
    found = tables(registry)
    people = [(one["person_source_value"], one["gender_source_value"], one["year_of_birth"]) for one in found["person"]]
    assert people[:2] == [("001", "female", "1965"), ("002", "male", "1954")] and ("005", "female", "1983") in people
    breast, lymphoma = found["condition_occurrence"]
    assert (breast["condition_source_value"], breast["condition_start_date"]) == ("8520/3-C50.3", "2024-01-29")
    assert lymphoma["condition_source_value"].startswith("9650/3")
    assert {
        ("size_mm", "23", "23", "2024-02-06"),
        ("ki67", "22.5", "22.5", "2024-02-06"),
        ("her2", "negative", "", "2024-02-06"),
        ("ecog", "0", "0", "2025-06-01"),
        ("metastasis_sites", "bone", "", "2025-06-01"),
        ("metastasis_sites", "liver", "", "2025-06-01"),
    } < {
        (one["measurement_source_value"], one["value_source_value"], one["value_as_number"], one["measurement_date"])
        for one in found["measurement"]
    }
    cells = (item for rows in found.values() for row in rows for item in row.items())
    assert {cell for column, cell in cells if column.endswith("concept_id")} == {"", "0"}


def test_each_mention_has_its_offset_and_status(registry):
    found = tables(registry)
    texts = {note["note_id"]: note["note_text"] for note in found["note"]}
    assert list(texts.values())[:2] == [NOTES[0][3], NOTES[1][3]]
    assert all(
        texts[one["note_id"]].startswith(one["lexical_variant"], int(one["offset"])) for one in found["note_nlp"]
    )
    named = [one for one in found["note_nlp"] if "Label=MORFOLOGIA" in one["term_modifiers"]]
    second = {one["lexical_variant"].split()[0]: one for one in named if one["note_id"] == "2"}
    assert [second[words]["term_exists"] for words in ("Carcinoma", "melanoma", "linfoma")] == list("YNN")
    assert "Negation=true" in second["melanoma"]["term_modifiers"]
    assert "Subject=family" in second["linfoma"]["term_modifiers"]
    assert named[-1]["term_exists"] == "N" and "Uncertain=true" in named[-1]["term_modifiers"]


def test_what_has_no_year_of_birth_or_no_date_is_listed_or_given_the_users_year(registry, ana, caplog):
    add(registry, ("U", "001", "", COLON))
    assert "003" not in [one["person_source_value"] for one in tables(registry)["person"]]
    assert [tuple(row.values()) for row in csv_rows("omop/left_out.tsv", delimiter="\t")] == [
        ("001", "U", "document with no date"),
        ("001", "8140/3-C18.7", "tumour with no date"),
        ("003", "", "no year of birth"),
    ]
    assert "year of birth and they have none: 1." in caplog.text and "date and they have none: 2." in caplog.text
    found = tables(registry, omop_placeholder_year=1800)
    assert found["person"][2]["year_of_birth"] == "1800" and not Path("omop/left_out.tsv").exists()
    assert found["observation_period"][0]["observation_period_start_date"] == "2024-01-29"


def test_an_age_is_of_its_document_and_not_of_an_old_tumour(registry):
    add(registry, ("O", "009", "2024-01-10", "Varón de 80 años. Adenocarcinoma de próstata diagnosticado en 2010."))
    assert tables(registry)["person"][-1]["year_of_birth"] == "1944"


@pytest.mark.parametrize("is_zipped", [False, True])
def test_concept_ids_come_from_the_users_download(registry, athena, is_zipped):
    found = tables(registry, omop_vocabulary=shutil.make_archive("v5", "zip", athena) if is_zipped else athena)

    def ids(table, *columns):
        return [tuple(int(row[f"{column}_concept_id"] or 0) for column in columns) for row in found[table]]

    assert ids("condition_occurrence", "condition_source", "condition") == [(1, 2), (3, 3), (0, 0)]
    assert ids("person", "gender")[:2] == [(4,), (0,)] and (10,) in ids("note_nlp", "note_nlp")
    measured = set(ids("measurement", "measurement_source", "measurement", "value_as", "unit"))
    assert measured == {(7, 7, 8, 0), (0, 0, 0, 5), (9, 0, 0, 0), (0, 0, 0, 0)}
    assert set(ids("measurement", "meas_event_field", "measurement_type")) == {(1147127, 0)}


def test_a_wrong_download_is_refused_by_name(registry, athena):
    def refusal(path):
        arguments = ("run", "registry", "none.txt", "--to", "omop", "--omop-vocabulary", path)
        return " ".join(cli(*arguments, status=2).stderr.split())

    assert "No such file" in refusal("absent.zip") and "has no CONCEPT.csv" in refusal(".")
    concepts = Path(athena, "CONCEPT.csv")
    write(concepts, concepts.read_text() + "12\tcut")
    with pytest.raises(CantemistError, match=r"CONCEPT\.csv: it is damaged"):
        tables(registry, omop_vocabulary=athena)
    write(concepts, "a,b\n")
    assert "no column concept_id" in refusal(athena)


def test_no_table_is_replaced_beside_one_that_is_someones(registry, ana):
    write(Path("theirs/person.csv"), "mine")
    with pytest.raises(CantemistError, match=r"person\.csv was not written by a run"):
        written(registry, "omop", "theirs")
    assert contents(Path("theirs")) == {"person.csv": b"mine"}
    before = contents(written(registry, "omop")) | {"person.csv": b"edited"}
    write(Path("omop/person.csv"), "edited")
    ana.set_values(3, {"age": 50})
    with pytest.raises(CantemistError, match="no table is replaced"):
        written(registry, "omop")
    assert contents(Path("omop")) == before
