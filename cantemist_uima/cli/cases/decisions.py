"""`cases history`, `cases undo` and `cases erase`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, confirm

from cantemist_uima.cli.cases.opening import Language, Pipeline, RegistryFile, Who, name_of, opened
from cantemist_uima.core.progress import log

if TYPE_CHECKING:
    from cantemist_uima.cases import Registry


def history(
    registry: RegistryFile,
    case: Annotated[int | None, Option(metavar="ID", help="Only those about this case.")] = None,
    patient: Annotated[str | None, Option(metavar="ID", help="Only those about this patient.")] = None,
    last: Annotated[int, Option(min=1, metavar="N", help="How many to show.")] = 100,
    language: Language = "en",
) -> None:
    """Show who decided what and when, newest first."""
    with opened(registry, language) as file:
        from cantemist_uima.cases.phrases import phrase
        from cantemist_uima.cases.wording import describe
        from cantemist_uima.cli.tables import print_table

        language, schema = language.lower(), file.schema
        undone = phrase(language, "history", "undone")
        rows = [
            [one.id, one.when, one.who, one.case, describe(one, language, schema), undone * one.undone]
            for one in file.history(case, None if patient is None else _patient(file, patient), last)
        ]
        if rows:
            print_table(
                [*(phrase(language, "history", key) for key in ("id", "when", "who", "case", "what")), ""], rows
            )
        else:
            log.info("%s", phrase(language, "history", "empty"))


def undo(
    registry: RegistryFile,
    decisions: Annotated[list[int], Argument(metavar="DECISION...", help="Their numbers in the history.")],
    who: Who = None,
    pipeline: Pipeline = None,
) -> None:
    """Undo decisions. Later ones stay, and an undo can itself be undone."""
    with opened(registry, pipeline=pipeline) as file:
        with file.transaction():
            for decision in sorted(set(decisions), reverse=True):
                file.editor(name_of(who)).undo(decision)
        log.info("Decisions undone: %d", len(set(decisions)))


def erase(
    registry: RegistryFile,
    patients: Annotated[list[str] | None, Argument(metavar="PATIENT...", help="Their ids.")] = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
    who: Who = None,
) -> None:
    """Erase patients for good: documents, cases and history. Backups and exported files are not touched."""
    with opened(registry) as file:
        from cantemist_uima.cases.erasing import erase_patients

        found = [file.patient(one) for one in {_patient(file, patient) for patient in patients or ()}]
        if found and not yes:
            documents, cases = sum(len(one.documents) for one in found), sum(len(one.cases) for one in found)
            confirm(f"Erase for good? Patients: {len(found)}, documents: {documents}, cases: {cases}", abort=True)
        erase_patients(file.tables, [one.id for one in found], name_of(who))
        log.info("Patients erased: %d. The file was rewritten, and holds no trace of any erased patient", len(found))


def _patient(registry: "Registry", written: str) -> int:
    from cantemist_uima.cases import NotFound

    if not (patient := registry.find_patient(written)):
        raise NotFound("no_such_patient")
    return patient
