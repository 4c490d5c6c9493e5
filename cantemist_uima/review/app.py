"""The application: its pages and its guard."""

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from cantemist_uima.core.text import one_line
from cantemist_uima.review.assets import asset, assets_path
from cantemist_uima.review.guard import MAX_UPLOAD_MB, Guard
from cantemist_uima.review.pages import case, decisions, files, patients, summary, worklist
from cantemist_uima.review.routing import Routes, failure
from cantemist_uima.review.state import AppState
from cantemist_uima.review.visit import Visit, remember

routes = Routes()


@routes.action("/settings")
def settings(visit: Visit) -> Response:
    response = visit.go(visit.here)
    for name in ("who", "language"):
        remember(response, name, one_line(visit.text(name))[:100])
    return response


def _refusal(request: Request, status: int, key: str) -> Response:
    visit = Visit(request)
    return HTMLResponse(visit.render("refused.html", message=visit.labels.say[key].format(limit=MAX_UPLOAD_MB)), status)


def _no_such_page(request: Request, error: Exception) -> Response:
    visit, status = Visit(request), error.status_code if isinstance(error, HTTPException) else 400
    return failure(visit, status, visit.labels.say["not_found" if status in (404, 405) else "bad_request"])


def create_app(state: AppState, token: str) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.add_exception_handler(HTTPException, _no_such_page)
    app.state.review = state
    for module in (worklist, case, patients, decisions, summary, files):
        app.include_router(module.routes)
    app.include_router(routes)
    app.add_api_route(assets_path() + "/{name}", asset)
    app.add_middleware(Guard, token=token, refusal=_refusal)
    return app
