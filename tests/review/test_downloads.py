import io
import json
from zipfile import ZipFile


def test_a_standards_folder_comes_as_a_zip_of_the_filtered_cases(person):
    def download(name):
        sent = person.client.get(f"/export?site_group=C34&to={name}")
        return sent.headers["Content-Disposition"].rstrip('"'), sent.content

    name, content = download("canreg5")
    assert name.endswith("-canreg5.txt") and [row[:3] for row in content.split(b"\r\n")] == [
        b"Reg",
        b"102",
        b"103",
        b"",
    ]
    name, content = download("omop")
    with ZipFile(io.BytesIO(content)) as tables:
        assert name.endswith("-omop.zip") and b"102\t\tno year of birth" in tables.read("left_out.tsv")
        assert "person.csv" in tables.namelist() and not any(file.startswith(".") for file in tables.namelist())
    with ZipFile(io.BytesIO(download("mcode")[1])) as bundles:
        patients = [json.loads(bundles.read(file))["entry"][0]["resource"] for file in bundles.namelist()]
        assert [one["identifier"][0]["value"] for one in patients] == ["102", "103"]
