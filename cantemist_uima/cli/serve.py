"""`serve`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from cantemist_uima.cli import options as opt
from cantemist_uima.cli.engines import TimeLimit
from cantemist_uima.cli.reading import TextLanguage
from cantemist_uima.core.progress import log

_MB, _TRAINING_MB = 50, 500


def serve(
    pipeline: opt.PipelineName,
    model: opt.Model = None,
    settings: opt.Settings = None,
    host: Annotated[str, Option(help="Address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="Port to listen on.")] = 5000,
    token: Annotated[
        str | None, Option(envvar="CANTEMIST_UIMA_TOKEN", help="A secret that requests must carry.")
    ] = None,
    max_body_mb: Annotated[
        int | None,
        Option(min=1, help=f"Largest request, in megabytes. By default {_MB}, and {_TRAINING_MB} for /train."),
    ] = None,
    retrained: Annotated[
        Path | None,
        Option(metavar="DIR", help="Keep what /train learns here, to outlast a restart."),
    ] = None,
    time_limit: TimeLimit = None,
    text_language: TextLanguage = None,
) -> None:
    """Serve a pipeline over HTTP, also as an external recommender for INCEpTION."""
    with opt.reported():
        from cantemist_uima.core.limits import MEGABYTE
        from cantemist_uima.pipeline.spec import parse_settings, read_spec
        from cantemist_uima.server.listening import listen
        from cantemist_uima.server.models import Models
        from cantemist_uima.server.routes import create_app

        spec = read_spec(pipeline, parse_settings(settings or ()))
        with Models(spec, model, retrained, time_limit, text_language and text_language.lower()) as models:
            is_local = host in ("127.0.0.1", "localhost", "::1")
            if not is_local and not token:
                log.warning("Anyone who can reach %s can use this server. Set a token", host)
            limits = ((max_body_mb or usual) * MEGABYTE for usual in (_MB, _TRAINING_MB))
            listen(create_app(models, token, *limits), host, port)
