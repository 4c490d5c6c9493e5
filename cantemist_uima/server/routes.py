"""The server's routes."""

import asyncio
import re
import tempfile
from functools import partial
from pathlib import Path
from typing import Any, Literal

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from cantemist_uima import __version__
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.limits import MEGABYTE
from cantemist_uima.core.progress import log
from cantemist_uima.formats.uima.xml import typesystem_xml
from cantemist_uima.server import annotating, recommender
from cantemist_uima.server.guard import Guard
from cantemist_uima.server.models import MalformedRequest, Models, UnexpectedFault, shape_faults
from cantemist_uima.server.protocol import training_key

#: Bodies past these sizes hold more than about ten reports. Most of a /predict body is XML.
_LARGE_TEXT, _LARGE_XMI = 50_000, MEGABYTE
#: curl calls any body a form, and a browser plain text. No report begins like this.
_JSON_OPENING = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*["}]|\[\s*(\{\s*"|\]\s*\Z))')


def create_app(models: Models, token: str | None, max_bytes: int, max_training_bytes: int | None = None) -> FastAPI:
    # FastAPI's documentation pages would load scripts from the internet.
    app = FastAPI(title="cantemist-uima", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token, max_bytes=max_bytes, max_training_bytes=max_training_bytes)

    @app.exception_handler(CantemistError)
    async def refuse(request: Request, error: CantemistError) -> JSONResponse:
        if isinstance(error, MalformedRequest):
            return JSONResponse({"detail": str(error)}, 422)
        return JSONResponse({"detail": f"Bad request: {error}"}, 400)

    @app.exception_handler(ValidationError)
    @app.exception_handler(RequestValidationError)
    async def refuse_shape(request: Request, error: RequestValidationError) -> JSONResponse:
        return JSONResponse({"detail": shape_faults(list(error.errors()))}, 422)

    @app.exception_handler(UnexpectedFault)
    async def fail(request: Request, error: UnexpectedFault) -> JSONResponse:
        log.error("A request failed: %s", error)
        return JSONResponse({"detail": f"The request failed: {error}"}, 500)

    @app.exception_handler(ClientDisconnect)
    async def ignore(request: Request, error: ClientDisconnect) -> Response:
        return Response(status_code=400)

    @app.get("/health")
    async def health() -> dict[str, Any]:
        return {
            "status": "ok",
            "version": __version__,
            "training": models.is_training,
            "last_training": models.last_training,
        }

    @app.get("/typesystem")
    async def typesystem() -> Response:
        return Response(typesystem_xml(models.typesystem), media_type="application/xml")

    @app.post("/annotate")
    async def annotate(
        request: Request,
        format: Literal["json", "xmi"] = "json",
        per: annotating.Per = "mention",
        language: annotating.Language = "en",
    ) -> Response:
        body = await request.body()
        is_declared = request.headers.get("content-type", "").lower().startswith("application/json")
        is_json = is_declared or bool(_JSON_OPENING.match(body))
        wants_xmi = format == "xmi" or request.headers.get("accept") == "application/xml"
        work = partial(annotating.annotate, body=body, asked=annotating.Asked(is_json, wants_xmi, per, language))
        reply = await models.answer(work, len(body) > _LARGE_TEXT)
        return Response(reply, media_type="application/xml" if wants_xmi else "application/json")

    @app.post("/predict")
    async def predict(request: Request) -> Response:
        body = await request.body()
        reply = await models.answer(partial(recommender.predict, body=body), len(body) > _LARGE_XMI)
        return Response(reply, media_type="application/json")

    @app.post("/train", status_code=204)
    async def train(request: Request) -> None:
        """The body goes to disk, and its documents are parsed after the reply: INCEpTION waits only 30 s."""
        with tempfile.NamedTemporaryFile(dir=models.scratch, suffix=".json", delete=False) as stream:
            body, is_queued = Path(stream.name), False
            try:
                async for chunk in request.stream():
                    stream.write(chunk)
                stream.close()
                is_queued = models.retrain(await asyncio.to_thread(training_key, body), body)
            finally:
                if not is_queued:
                    stream.close()
                    body.unlink(missing_ok=True)
        if not is_queued:
            raise HTTPException(429, "This recommender is being trained.")

    return app
