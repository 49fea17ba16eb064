"""Every route of the host, and who may call it."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..bus.windows import Window, same_secret
from ..data import Refusal
from ..manifest import Unique
from . import files, local, page, running, uploads
from .serving import app_of

if TYPE_CHECKING:
    from ..engine import Engine

Handler = Callable[["Engine", Request], Awaitable[Response]]
WindowHandler = Callable[["Engine", Request, Window], Awaitable[Response]]

OPEN: dict[str, Handler] = {
    "GET /": files.index,
    "GET /health": files.health,
    "GET /u/{name}": files.add_slash,
    "GET /u/{name}/{path:path}": files.unique_file,
    "GET /sdk/{path:path}": files.shipped_file,
    "GET /assets/{path:path}": files.shipped_file,
    "GET /uploads/{name}/{file}": uploads.download,
}
WINDOW_TOKEN: dict[str, WindowHandler] = {
    "GET /lip/stream": page.stream,
    "POST /lip/event": page.event,
    "POST /lip/upload": uploads.upload,
    "GET /lip/run/info": running.info,
    "POST /lip/run/consent": running.consent,
    "POST /lip/run": running.run,
}
EITHER_TOKEN: dict[str, Handler] = {
    "GET /lip/persona": page.persona,
    "GET /lip/entity": page.entity,
}
HOST_TOKEN: dict[str, Handler] = {
    "GET /lip/windows": local.windows,
    "GET /lip/drain": local.drain,
    "GET /lip/listen": local.listen,
    "POST /lip/command": local.command,
    "POST /lip/prompt": local.prompt,
    "POST /lip/show": local.show,
    "POST /lip/resume": local.resume,
}


def build_app(engine: "Engine", unique: Unique | None) -> Starlette:
    """The app for one unique's port, or for the main port, which serves no page."""

    def route(name: str) -> Route:
        async def endpoint(request: Request) -> Response:
            if name in OPEN:
                return await OPEN[name](engine, request)
            token = request.headers.get("x-lets-token") or request.query_params.get("t", "")
            window = engine.exchange.windows.by_token(token)
            if window and unique and window.unique.folder != unique.folder:
                window = None
            if window and name in WINDOW_TOKEN:
                _check_address(request, window)
                return await WINDOW_TOKEN[name](engine, request, window)
            is_host = same_secret(engine.host.token, token)
            if name in EITHER_TOKEN and (window or is_host):
                return await EITHER_TOKEN[name](engine, request)
            if name in HOST_TOKEN and is_host:
                return await HOST_TOKEN[name](engine, request)
            raise Refusal("bad token", 401)

        method, path = name.split()
        found = Route(path, endpoint, methods=[method])
        if name not in OPEN:
            found.methods = {method}  # a HEAD would take events and deliver none
        return found

    app = app_of([route(name) for name in (*OPEN, *WINDOW_TOKEN, *EITHER_TOKEN, *HOST_TOKEN)])
    app.state.unique = unique
    return app


def _check_address(request: Request, window: Window) -> None:
    named = request.query_params.get("w")
    if not named:
        raise Refusal("the query needs w, the window's id")
    if named != window.id:
        message = f"unknown window {named[:32]}: the token is another window's"
        if request.url.path.startswith("/lip/run"):
            raise Refusal("bad-request", 404, message=message)
        raise Refusal(message, 403)
