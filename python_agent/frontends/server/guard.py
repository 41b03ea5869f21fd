"""What every request must pass: the token, Host and Origin, and a size limit."""

import base64
import ipaddress
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress

from fastapi import Request, Response
from fastapi.responses import JSONResponse

MAX_BODY_BYTES = 8 << 20
# An order may bring a photograph, which base64 makes a third larger.
MAX_ORDER_BYTES = 40 << 20
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
    "Referrer-Policy": "same-origin",
}


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host.lower() == "localhost"


class Guard:
    def __init__(self, token: str) -> None:
        self._token = token.encode()

    async def __call__(self, request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        if refusal := self._refusal(request):
            # This makes a browser ask for the token, as a password.
            asking = {"WWW-Authenticate": 'Basic realm="Towerforge"'} if refusal[0] == 401 else None
            response: Response = JSONResponse({"detail": refusal[1]}, refusal[0], asking)
        else:
            response = await answer(request)
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        headers, path = request.headers, request.scope["path"]
        host = headers.get("host", "")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        # Another site can point its own name at this address, but it cannot then supply the token.
        if not self._token and not is_loopback(name):
            return 403, "this server answers only as localhost"
        is_a_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not is_a_link
        if is_foreign or headers.get("origin", f"http://{host}") not in (f"http://{host}", f"https://{host}"):
            return 403, "other sites' pages may not use this server"
        if self._token and path != "/health" and not self._has_token(headers.get("authorization", "")):
            return 401, "send the token as `Authorization: Bearer TOKEN`"
        if "transfer-encoding" in headers:
            return 411, "a body needs a Content-Length"
        most = MAX_ORDER_BYTES if path == "/jobs/generate" else MAX_BODY_BYTES
        if int(headers.get("content-length", 0)) > most:
            return 413, f"a request is at most {most >> 20} MB"
        return None

    def _has_token(self, authorization: str) -> bool:
        scheme, _, given = authorization.encode("latin-1").partition(b" ")
        with suppress(ValueError):
            given = base64.b64decode(given).partition(b":")[2] if scheme.lower() == b"basic" else given
        return secrets.compare_digest(given, self._token)
