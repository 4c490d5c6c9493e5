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
from cantemist_uima.pipeline.tables import tumour_rows

#: A narrower terminal shows the codes of sites and histologies without their names.
_WIDTH_FOR_NAMES = 110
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


def _print_tumours(summaries: Sequence[Any], language: str) -> None:
    rows, is_narrow = [], sys.stdout.isatty() and shutil.get_terminal_size().columns < _WIDTH_FOR_NAMES
    for row in tumour_rows(summaries, language):
        if is_narrow:
            row["site_name"] = row["term"] = None
        code = row["histology"] and f"{row['histology']}/{row['behaviour'] or '?'}"
        rows.append(
            [
                row["patient"],
                "yes" if row["reportable"] else "no",
                row["date"],
                _joined(row["site"], row["site_name"], row["laterality"]),
                _joined(code, row["term"]),
                _joined(row["tnm"], row["stage"]),
                row["review"],
            ]
        )
    print_table(["patient", "reportable", "date", "site", "histology", "stage", "review"], rows)


def _joined(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def _preview(outcome: Outcome, language: str) -> None:
    documents = outcome.done + outcome.skipped + outcome.failed
    if outcome.tumours:
        # A patient's record would be wrong without one of their documents.
        if len(outcome.tumours) == outcome.done + outcome.skipped:
            _print_tumours(outcome.tumours, language)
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


def report(outcome: Outcome, out: Path, show_mentions: bool, language: str = "en") -> None:
    """The tumours or the mentions of a few documents go to standard output, and the summary to standard error."""
    if show_mentions and not outcome.stopped:
        _preview(outcome, language)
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
