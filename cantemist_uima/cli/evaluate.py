"""`evaluate`."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from cantemist_uima.cli import options as opt
from cantemist_uima.cli.groups import with_option_groups
from cantemist_uima.cli.reading import CorpusReading, PatientColumn, Sheet
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.progress import log
from cantemist_uima.formats.options import ReadOptions

_RATES = ("precision", "recall", "f1")


@with_option_groups
def evaluate(
    *,
    gold: Annotated[Path, Argument(metavar="GOLD", help="Annotated files, ranked codes, or a registry's table.")],
    predicted: Annotated[
        Path, Argument(metavar="PREDICTED", help="The same in any readable format, or tumour records.")
    ],
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    errors: Annotated[bool, Option("--errors", help="List each error in its context.")] = False,
    html: Annotated[Path | None, Option(metavar="DIR", help="Write pages of gold against predicted.")] = None,
    code_list: Annotated[
        Path | None, Option(metavar="FILE", help="For MAP, ignore codes that this list lacks.")
    ] = None,
    reading: CorpusReading,
    columns: Annotated[
        list[str] | None,
        Option(
            "--column", metavar="NAME=HEADING", help="Name a column of a registry's table, as in site=TOPO. Repeatable."
        ),
    ] = None,
    patient_column: PatientColumn = None,
    sheet: Sheet = None,
    main_tumour: Annotated[
        bool, Option("--main-tumour", help="Score only each patient's main tumour, and skip empty labels.")
    ] = False,
) -> None:
    """Score mentions as the shared task does, or tumour records against a registry's. The options describe GOLD."""
    with opt.reported():
        from cantemist_uima.evaluation.coding import is_coding_table, read_gold_codes, read_ranked_codes
        from cantemist_uima.evaluation.documents import read_pairs
        from cantemist_uima.evaluation.metrics import mean_average_precision, score_pairs
        from cantemist_uima.evaluation.mistakes import mistakes, write_comparison
        from cantemist_uima.evaluation.record_tables import is_record_table
        from cantemist_uima.lang.terms import read_terms

        read = replace(reading.options(), sheet=sheet)
        valid = read_terms(code_list) if code_list else None
        report: dict[str, Any]
        if is_record_table(predicted) or is_record_table(gold):
            if html or code_list:
                raise CantemistError("--html and --code-list go with mentions, not with tumour records.")
            if errors and main_tumour:
                raise CantemistError("--main-tumour lists no errors. Leave it out to use --errors.")
            headings = _headings([*(columns or ()), *([f"patient={patient_column}"] if patient_column else [])])
            report = _score_records(gold, predicted, read, headings, main_tumour)
            if not errors:
                report.pop("errors", None)
        elif main_tumour:
            raise CantemistError("--main-tumour goes with tumour records, not with mentions.")
        elif is_coding_table(gold) or is_coding_table(predicted):
            if errors or html:
                raise CantemistError("--errors and --html need spans, which a table of codes does not have.")
            report = {
                "map": mean_average_precision(read_gold_codes(gold, read), read_ranked_codes(predicted, read), valid)
            }
        else:
            pairs = read_pairs(gold, predicted, read)
            report = score_pairs(pairs, valid)
            if errors:
                report["errors"] = [asdict(mistake) for pair in pairs for mistake in mistakes(pair)]
            if html:
                write_comparison(pairs, html)
                log.info("Pages: %s", html / "index.html")
        if as_json:
            print(json.dumps(report, indent=2))
        elif "records" in report:
            _print_records(report)
        else:
            _print_report(report)


def _headings(assignments: list[str]) -> dict[str, str]:
    if wrong := [item for item in assignments if not all(part.strip() for part in item.partition("="))]:
        raise CantemistError(f"--column {wrong[0]}: write it as NAME=HEADING, such as site=TOPO.")
    return {name.strip().lower(): heading for name, _, heading in (item.partition("=") for item in assignments)}


def _score_records(
    gold: Path, predicted: Path, read: ReadOptions, headings: dict[str, str], main_tumour: bool
) -> dict[str, Any]:
    from cantemist_uima.evaluation.main_tumours import score_main_tumours
    from cantemist_uima.evaluation.record_columns import Columns
    from cantemist_uima.evaluation.record_tables import is_record_table, read_table
    from cantemist_uima.evaluation.records import score_records
    from cantemist_uima.fields import schema_of

    for path in (gold, predicted):
        if not is_record_table(path):
            cause = "not a table of tumours, as the other side is" if path.exists() else "no such file"
            raise CantemistError(f"{path}: {cause}.")
    schema = schema_of()
    records = read_table(predicted, ReadOptions(), Columns(schema, {}))
    labels = read_table(gold, read, Columns(schema, headings, records.columns))
    return score_main_tumours(labels, records) if main_tumour else score_records(labels, records, schema)


def _print_records(report: dict[str, Any]) -> None:
    from cantemist_uima.cli.tables import print_table

    if errors := report.get("errors"):
        print_table(list(errors[0]), [[cell or "-" for cell in error.values()] for error in errors])
        print()
    rows = [[name, one["right"], one["of"], f"{one['share']:.3f}"] for name, one in report["records"].items()]
    print_table([f"{report['patients']} patients", "right", "of", "share"], rows)
    if stated := report.get("stated"):
        print()
        rows = [[name, one["gold"], one["predicted"], f"{one['f1']:.3f}"] for name, one in stated.items()]
        print_table(["stated values", "gold", "predicted", "F1"], rows)
    if review := report["review"]:
        print()
        total = review["all"]["of"]
        rows = [[name, one["of"], f"{one['of'] / total:.3f}", f"{one['share']:.3f}"] for name, one in review.items()]
        print_table(["review", "records", "share", "core right"], rows)
    if values := report.get("values"):
        print()
        rows = [[name, one["right"], one["of"], f"{one['share']:.3f}"] for name, one in sorted(values.items())]
        print_table(["given values", "right", "of", "share"], rows)


def _print_report(report: dict[str, Any]) -> None:
    from cantemist_uima.cli.tables import print_table

    def row(name: str, exact: dict[str, float], overlap: dict[str, float] | None = None) -> list[object]:
        rates = [own and f"{own[rate]:.3f}" for own in (exact, overlap) for rate in _RATES]
        return [name, exact["gold"], exact["predicted"], *rates]

    for mistake in report.get("errors", ()):
        sides = "; ".join(f"{side}: {mistake[side]}" for side in ("gold", "predicted") if mistake[side])
        print(f"{mistake['document']} {mistake['begin']}-{mistake['end']} {mistake['kind']} ({sides})")
        print(f"    {mistake['context']}")
    if "ner" in report:
        rows = [row("NER", report["ner"], report["overlap"])]
        rows += [row(f"label {label}", own["ner"], own["overlap"]) for label, own in report["labels"].items()]
        rows += [row("NORM", report["norm"])] if "norm" in report else []
        print_table(["", "gold", "predicted", "P", "R", "F1", "overlap P", "overlap R", "overlap F1"], rows)
    if "map" in report:
        print(f"MAP {report['map']:.3f}")
    if bands := report.get("confidence"):
        print()
        rows = [
            [f"{band['from']:.2f} to {band['to']:.2f}", band["mentions"], f"{band['precision']:.3f}"] for band in bands
        ]
        print_table(["confidence", "mentions", "precision"], rows)
