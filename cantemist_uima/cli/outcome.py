"""Showing how a run went."""

import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from typer import Exit

from cantemist_uima.cli.options import INTERRUPTED, SOME_FAILED
from cantemist_uima.cli.tables import print_table
from cantemist_uima.core.mentions import FAMILY_MEMBER, OTHER
from cantemist_uima.core.progress import log
from cantemist_uima.execution.destination import FAILURES_FILE
from cantemist_uima.execution.run import FEW_DOCUMENTS, Outcome
from cantemist_uima.fields import RecordOptions
from cantemist_uima.formats.options import WriteOptions
from cantemist_uima.pipeline.tables import tumour_rows

#: In columns of the terminal: what it takes to show these beside the codes.
_WIDTH_FOR_TREATMENTS, _WIDTH_FOR_NAMES = 120, 180
_LANGUAGE_NAMES = {
    "ca": "Catalan",
    "de": "German",
    "en": "English",
    "es": "Spanish",
    "eu": "Basque",
    "fr": "French",
    "gl": "Galician",
    "it": "Italian",
    "pt": "Portuguese",
}


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _row(name: str, mention: Sequence[Any]) -> list[object]:
    begin, end, text, code, confidence, negated, uncertain, subject = mention
    flags = {"negated": negated, "uncertain": uncertain, "family": subject == FAMILY_MEMBER, "other": subject == OTHER}
    status = ", ".join(flag for flag, holds in flags.items() if holds) or ("" if negated is None else "affirmed")
    return [name, f"{begin}-{end}", text, code, confidence and f"{confidence:.2f}", status]


def _print_tumours(summaries: Sequence[Any], options: WriteOptions) -> None:
    """The chief columns, as far as the terminal has room for them. A stage that is not stated is the derived one."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDTH_FOR_NAMES
    rows = []
    for row in tumour_rows(summaries, options.language, RecordOptions(options.tnm_edition)):
        if width < _WIDTH_FOR_NAMES:
            row["site_name"] = row["term"] = None
        derived = _joined(*(row[f"derived_{axis}"] and axis.upper() + row[f"derived_{axis}"] for axis in "tnm"))
        tnm, stage = row["tnm"] or derived, row["stage"] or row["derived_stage"]
        person = _joined(row["sex"] and row["sex"][0].upper(), None if row["age"] is None else str(row["age"]))
        code = row["histology"] and f"{row['histology']}/{row['behaviour'] or '?'}"
        has_room = width >= _WIDTH_FOR_TREATMENTS
        cells = {
            "patient": row["patient"],
            "reportable": "yes" if row["reportable"] else "no",
            "sex, age": has_room and person,
            "incidence": row["reportable"] and row["incidence_date"],
            "site": _joined(row["site"], row["site_name"], row["laterality"]),
            "histology": _joined(code, row["term"]),
            "stage": row["reportable"] and (_joined(tnm, stage) if has_room else stage or tnm),
            "treatments": has_room and ", ".join(row["treatments"] or ()),
            "review": row["review"],
        }
        rows.append({heading: cell or None for heading, cell in cells.items()})
    print_table(list(rows[0]), [list(row.values()) for row in rows])


def _joined(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def _preview(outcome: Outcome, options: WriteOptions) -> None:
    documents = outcome.done + outcome.skipped + outcome.failed
    if outcome.tumours:
        # A patient's record would be wrong without one of their documents.
        if len(outcome.tumours) == outcome.done + outcome.skipped:
            _print_tumours(outcome.tumours, options)
    elif documents <= FEW_DOCUMENTS:
        rows = [_row(name, mention) for (_, name), found in sorted(outcome.preview.items()) for mention in found]
        if rows:
            print_table(["document", "offsets", "mention", "code", "confidence", "status"], rows)


def warn_of_languages(documents: Counter[str]) -> None:
    """Takes the number of documents for each language that the pipeline did not read."""
    if documents:
        log.warning(
            "In %s, some or all of the text is in a language that this pipeline does not read (%s). "
            "Findings in it may be wrong or missing, and a tumour record that rests on it is flagged",
            _counted(documents.total(), "document"),
            ", ".join(f"{_LANGUAGE_NAMES.get(code, code)}: {number:,}" for code, number in documents.most_common()),
        )


def report(outcome: Outcome, out: Path, options: WriteOptions, show_mentions: bool) -> None:
    """The tumours or the mentions of a few documents go to standard output, and the summary to standard error."""
    if show_mentions and not outcome.stopped:
        _preview(outcome, options)
    parts = [_counted(outcome.done + outcome.skipped, "document"), _counted(outcome.mentions, "mention")]
    if outcome.skipped:
        parts[0] += f" ({outcome.skipped:,} from the earlier run)"
    parts.append(f"{outcome.failed:,} failed" + (f" (see {outcome.records / FAILURES_FILE})" if outcome.failed else ""))
    if outcome.kept:
        log.warning("Kept as a person's work, not predicted: %s", _counted(outcome.kept, "mention"))
    if outcome.overruled:
        log.warning(
            "The annotations in %s were not taken as final: deleted mentions may be back, and BRAT and CoNLL "
            "annotations were ignored. If a person has reviewed them, add --reviewed",
            _counted(outcome.overruled, "document"),
        )
    warn_of_languages(outcome.unread_languages)
    if outcome.stopped:
        log.error("%s. To go on, run the same command with --resume.", outcome.stopped)
    is_withheld_table = outcome.withheld and not out.is_dir()
    if is_withheld_table and out.exists():
        log.error("%s, so %s is left as it was. It is no result of this run.", outcome.withheld, out)
    elif outcome.withheld and out.is_dir() and outcome.done + outcome.skipped:
        log.error(
            "%s, so the files for all documents in %s, such as an index, are left as they were.", outcome.withheld, out
        )
    written = "Nothing was written" if is_withheld_table else f"Output: {_shortest(out)}"
    log.info("%s in %.1f s. %s", ", ".join(parts), outcome.seconds, written)
    if outcome.stopped or outcome.failed:
        raise Exit(INTERRUPTED if outcome.interrupted else SOME_FAILED)


def _shortest(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
