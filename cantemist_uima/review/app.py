"""The application: its pages, its static files and its guard."""

from functools import cache
from pathlib import Path
from urllib.parse import quote

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from cantemist_uima.core.text import one_line
from cantemist_uima.formats.report.templating import environment
from cantemist_uima.review.guard import MAX_UPLOAD_MB, Guard
from cantemist_uima.review.pages import case, decisions, files, patients, summary, worklist
from cantemist_uima.review.routing import Routes, failure
from cantemist_uima.review.visit import Visit
from cantemist_uima.review.workplace import Workplace

_STATIC = Path(__file__).parent / "static"
#: Those of the static report.
_SHARED = ("base.css", "marks.css", "case.css", "case.js")
#: Named here, since Windows may have another type registered for scripts.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_A_YEAR = 365 * 24 * 3600
routes = Routes()


@cache
def _static_files() -> dict[str, str]:
    own = {path.name: path.read_text(encoding="utf-8") for path in _STATIC.iterdir() if path.suffix in _MEDIA_TYPES}
    return own | {name: environment().get_template(name).render() for name in _SHARED}


@routes.get("/static/{name}")
async def static_file(name: str) -> Response:
    if name not in _static_files():
        raise HTTPException(404)
    return Response(_static_files()[name], media_type=_MEDIA_TYPES[Path(name).suffix])


@routes.action("/settings")
def settings(visit: Visit) -> Response:
    response = visit.go(visit.here)
    for name in ("who", "language"):
        value = quote(one_line(visit.text(name))[:100])
        response.set_cookie(name, value, max_age=_A_YEAR, httponly=True, samesite="strict")
    return response


def _refusal(request: Request, status: int, key: str) -> Response:
    visit = Visit(request)
    return HTMLResponse(visit.render("refused.html", message=visit.labels.say[key].format(limit=MAX_UPLOAD_MB)), status)


def _no_such_page(request: Request, error: Exception) -> Response:
    visit, status = Visit(request), error.status_code if isinstance(error, HTTPException) else 400
    return failure(visit, status, visit.labels.say["not_found" if status in (404, 405) else "bad_request"])


def create_app(workplace: Workplace, token: str) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False, exception_handlers={HTTPException: _no_such_page})
    app.state.workplace = workplace
    for module in (worklist, case, patients, decisions, summary, files):
        app.include_router(module.routes)
    app.include_router(routes)
    app.add_middleware(Guard, token=token, refusal=_refusal)
    return app
