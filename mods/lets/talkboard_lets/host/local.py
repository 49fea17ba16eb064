"""The routes for local programs that hold the host token: scripts, the prompt hook and the board."""

from typing import TYPE_CHECKING

import msgspec
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from ..bus.envelope import Command
from ..bus.ring import CLAUDE, HOOK
from ..data import Refusal, shaped
from ..prompt import news_for_prompt
from .page import MAX_EVENT_BYTES
from .serving import answer, parse, read_body

if TYPE_CHECKING:
    from ..engine import Engine


class _Read(msgspec.Struct):
    cursor: str = ""
    max: int = 50
    wait_ms: int = 0


async def windows(engine: "Engine", request: Request) -> Response:
    """The open windows."""
    return answer(engine.exchange.describe_windows())


async def drain(engine: "Engine", request: Request) -> Response:
    """Unread events, at once."""
    query = shaped(dict(request.query_params), _Read, "query")
    return answer(engine.exchange.report(engine.exchange.read(query.cursor or HOOK, query.max)))


async def listen(engine: "Engine", request: Request) -> Response:
    """Unread events, as soon as there is one."""
    query = shaped(dict(request.query_params), _Read, "query")
    await engine.exchange.wait(query.cursor or CLAUDE, query.wait_ms)
    if await request.is_disconnected():
        raise Refusal("the caller has gone")
    batch = engine.exchange.read(query.cursor or CLAUDE, query.max)
    return answer(engine.exchange.report(batch) | {"timedOut": query.wait_ms > 0 and not batch.events})


async def command(engine: "Engine", request: Request) -> Response:
    """Send commands down."""
    posted = parse(await read_body(request, MAX_EVENT_BYTES))
    batch = posted if isinstance(posted, list) else [posted]
    commands = [shaped(raw, Command, "command") for raw in batch]
    results = []
    for raw, item in zip(batch, commands, strict=True):
        item.to = item.to or request.query_params.get("to")
        results.append(engine.exchange.post(item, str(raw.get("from") or "host")))
    return answer({"results": results})


async def prompt(engine: "Engine", request: Request) -> Response:
    """What the prompt hook prints."""
    engine.status.touch()  # after /clear, the chat has a new session id
    return PlainTextResponse(news_for_prompt(engine.exchange))


async def show(engine: "Engine", request: Request) -> Response:
    """The address of an open window."""
    window = engine.exchange.windows.open.get(request.query_params.get("w", ""))
    if window is None:
        raise Refusal("that window is closed", 404)
    return answer({"url": await engine.url_of(window), "windowId": window.id})


async def resume(engine: "Engine", request: Request) -> Response:
    """The address of a new window that holds a saved session."""
    unique = engine.find(request.query_params.get("unique", ""))
    record = engine.sessions.get(unique.name, request.query_params.get("id", "last"))
    window = await engine.open_window(unique)
    engine.resume(window, record)
    return answer({"url": await engine.url_of(window), "windowId": window.id})
