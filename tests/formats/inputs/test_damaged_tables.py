"""Whatever damage one row gets, every other row is read whole, and no document holds two patients' words."""

import csv
import io
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write

from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.inputs.tables.reading import table_documents
from cantemist_uima.formats.options import ReadOptions

PIECES = [
    "Nódulo de 2,5 cm",
    "dolor, fiebre",
    'aguja de 2"',
    '"Bulto"',
    "estable; alta",
    "\n",
    "\r\n",
    "\n\n",
    ". ",
    " ",
]
ID_FORMS = ["{}", "{:06}", "n{}", "AP-2025/{}"]
DAMAGE = [b'"', b'""', b"\n", b",", b";", b"\t", b"\xe1", b"\x00", b"\\", b""]


def read(content, name="a.csv", **options):
    return list(table_documents(InputFile.at(write(Path(name), content)), ReadOptions(**options)))


def outcome(content, name="a.csv", **options):
    """Each text by its id, and the lines that fail."""
    documents = read(content, name, **options)
    failed = [d.origin.rpartition(", ")[2] for d in documents if d.error]
    return {d.name: d.content.decode() for d in documents if not d.error}, failed


@st.composite
def tables(draw):
    """The lines of a valid table, and its rows."""
    columns = draw(st.permutations(draw(st.sampled_from([["id", "text"], ["id", "text", "nhc"]]))))
    separator, form = draw(st.sampled_from(",;\t|")), draw(st.sampled_from(ID_FORMS))
    quoting, end = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])), draw(st.sampled_from(["\n", "\r\n"]))
    rows = []
    for number in range(1, draw(st.integers(3, 6)) + 1):
        before, after = ("".join(draw(st.lists(st.sampled_from(PIECES), max_size=3))) for _ in range(2))
        rows.append({"id": form.format(number), "text": f"{before}Caso~{number}~{after}.", "nhc": f"H00{number}"})

    def line(cells):
        csv.writer(stream := io.StringIO(), delimiter=separator, quoting=quoting).writerow(cells)
        return (stream.getvalue().removesuffix("\r\n") + end).encode()

    return [line(columns), *(line([row[name] for name in columns]) for row in rows)], rows


@given(tables())
def test_a_valid_table_is_read_whole(table):
    lines, rows = table
    assert outcome(b"".join(lines)) == ({row["id"]: row["text"] for row in rows}, [])


@given(tables(), st.data())
def test_damage_to_one_row_spares_the_others(table, data):
    lines, rows = table
    damaged = data.draw(st.integers(1, len(rows)))
    body = lines[damaged].rstrip(b"\r\n")
    at, cut = data.draw(st.integers(0, len(body))), data.draw(st.integers(0, 3))
    lines[damaged] = body[:at] + data.draw(st.sampled_from(DAMAGE)) + body[at + cut :] + lines[damaged][len(body) :]
    documents = read(b"".join(lines), encoding="utf-8")
    texts = [(d.name, d.content.decode()) for d in documents if not d.error]
    assert all(len(set(re.findall(r"Caso~(\d)~", text))) <= 1 for _, text in texts)
    reported = set()
    for document in documents:
        numbers = list(map(int, re.findall(r"line (\d+)", f"{document.origin} {document.error}")))
        reported |= set(range(min(numbers), max(numbers) + 1)) if document.error else set()
    for number, row in enumerate(rows, 1):
        first_line = len(b"".join(lines[:number]).splitlines()) + 1
        assert number == damaged or (row["id"], row["text"]) in texts or first_line in reported


@pytest.mark.parametrize(
    ("damaged", "lines"),
    [
        ('n2,"Quiste" del ovario.', ["line 3"]),
        ('n2,"Quiste del ovario.', ["line 3"]),
        ('n2,"Quiste del ovario.\nDolor, fiebre\nMide 2,5 cm.', ["line 3"]),
        ('n2,"Un "quiste" del ovario.\nDolor, fiebre"', ["line 3"]),
        ("n2,Quiste, grande.", ["line 3"]),
        ("n2", ["line 3"]),
        ("n2 Quiste.", ["line 3"]),
        ("Página 2", ["line 3"]),
        (",Quiste.", ["line 3"]),
        ("n2,No hay datos de\nmalignidad.", ["line 3"]),
        ("n2,No hay datos de\nmalignidad, por ahora.", ["line 3"]),
        ('n2,"Quiste.\nn5,"Otro" quiste.', ["line 3", "line 4"]),
        ("n2,Lesi\udcf3n.", ["line 3"]),
    ],
)
def test_a_bad_row_fails_alone_by_its_line(damaged, lines):
    content = f'id,text\nn1,Lipoma.\n{damaged}\nn3,Nevus.\nn4,"Mioma,\ngrande."\n'.encode(errors="surrogateescape")
    assert outcome(content, encoding="utf-8") == ({"n1": "Lipoma.", "n3": "Nevus.", "n4": "Mioma,\ngrande."}, lines)


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("row", ["{id} {text}", "{id} 2025-01-31 {text}", "{id} {text} 2025", "{text} {id}"])
def test_two_stray_quotes_do_not_merge_the_rows_between_them(separator, row):
    row = row.replace(" ", separator) + "\n"
    notes = {"11": '"Bulto.', "12": "Nevus.", "13": 'Aguja de 1"', "14": "Mioma."}
    header = row.format(id="id", text="text").replace("2025-01-31", "day").replace("2025", "year")
    texts, failed = outcome(header + "".join(row.format(id=key, text=text) for key, text in notes.items()))
    assert (texts, failed) == ({key: notes[key] for key in ("12", "13", "14")}, ["line 2"])


@pytest.mark.parametrize(
    ("separator", "note"),
    [
        (",", "Nódulo de\n2,5 cm"),
        (",", "Mide\n1,5 x 2,5 cm\n3, 4 y 5 libres"),
        ("\t", "Marcadores:\nCK7\tpositivo\nCK20\tnegativo"),
        (";", "Plan:\nalta; revisión\n"),
    ],
)
def test_a_quoted_note_may_have_lines_with_the_separator(separator, note):
    content = f'id{separator}text\n1{separator}"{note}"\n2{separator}Nevus.\n'
    assert outcome(content) == ({"1": note, "2": "Nevus."}, [])


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("ids", [("x", "B-77", "3"), ("9", "AP10", "ana"), ("2024/1", "H2", "c_3")])
def test_two_columns_tell_rows_apart_whatever_their_ids(separator, ids):
    notes = ['"Bulto en mama.', "Nevus.", 'Aguja de 1"']
    rows = [("id", "text"), *zip(ids, notes, strict=True)]
    assert outcome("\n".join(map(separator.join, rows))) == (dict(rows[2:]), ["line 2"])


def test_three_columns_tell_rows_apart_whatever_their_ids():
    content = 'id;nhc;text\nx;1;"Bulto.\nB-77;2;Nevus.\n3;3;Aguja de 1"\n'
    texts, failed = outcome(content)
    assert failed == ["line 2"] and texts == {"B-77": "Nevus.", "3": 'Aguja de 1"'}


def test_the_end_of_a_broken_text_does_not_pass_for_a_row():
    content = "text;id\nLipoma.;1\nNo hay datos de\nmalignidad.;2\nNevus.;3\n"
    assert outcome(content) == ({"1": "Lipoma.", "3": "Nevus."}, ["line 3"])


def test_notes_with_line_breaks_and_no_quotes_refuse_the_table():
    (refusal,) = read("id;text\n" + "".join(f"{n};Biopsia.\nSin datos de\nmalignidad.\n" for n in range(4)))
    assert refusal.whole_file and "its rows cannot be told apart" in refusal.error and "line 2" in refusal.error


def test_quotes_that_never_close_take_no_quadratic_time():
    *_, last = read("id,text\n" + 'n1",x,"y\n' * 2000)
    assert last.whole_file and "cannot be told apart" in last.error


@pytest.mark.parametrize(
    "damaged",
    ['{"id": 1}', "[1]", '{"id": 1, "text": "a', '{"id": 1, "text": "a", "id": 9}', '{"id": 1, "text": "\udce1"}'],
)
def test_a_first_json_record_fails_alone(damaged):
    content = f'{damaged}\n{{"id": 2, "text": "Nevus."}}\n'.encode(errors="surrogateescape")
    assert outcome(content, "a.jsonl", encoding="utf-8") == ({"2": "Nevus."}, ["line 1"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "a.csv",
            "Listado\n\nNº historia;Informe de alta\n1;Nevus.\n",
            "Its columns are: Nº historia, Informe de alta.",
        ),
        ("a.csv", "id;informe\n1;Nevus.\n", "--text-column. Its columns are: id, informe."),
        ("a.jsonl", '{"id": 1}\n{"id": 2, "nota": "Nevus."}\n', "Its columns are: id, nota."),
        ("a.jsonl", '{\n"id": 1\n}\n', "one whole object on each line"),
        ("a.csv", "id,text,text\n1,a,b\n", "2 columns are called 'text'"),
        ("a.csv", "id,text\n1,Nevus.\n".encode("utf-16-le"), "--encoding utf-16"),
        ("a.csv", b"id,text\n1,Lesi\xc3\xb3n\n2,Lesi\xf3n\n", "mixes two encodings"),
        ("a.tsv", "#FORMAT=WebAnno TSV 3.3\n\n#Text=Nevus\n1-1\t0-5\tNevus\n", "WebAnno TSV.*UIMA CAS XMI"),
    ],
)
def test_a_refused_table_gives_no_row_and_says_why(name, content, cause):
    (refusal,) = read(content, name)
    assert refusal.whole_file and re.search(cause, refusal.error) and "Nevus" not in refusal.error
