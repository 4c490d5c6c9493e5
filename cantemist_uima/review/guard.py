"""What every request must pass, and the headers that every answer carries."""

import hmac
import re
from collections.abc import Callable

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cantemist_uima.core.limits import MEGABYTE

MAX_UPLOAD_MB = 500
#: Any port, since a colleague may come through an SSH tunnel. Any other name is a site that points at this machine.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With no-referrer, a browser would send "Origin: null" with our own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
#: Takes the request, the status and the key of the phrase that says why.
RefusalPage = Callable[[Request, int, str], Response]


class Guard:
    """The token comes once, in the printed address. A cookie carries it from then on, so bookmarks hold no secret."""

    def __init__(self, app: ASGIApp, token: str, refusal: RefusalPage) -> None:
        self._app, self._token, self._refusal = app, token, refusal

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope)
        # Browsers share cookies between ports, and two registries may be open at once.
        cookie = f"token-{scope['server'][1]}"
        is_in_address = self._is_token(request.query_params.get("token", ""))
        fault = self._fault(request, is_in_address, self._is_token(request.cookies.get(cookie, "")))

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
                if is_in_address and not fault:
                    headers.append("Set-Cookie", f"{cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict")
            await send(message)

        answer = self._refusal(request, *fault) if fault else self._app
        return await answer(scope, receive, with_headers)

    def _fault(self, request: Request, is_in_address: bool, is_in_cookie: bool) -> tuple[int, str] | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        is_change = request.method not in ("GET", "HEAD")
        if not _LOOPBACK.fullmatch(host) or origin not in (None, f"http://{host}"):
            return 403, "foreign_request"
        if not is_in_address and not is_in_cookie:
            return 403, "needs_token"
        if is_change and not origin and not is_in_address:
            return 403, "foreign_request"
        if "transfer-encoding" in request.headers:
            return 411, "bad_request"
        if int(request.headers.get("content-length", 0)) > MAX_UPLOAD_MB * MEGABYTE:
            return 413, "too_large"
        return None

    def _is_token(self, given: str) -> bool:
        return hmac.compare_digest(given.encode(errors="replace"), self._token.encode())
