"""What every port has in common: the server, the guard in front of it, and JSON in and out."""

import socket
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..data import MIB, Refusal, decode, encode

CSP = (
    "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; "
    "style-src 'self' 'unsafe-inline'; font-src 'self' data:; connect-src 'self'; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'; object-src 'none'"
)
_HEADERS = {
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    "content-security-policy": CSP,
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
}


def answer(value: Any, status: int = 200) -> Response:
    """A JSON response."""
    return Response(encode(value), status, media_type="application/json")


async def read_body(request: Request, limit: int) -> bytes:
    """The request's body, refused as soon as it passes `limit`."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise Refusal(f"the body is larger than {limit / MIB:g} MiB", 413)
    return bytes(body)


def parse(body: bytes) -> Any:
    """A body as JSON."""
    try:
        return decode(body)
    except ValueError as error:
        raise Refusal(f"bad JSON: {error}") from None


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        return answer(error.body, error.status)
    if isinstance(error, HTTPException):
        return answer({"error": error.detail.lower()}, error.status_code)
    return answer({"error": f"{type(error).__name__}: {error}"}, 500)


def app_of(routes: list[Route]) -> Starlette:
    """An app whose every failure is `{error}`."""
    failures = (Refusal, HTTPException, ClientDisconnect, OSError, Exception)
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys(failures, _explain))
    app.router.redirect_slashes = False
    return app


class Guard:
    """Refuses other hosts and other origins, and puts the safety headers on every response."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self.app = app
        self.hosts = (f"127.0.0.1:{port}", f"localhost:{port}")

    def _objection(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("host")
        if host not in self.hosts:
            return "bad host"
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "bad origin"
        # Another port of this machine is "same-site". It may link to a page here, and nothing more.
        foreign = headers.get("sec-fetch-site") in ("same-site", "cross-site")
        if foreign and (scope["method"], headers.get("sec-fetch-dest")) != ("GET", "document"):
            return "bad origin"
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        objection = self._objection(scope)
        app = answer({"error": objection}, 403) if objection else self.app
        await app(scope, receive, send_with_headers)


async def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Start answering on `listener`. Uvicorn's own main loop is left out: it wakes ten times a second."""
    config = uvicorn.Config(
        Guard(app, listener.getsockname()[1]),
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,  # a query may hold a token
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=120,
    )
    config.load()
    server = uvicorn.Server(config)
    server.lifespan = config.lifespan_class(config)
    await server.startup(sockets=[listener])
