"""The routes that a window's page talks through."""

import asyncio
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from .. import HOST_VERSION, sessions
from ..bus import envelope
from ..bus.envelope import Command
from ..bus.windows import Outbox, Window, parcel_of
from ..data import MIB, Refusal, now_ms
from .serving import answer, parse, read_body

if TYPE_CHECKING:
    from ..engine import Engine

MAX_EVENT_BYTES = MIB
MAX_EVENTS = 5000  # in one post; the SDK queues no more
KEEP_ALIVE_SECONDS = 15
_REFUSALS_LISTED = 20
_EVENTS_A_TURN = 50


class _Stream(StreamingResponse):
    """A window's commands as server-sent events. The window counts as connected while this is being sent."""

    def __init__(self, engine: "Engine", window: Window) -> None:
        self.exchange, self.window = engine.exchange, window
        about = window.unique.manifest
        hello = {
            "windowId": window.id,
            "unique": window.unique.name,
            "version": about["version"],
            "caps": about.get("capabilities", []),
            "hostVersion": HOST_VERSION,
        }
        self.greeting = [
            Command("lip.hello", hello),
            Command("entity.persona", engine.companion.appearance()),
        ]
        super().__init__([], media_type="text/event-stream")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange, window = self.exchange, self.window
        first = not window.shown
        outbox = exchange.windows.connect(window, now_ms())
        try:
            if first:
                opened = {"windowId": window.id, "unique": window.unique.name, "mode": "web"}
                exchange.raise_event(window, "session.opened", opened)
            exchange.changed()
            self.body_iterator = self._frames(outbox)
            await super().__call__(scope, receive, send)
        finally:
            exchange.windows.disconnect(window, outbox, now_ms())
            exchange.changed()

    async def _frames(self, outbox: Outbox) -> AsyncIterator[bytes]:
        greeting = [*self.greeting, self.exchange.listening_command()]
        parcels = outbox.take(now_ms()) + [
            parcel_of(envelope.down("host", item, now_ms())) for item in greeting
        ]
        while True:
            yield b"".join(b"data: " + parcel.raw + b"\n\n" for parcel in parcels) or b": alive\n\n"
            await self.exchange.until(lambda: outbox.parcels, KEEP_ALIVE_SECONDS)
            parcels = outbox.take(now_ms())


async def stream(engine: "Engine", request: Request, window: Window) -> Response:
    """Commands, down."""
    engine.exchange.windows.touch(window, now_ms())
    return _Stream(engine, window)


async def event(engine: "Engine", request: Request, window: Window) -> Response:
    """Events, up. Only a body that carries a session may pass the usual limit."""
    body = await read_body(request, MAX_EVENT_BYTES + sessions.MAX_BYTES)
    too_large = Refusal("the body is larger than 1 MiB", 413)
    try:
        posted = parse(body)
    except Refusal as refusal:
        raise (too_large if len(body) > MAX_EVENT_BYTES else refusal) from None
    batch = posted if isinstance(posted, list) else [posted]
    saving = [window.unique.session_type(role) for role in ("export", "snapshot")]
    if len(body) > MAX_EVENT_BYTES and not any(
        isinstance(raw, dict) and raw.get("type") in saving for raw in batch
    ):
        raise too_large
    if len(batch) > MAX_EVENTS:
        raise Refusal(f"a post holds at most {MAX_EVENTS:,} events", 413)
    refused = []
    for number, raw in enumerate(batch, 1):
        if number % _EVENTS_A_TURN == 0:
            await asyncio.sleep(0)  # some events write files, and the chat's tools must not wait for all
        try:
            engine.receive(window, raw)
        except Refusal as refusal:
            refused.append(str(refusal))
    reasons = {"refused": refused[:_REFUSALS_LISTED]} if refused else {}
    return answer({"accepted": len(batch) - len(refused), **reasons}, 202)


async def persona(engine: "Engine", request: Request) -> Response:
    """How the companion looks."""
    return answer(engine.companion.appearance())


async def entity(engine: "Engine", request: Request) -> Response:
    """All that the companion knows."""
    return answer(engine.companion.full())
