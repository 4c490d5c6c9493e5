"""Adding documents, and a workbook's way out and back."""

from contextlib import ExitStack, closing
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode
from zipfile import ZIP_DEFLATED, ZipFile

from starlette.background import BackgroundTask
from starlette.datastructures import QueryParams
from starlette.responses import FileResponse, Response

from cantemist_uima.cases.export import FORMATS, TABLES, export
from cantemist_uima.cases.importing import import_table
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.formats.inputs.tables.columns import NO_COLUMN
from cantemist_uima.formats.inputs.tables.reading import table_columns
from cantemist_uima.formats.options import ReadOptions, WriteOptions
from cantemist_uima.review.listing import Listing
from cantemist_uima.review.routing import Routes, failure
from cantemist_uima.review.uploads import Upload
from cantemist_uima.review.visit import Refused, Visit, remember

routes = Routes()
#: What a column may hold, besides text. Each has an option of reading.
_ROLES = ("id", "patient", "date", "sex", "birth_date")


def _upload(visit: Visit) -> Upload:
    return Upload([(file.filename or "", file.file) for file in visit.files("files")])


def _columns(upload: Upload) -> tuple[list[str], dict[str, str]]:
    """Those of its first table."""
    return next((found for found in map(table_columns, upload.paths) if found[0]), ([], {}))


def _waiting(visit: Visit, key: str) -> Upload:
    if not (upload := visit.state.uploads.waiting.get(key)):
        raise Refused("upload_gone", 404)
    return upload


@routes.page("/files")
def files(visit: Visit) -> Response:
    state = visit.state
    imported = state.imports.get(visit.who)
    return visit.page("files.html", reading=state.uploads.reading, imported=imported, formats=FORMATS)


@routes.action("/uploads")
def receive(visit: Visit) -> Response:
    upload = _upload(visit)
    try:
        headings, _ = _columns(upload)
    except CantemistError as error:
        with closing(upload):
            return failure(visit, 422, upload.plain(visit.worded(error)))
    if headings:
        return visit.go(f"/uploads/{visit.state.uploads.keep(upload)}")
    return _start(visit, upload, ReadOptions())


@routes.page("/uploads/{key}")
def choose_columns(visit: Visit, key: str) -> Response:
    upload = _waiting(visit, key)
    headings, usual = _columns(upload)
    # Next month's table is most likely laid out as this month's.
    last = QueryParams(visit.remembered("columns")).multi_items()
    chosen = last if last and all(heading in headings for _, heading in last) else list(usual.items())
    return visit.page("columns.html", upload=upload, headings=headings, chosen=chosen, roles=_ROLES)


@routes.action("/uploads/{key}")
def add(visit: Visit, key: str) -> Response:
    if visit.text("action") == "cancel":
        visit.state.uploads.drop(key)
        return visit.go("/files")
    upload = _waiting(visit, key)
    if not (texts := tuple(visit.texts("text"))):
        raise Refused("no_text_column", 422)
    # Only what the person changed is named, so that each of several tables may have its own usual headings.
    _, usual = _columns(upload)
    changed = {role: visit.text(role) for role in _ROLES if visit.text(role) != usual.get(role, "")}
    named: dict[str, Any] = {f"{role}_column": heading or NO_COLUMN for role, heading in changed.items()}
    response = _start(visit, upload, ReadOptions(text_columns=() if texts == (usual.get("text"),) else texts, **named))
    chosen = [(role, heading) for role in ("text", *_ROLES) for heading in visit.texts(role) if heading]
    remember(response, "columns", urlencode(chosen))
    return response


def _start(visit: Visit, upload: Upload, options: ReadOptions) -> Response:
    if not visit.state.uploads.start(upload, options):
        raise Refused("already_adding", 409)
    return visit.go("/files")


@routes.action("/import")
def import_edits(visit: Visit) -> Response:
    visit.state.imports.pop(visit.who, None)
    with closing(_upload(visit)) as upload:
        try:
            visit.state.imports[visit.who] = import_table(visit.registry, upload.paths[0], visit.who)
        except CantemistError as error:
            return failure(visit, 422, upload.plain(visit.worded(error)))
    return visit.go("/files")


@routes.page("/export")
def download(visit: Visit) -> Response:
    if (name := visit.query.get("to", "xlsx")) not in FORMATS:
        raise Refused("bad_request")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="cantemist-export-")))
        out = folder / f"{visit.state.path.stem}-{date.today()}"
        write = WriteOptions(name, language=visit.language, standards=visit.state.standards)
        export(visit.registry, out, write, Listing.of(visit, "to").filter)
        ending = f".{name}" if name in TABLES else f"-{name}.{'zip' if out.is_dir() else 'txt'}"
        file = _zipped(out) if out.is_dir() else out
        return FileResponse(file, filename=out.name + ending, background=BackgroundTask(stack.pop_all().close))


def _zipped(folder: Path) -> Path:
    """Without the hidden record of the export."""
    with ZipFile(archive := folder.parent / "export.zip", "w", ZIP_DEFLATED) as zipped:
        for path in sorted(folder.rglob("*")):
            if not (name := path.relative_to(folder)).parts[0].startswith("."):
                zipped.write(path, name)
    return archive
