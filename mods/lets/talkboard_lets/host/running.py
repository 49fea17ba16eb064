"""The runner's routes. A page may ask for consent here, and only the person can give it."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from ..bus.windows import Window
from ..data import KIB, MIB, Json, Refusal, encode, shaped
from ..runner import Job, language_of
from ..runner.grants import Grants
from .serving import answer, parse, read_body

if TYPE_CHECKING:
    from ..engine import Engine

MAX_UNGRANTED = 3


async def _is_allowed(engine: "Engine", window: Window) -> bool:
    return await asyncio.to_thread(Grants(engine.home).allows, window.unique)


async def info(engine: "Engine", request: Request, window: Window) -> Response:
    """What this window could run."""
    about = {"allowed": await _is_allowed(engine, window), "unique": window.unique.name}
    return answer({**engine.runner.info(), **about, "exec": window.unique.languages})


async def consent(engine: "Engine", request: Request, window: Window) -> Response:
    """Revoke consent at once, or ask the person for it and wait."""
    body = parse(await read_body(request, KIB))
    if not isinstance(body, dict) or not isinstance(body.get("allow"), bool):
        raise Refusal("bad-request", message="send {allow: true} or {allow: false}")
    name, note = window.unique.name, {}
    if not body["allow"]:
        Grants(engine.home).revoke(name)
    elif not await _is_allowed(engine, window):
        try:
            await _ask(engine, window)
        except Refusal as refusal:
            note = {"message": refusal.body.get("message", str(refusal))}
            engine.toast(window, note["message"], "warn")
    allowed = await _is_allowed(engine, window)
    engine.exchange.raise_event(
        window, "session.consent", {"windowId": window.id, "unique": name, "runner": allowed}
    )
    return answer({"allowed": allowed, "unique": name, **note})


async def _ask(engine: "Engine", window: Window) -> None:
    unique, grants = window.unique, Grants(engine.home)
    engine.runner.check_enabled()
    question, digest = await asyncio.to_thread(grants.question, unique)
    ungranted = engine.host.consent.ungranted
    if ungranted[unique.name] >= MAX_UNGRANTED:  # a page must not be able to open tabs for ever
        raise Refusal(f"It has asked {MAX_UNGRANTED} times. To allow it after all, run: {question.command}")
    ungranted[unique.name] += 1
    engine.toast(window, f"Answer in the tab that is opening, or run: {question.command}", "info")
    if await engine.host.consent.ask(question, lambda: grants.allows(unique)):
        grants.grant(unique, digest)
        del ungranted[unique.name]


class _Output(StreamingResponse):
    """A job's lines as NDJSON. The job is stopped if the page goes away."""

    def __init__(self, first: Json, rest: AsyncGenerator[Json, None]) -> None:
        async def encoded() -> AsyncIterator[bytes]:
            yield encode(first) + b"\n"
            async for line in rest:
                yield encode(line) + b"\n"

        super().__init__(encoded(), media_type="application/x-ndjson")
        self.lines = rest

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self.lines):
            await super().__call__(scope, receive, send)


async def run(engine: "Engine", request: Request, window: Window) -> Response:
    """Run a program for a page."""
    engine.runner.check_enabled()
    try:
        job = shaped(parse(await read_body(request, 8 * MIB)), Job, "job")
    except Refusal as refusal:
        raise Refusal("bad-request", message=str(refusal)) from None
    if language_of(job.lang) not in map(language_of, window.unique.languages):
        raise Refusal("not-declared", 403, message=f"{job.lang} is not under permissions.exec in unique.json")
    if not await _is_allowed(engine, window):
        raise Refusal(
            "consent", 403, message=f"{window.unique.name}, as it is now, is not allowed to run code"
        )
    lines = engine.runner.run(job)
    return _Output(await anext(lines), lines)
