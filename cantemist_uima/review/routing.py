"""Routes whose handlers get a `Visit`, and the page that says why one was refused."""

from collections.abc import Callable

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from cantemist_uima.cases import Conflict, FileFault, NotFound, Registry
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.progress import log
from cantemist_uima.execution.worker import describe
from cantemist_uima.review.conflicts import ConflictView, conflict_view
from cantemist_uima.review.visit import Refused, Visit, whole_number

Handler = Callable[..., Response]
_MOST_FILES = 20_000
_STATUSES: dict[type, int] = {NotFound: 404, FileFault: 503}


class Routes(APIRouter):
    """A handler takes the visit, and the path's parameters by name."""

    def page(self, path: str) -> Callable[[Handler], Handler]:
        return self._route("GET", path)

    def action(self, path: str) -> Callable[[Handler], Handler]:
        return self._route("POST", path)

    def _route(self, method: str, path: str) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            async def endpoint(request: Request) -> Response:
                async with request.form(max_files=_MOST_FILES) as form:
                    # One thread opens, uses and closes the registry, as SQLite requires.
                    return await run_in_threadpool(_answer, handler, Visit(request, form))

            self.add_api_route(path, endpoint, methods=[method])
            return handler

        return register


def _answer(handler: Handler, visit: Visit) -> Response:
    try:
        given = visit.request.path_params.items()
        parameters = {name: whole_number(value) if name.endswith("_id") else value for name, value in given}
        with Registry(visit.state.path) as visit.registry:
            visit.schema = visit.registry.schema
            return handler(visit, **parameters)
    except Refused as refused:
        return failure(visit, refused.status, visit.labels.say[refused.key])
    except Conflict as conflict:
        return failure(
            visit,
            409,
            visit.labels.say["conflict" if conflict.decision else "conflict_with_documents"],
            conflict=conflict_view(visit, conflict),
        )
    except CantemistError as error:
        return failure(visit, _STATUSES.get(type(error), 422), visit.worded(error))
    except OSError as error:
        return failure(visit, 500, visit.labels.say["file_fault"].format(cause=error.strerror))
    except Exception as error:
        # Its own message, or a traceback, might quote a document.
        log.error("A request failed: %s", describe(error))
        return failure(visit, 500, visit.labels.say["unexpected"])


def failure(visit: Visit, status: int, text: str, conflict: ConflictView | None = None) -> Response:
    """The text's first line is the message, and any others list its causes."""
    message, *problems = text.splitlines()
    return HTMLResponse(visit.render("failure.html", message=message, problems=problems, conflict=conflict), status)
