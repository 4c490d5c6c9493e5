"""The style sheets and scripts."""

import hashlib
from functools import cache
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import Response

from cantemist_uima.formats.report.templating import environment

_FOLDER = Path(__file__).parent / "static"
#: Those of the static report.
_SHARED = ("base.css", "marks.css", "case.css", "case.js")
#: Named here, since Windows may have another type registered for scripts.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@cache
def _files() -> dict[str, str]:
    own = {path.name: path.read_text("utf-8") for path in sorted(_FOLDER.iterdir()) if path.suffix in _MEDIA_TYPES}
    return own | {name: environment().get_template(name).render() for name in _SHARED}


@cache
def assets_path() -> str:
    """It changes with the files, so a browser may keep them."""
    return f"/static/{hashlib.sha256(repr(_files()).encode()).hexdigest()[:12]}"


async def asset(name: str) -> Response:
    if name not in _files():
        raise HTTPException(404)
    headers = {"Cache-Control": "private, max-age=31536000, immutable"}
    return Response(_files()[name], headers=headers, media_type=_MEDIA_TYPES[Path(name).suffix])
