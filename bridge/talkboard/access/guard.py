"""The guard around everything on the port, so that no route can forget it."""

from collections.abc import Callable

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from talkboard.settings import HOST

BUILD_HEADER = "talkboard-build"

POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self' 'wasm-unsafe-eval'",
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' data: blob:",
        "font-src 'self' data:",
        "connect-src 'self'",
        "worker-src 'self'",
        "manifest-src 'self'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
    ]
)
ALWAYS = [
    (b"content-security-policy", POLICY.encode()),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
]


class Guard:
    """Refuses other hosts and sites everywhere, and all below `/api/` without a bearer and the build id."""

    def __init__(self, app: ASGIApp, origin: str, build: str, admits: Callable[[str], bool]) -> None:
        self._app = app
        self._origin = origin
        self._host = origin.removeprefix("http://")
        self._build = build
        self._admits = admits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = [*message.get("headers", ()), *ALWAYS]
                if all(name != b"cache-control" for name, _ in headers):
                    headers.append((b"cache-control", b"no-store"))
                message = {**message, "headers": headers}
            await send(message)

        await (self._refusal(scope) or self._app)(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        reads = scope["method"] in ("GET", "HEAD")
        api = scope["path"].startswith("/api/")
        host = headers.get("host", "").lower()
        site = headers.get("sec-fetch-site", "none")
        arrives = reads and not api and headers.get("sec-fetch-mode") == "navigate"

        # A link from elsewhere, the redirect file for one, may open the page. Other ports are same-site.
        if site not in ("none", "same-origin") and not (site == "cross-site" and arrives):
            return PlainTextResponse("Another site may not ask for this. Type the address instead.", 403)
        if reads and host == self._host.replace(HOST, "localhost"):
            return RedirectResponse(f"{self._origin}/")
        if host != self._host:
            return PlainTextResponse(f"talkboard answers only at {self._origin}.", 421)
        if headers.get("origin", self._origin if reads else None) != self._origin:
            return PlainTextResponse("The request does not come from talkboard's page.", 403)
        if not api:
            return None
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        if scheme != "Bearer" or not self._admits(bearer):
            challenge = {"www-authenticate": "Bearer"}
            return PlainTextResponse("Run talkboard, and open the link that it prints.", 401, challenge)
        if headers.get(BUILD_HEADER) != self._build:
            return PlainTextResponse("The page and talkboard are of different versions.", 409)
        return None
