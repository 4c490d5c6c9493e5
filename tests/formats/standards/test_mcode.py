import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from registries import COLON, MELANOMA, add, document, table
from submissions import NOTES, bundles, resources, written
from support import ROOT, cli, contents, write

from cantemist_uima.cases import Status
from cantemist_uima.fields import Mcode, Omop, schema_of

VALIDATOR = ROOT / ".venv" / "fhir"
needs_validator = pytest.mark.skipif(
    not ((VALIDATOR / "package").is_dir() and shutil.which("node")),
    reason="needs Node, and the Medplum and mCODE packages that .ci/run installs",
)
MARKERS = dict.fromkeys(("er", "pr", "her2", "alk", "pdl1"), "equivocal") | {"ki67": 0, "kras": "wild_type"}
EVERYTHING = MARKERS | dict.fromkeys(("egfr", "nras", "braf"), "mutated") | {
    **{"tnm": "cT2 ypN1 pM1", "recurrence": True, "laterality": "bilateral", "incidence_date": "2019"},
    "metastasis_sites": list(schema_of()["metastasis_sites"].kind.values),
}  # fmt: skip


@pytest.fixture
def varied(registry, ana):
    """Every place in mCODE, and every status."""
    ana.set_values(2, EVERYTHING)
    ana.set_status(1, Status.CHECKED)
    ana.set_status(3, Status.REJECTED)
    ana.add_case(registry.find_patient("005"), {"site": "C70.0", "histology": "9530/0", "distant_metastasis": True})
    return registry


def code(concept):
    return concept["coding"][0]["code"]


def within(data):
    """Every object at any depth."""
    if isinstance(data, dict):
        yield data
    for part in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from within(part)


def test_a_bundle_holds_the_patient_and_the_case(registry):
    bundle = bundles(written(registry, "mcode"))["001"]
    (patient,), (primary,) = resources(bundle, "cancer-patient"), resources(bundle, "primary-cancer-condition")
    assert (patient["gender"], patient["birthDate"], primary["onsetDateTime"]) == ("female", "1965-09-14", "2024-01-29")
    assert [one["code"] for one in within(primary) if "system" in one and one["code"][0] in "C0123456789"] == [
        *("8520/3", "C50.3", "363346000", "C50.3", "24028007")
    ]
    assert [code(one["code"]) for one in resources(bundle, "secondary-cancer-condition")] == ["C79.5", "C78.7"]
    er, her2, ki67 = resources(bundle, "tumor-marker-test")
    assert [code(one["valueCodeableConcept"]) for one in (er, her2)] == ["10828004", "260385009"]
    assert (code(er["code"]), er["effectiveDateTime"], ki67["valueQuantity"]["value"]) == (
        "16112-5",
        "2024-02-06",
        22.5,
    )
    assert resources(bundle, "tumor-size")[0]["component"][0]["valueQuantity"]["value"] == 23
    assert resources(bundle, "ecog-performance-status")[0]["valueInteger"] == 0
    stated, derived = resources(bundle, "tnm-primary-tumor-category")
    assert (code(stated["code"]), stated["valueCodeableConcept"]["text"]) == ("384625004", "pT2")
    assert (code(derived["method"]), derived["valueCodeableConcept"]["text"]) == ("C188404", "T2")
    group = resources(bundle, "tnm-stage-group")[0]
    assert group["valueCodeableConcept"]["text"] == "IIA" and stated["id"] in group["hasMember"][0]["reference"]


def test_only_a_checked_case_is_confirmed_and_no_one_else_has_a_cancer(registry, ana):
    ana.set_status(1, Status.CHECKED)
    ana.set_status(3, Status.REJECTED)
    found = bundles(written(registry, "mcode"))

    def statuses(patient):
        return {one.get("status") or code(one["verificationStatus"]) for one in resources(found[patient])[1:]}

    assert [statuses(one) for one in ("003", "004", "005", "006")] == [
        *({"entered-in-error"}, {"unconfirmed", "preliminary"}, set(), set())
    ]
    assert {code(one["verificationStatus"]) for one in resources(found["001"], "condition")} == {"confirmed"}
    assert "mcode" not in json.dumps(found["005"]) and not resources(found["004"], "tnm-stage-group")
    add(registry, ("B-3", "001", "2025-07-01", "Carcinoma lobulillar de mama derecha. ECOG 3."))
    assert '"confirmed"' not in json.dumps(bundles(written(registry, "mcode"))["001"])


def ids(folder):
    return {one["id"] for bundle in bundles(folder).values() for one in resources(bundle)}


def test_ids_outlast_corrections_and_a_transaction_removes_what_is_gone(registry, ana):
    before = ids(written(registry, "mcode"))
    ana.set_values(1, {"site": "C34.1", "her2": "positive", "er": None})
    ana.set_status(3, Status.REJECTED)
    gone = before - ids(written(registry, "mcode", mcode_transaction=True))
    entries = [entry for bundle in bundles("mcode").values() for entry in bundle["entry"]]
    deleted = {one["request"]["url"].split("/")[1] for one in entries if one["request"]["method"] == "DELETE"}
    assert len(gone) >= 2 and gone < deleted and not deleted & ids("mcode")
    kept = [one for one in entries if "resource" in one]
    assert all(one["request"]["url"] == "{resourceType}/{id}".format_map(one["resource"]) for one in kept)
    assert {one["resource"]["id"] for one in kept if one["resource"]["resourceType"] == "Condition"} < before
    assert not before & ids(written(registry, "mcode", "other", mcode_system="https://other.example/ids"))


def test_a_runs_ids_outlast_a_new_number_and_a_stale_file_goes():
    def run(*notes):
        cli("run", "registry", table(*notes), "--to", "mcode", "-o", "out", "--workers", "1", "-q")
        primaries = resources(next(iter(bundles("out").values())), "primary-cancer-condition")
        return {code(one["bodySite"][0])[:3]: one["id"] for one in primaries}

    run(("a", "7", "2024-05-01", COLON), NOTES[2])
    assert list(bundles("out")) == ["002", "7"]
    first = {"C18": resources(bundles("out")["7"], "primary-cancer-condition")[0]["id"]}
    second = run(("a", "007", "2024-05-01", COLON), ("b", "007", "2020-01-01", MELANOMA))
    assert list(second) == ["C44", "C18"] and second["C18"] == first["C18"] and len(contents(Path("out"))) == 1


def test_any_patient_id_is_a_safe_file_name(registry):
    names = ["../../7", "a/b", "a_b", "a\\b", "CON", ".run", "ñ" * 300, "Ж"]
    add(registry, *((f"X{n}", name, "2024-01-01", COLON) for n, name in enumerate(names)))
    assert set(names) < set(bundles(written(registry, "mcode")))
    assert all(re.fullmatch(r"\w{1,40}-\w{12}\.json", name, re.ASCII) for name in contents(Path("mcode")))


def faults(*folders):
    files = [file for folder in folders for file in sorted(folder.glob("*.json"))]
    command = ["node", Path(__file__).with_name("validate.cjs"), VALIDATOR, *files]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout.splitlines()


@needs_validator
def test_medplum_accepts_every_bundle_and_refuses_a_broken_one(varied):
    folders = written(varied, "mcode"), written(varied, "mcode", "posted", "es", mcode_transaction=True)
    broken = bundles(folders[0])["001"]
    del resources(broken, "tnm-stage-group")[0]["method"]
    (fault,) = faults(*folders, write(Path("broken/a.json"), json.dumps(broken)).parent)
    assert fault.startswith("broken") and "Observation.method" in fault


def definition(kind, url):
    return json.loads((VALIDATOR / "package" / f"{kind}-{url.split('/')[-1]}.json").read_bytes())


def listed_codes(url):
    """Those that one of mCODE's value sets names, and the roots of those that it takes by descent."""
    for part in definition("ValueSet", url)["compose"]["include"]:
        yield from (one for nested in part.get("valueSet", ()) for one in listed_codes(nested))
        yield from ((part["system"], one["code"]) for one in part.get("concept", ()))
        yield from ((part["system"], one["value"]) for one in part.get("filter", ()) if one["op"] == "is-a")


@needs_validator
def test_codes_are_in_their_value_sets(varied):
    """Medplum does not look."""
    published = VALIDATOR / "node_modules/@medplum/definitions/dist/fhir/r4/valuesets.json"
    systems = (entry["resource"] for entry in json.loads(published.read_bytes())["entry"])
    known = {one["url"]: {code.get("code") for code in within(one["concept"])} for one in systems if "concept" in one}
    # The list of markers is extensible, and lacks Ki-67, EGFR and NRAS. Benign tumours have only their ICD-10 code.
    outside = set()
    for resource in (one for bundle in bundles(written(varied, "mcode")).values() for one in resources(bundle)):
        assert all(one["code"] in known[one["system"]] for one in within(resource) if one.get("system") in known)
        assert resource.get("status", "final") in known["http://hl7.org/fhir/observation-status"]
        bound = [(resource, profile) for profile in resource.get("meta", {}).get("profile", ())]
        bound += [(one, one["url"]) for one in within(resource) if one.get("url", "").endswith("laterality-qualifier")]
        for part, profile in bound:
            for element in definition("StructureDefinition", profile)["snapshot"]["element"]:
                url = element.get("binding", {}).get("valueSet", "")
                name = element["id"].partition(".")[2].replace("[x]", "CodeableConcept")
                if "mcode" in url and name in ("code", "method", "valueCodeableConcept"):
                    codes = [(one["system"], one["code"]) for one in part.get(name, {}).get("coding", ())]
                    outside |= {codes[0][1]} if codes and not set(codes) & set(listed_codes(url)) else set()
    assert outside == {"29593-1", "21665-5", "21719-0", "D32.0"}


def test_each_reference_is_to_the_right_kind_of_entry(varied):
    primary, patient = "primary-cancer-condition", "cancer-patient"
    for bundle in bundles(written(varied, "mcode")).values():
        entries = {entry["fullUrl"].partition("/fhir/")[2]: entry["resource"] for entry in bundle["entry"]}
        assert len(entries) == len(bundle["entry"]) and all(
            url == "{resourceType}/{id}".format_map(one) for url, one in entries.items()
        )
        for resource in resources(bundle)[1:]:
            kinds = {"subject": patient, "patient": patient, "extension": primary, "focus": primary}
            kinds["hasMember"] = "category"
            if resource in resources(bundle, "tumor-size"):
                assert entries[resource.pop("focus")[0]["reference"]]["identifier"][0]["use"] == "usual"
            for name, part in resource.items():
                for link in (one["reference"] for one in within(part) if "reference" in one):
                    assert entries[link] in resources(bundle, kinds[name])


def test_each_declared_loinc_code_has_its_check_digit():
    places = [place for kind in (Omop, Mcode) for _, place in schema_of().placed(kind)]
    codes = {place.concept.code for place in places if place.concept and place.concept.vocabulary == "LOINC"}
    for one in codes:
        digits = [int(digit) * (1 + at % 2) for at, digit in enumerate(one.replace("-", "")[::-1])]
        assert sum(sum(divmod(digit, 10)) for digit in digits) % 10 == 0, one
    assert len(codes) > 10


def test_a_patients_id_outlasts_a_stray_document_that_joins_them(registry, ana):
    add(registry, ("stray", "", "2020-01-01", MELANOMA))
    before = bundles(written(registry, "mcode"))
    ana.move_document(document(registry, "stray"), "003")
    after = bundles(written(registry, "mcode"))
    assert after["003"]["id"] == before["003"]["id"] and set(before) - set(after) == {"stray"}


def test_a_person_who_denies_distant_spread_withdraws_its_sites(registry, ana):
    assert resources(bundles(written(registry, "mcode"))["001"], "secondary-cancer-condition")
    ana.set_values(1, {"distant_metastasis": False})
    assert not resources(bundles(written(registry, "mcode"))["001"], "secondary-cancer-condition")
