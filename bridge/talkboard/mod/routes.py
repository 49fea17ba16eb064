"""What the mod calls on the Unix socket, as JSON: `hello`, `report`, `orders` and `answer`.

Each reply carries a proof that the mod also reads from the data folder. So even where the socket is in a
shared temp folder, a program of another user that took its place is told nothing and obeyed in nothing.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from talkboard.context import Context
from talkboard.failure import Failure
from talkboard.mod.links import Link, Links, Outcome
from talkboard.mod.orders import Orders
from talkboard.mod.store import leave_address
from talkboard_wire.base import Data
from talkboard_wire.mod import ModReport

HOLD_SECONDS = 300
Body = TypeVar("Body", bound=Data)


class Reported(Data, frozen=True):
    """A mod's whole state."""

    instance: str
    session: str
    report: ModReport
    outcomes: list[Outcome] = []
    own_model: bool = False


class Fetching(Data, frozen=True):
    """Asks for orders. With `hold`, the reply waits until there is one."""

    instance: str
    hold: bool


class Awaiting(Data, frozen=True):
    """Asks for the answer to one request."""

    instance: str
    nonce: str


class Routes:
    """Serves the mods."""

    def __init__(self, context: Context, links: Links, orders: Orders) -> None:
        self._context = context
        self._links = links
        self._orders = orders
        self._proof = os.urandom(32).hex()
        self._route("hello", Data, self._hello)
        self._route("report", Reported, self._report)
        self._route("orders", Fetching, self._fetch)
        self._route("answer", Awaiting, self._answer)

    async def open(self) -> None:
        """Let the mods find this run."""
        try:
            leave_address(self._context.settings, self._proof)
        except Failure as failure:
            self._context.trouble("mod", f"No chat's mod can connect. {failure}")

    async def close(self) -> None:
        """End the held calls, and have the mods stop calling."""
        for link in list(self._links.by_instance.values()):
            self._links.drop(link)
        with suppress(Failure):
            leave_address(self._context.settings, None)

    def _route(
        self, name: str, kind: type[Body], serve: Callable[[Body, Request], Awaitable[Response]]
    ) -> None:
        async def endpoint(request: Request) -> Response:
            try:
                body = msgspec.json.decode(await request.body(), type=kind)
            except (msgspec.DecodeError, ValueError, ClientDisconnect) as error:
                return self._reply(str(error), 400)
            return await serve(body, request)

        self._context.local_route("POST", f"/mod/{name}", endpoint)

    def _reply(self, content: Any, status: int = 200) -> Response:
        return Response(msgspec.json.encode(content), status, {"x-talkboard-proof": self._proof})

    async def _hello(self, _: Data, request: Request) -> Response:
        return self._reply(None)

    async def _report(self, said: Reported, request: Request) -> Response:
        known = self._links.by_session.get(said.session)
        link = self._links.hear(said.instance, said.session, said.report)
        if link is None:
            return self._reply("Another mod speaks for this chat.", 409)
        if said.own_model:
            self._orders.forget_model(link.session)
        elif known is None:
            self._orders.recall_model(link)
        for outcome in said.outcomes:
            if listener := link.listeners.get(outcome.id):
                await listener(outcome)
        return self._reply(None)

    async def _fetch(self, asked: Fetching, request: Request) -> Response:
        link = self._links.by_instance.get(asked.instance)
        if link is None:
            return self._reply("Report first.", 404)
        self._links.keep(link)
        if asked.hold and not await _hold(request, link, lambda: link.orders):
            self._links.drop(link)
        if link.gone:
            return self._reply("Report first.", 404)
        self._links.expect(link)
        orders, link.orders = link.orders, []
        return self._reply(orders)

    async def _answer(self, asked: Awaiting, request: Request) -> Response:
        link = self._links.by_instance.get(asked.instance)
        if link is None:
            return self._reply("Report first.", 404)
        listed = link.lists(asked.nonce)  # if not yet, its report is on the way

        def settled() -> bool:
            nonlocal listed
            was, listed = listed, link.lists(asked.nonce)
            return asked.nonce in link.answers or (was and not listed)

        await _hold(request, link, settled)
        return self._reply(link.answers.get(asked.nonce))


async def _hold(request: Request, link: Link, ready: Callable[[], object]) -> bool:
    """Keep a call open until `ready`, for a few minutes at most. False if the caller hung up."""
    hung_up = asyncio.ensure_future(request.receive())  # the body has been read, so only that can come
    waiting = asyncio.ensure_future(link.until(ready))
    try:
        await asyncio.wait((hung_up, waiting), timeout=HOLD_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        return not hung_up.done()
    finally:
        hung_up.cancel()
        waiting.cancel()
