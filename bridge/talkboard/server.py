"""Puts the bridge together and runs it."""

import asyncio
import gc
import logging
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from talkboard import agents, descriptors, documents, files, mod, plans, relay, summaries, troubles, windows
from talkboard.access import handshake
from talkboard.access.guard import Guard
from talkboard.access.keys import Keys
from talkboard.calls import ERRORS, call_routes
from talkboard.context import Context
from talkboard.files.roots import Roots
from talkboard.files.transcripts import Transcripts
from talkboard.serving import uvicorn_config
from talkboard.settings import Settings
from talkboard.static import AppFiles
from talkboard.stream import Streams
from talkboard.watching import Watcher

FEATURES = (plans, relay, mod, agents, summaries, windows)


class Bridge:
    """The two apps of one run: `public` for the port and `local` for the Unix socket."""

    def __init__(self, settings: Settings) -> None:
        self.context = context = Context(settings)
        self.keys = Keys(settings)
        build = settings.build()
        roots = Roots(settings)
        watcher = Watcher(context)
        self.streams = Streams(context, roots, Transcripts(context, roots, watcher))
        files.install(context, roots, watcher)
        troubles.install(context, watcher)
        documents.install(context, watcher)
        for feature in FEATURES:
            feature.install(context)
        handshake.install_local(context, self.keys, build, on_logout=self.streams.close)
        routes = [
            *handshake.routes(self.keys, build),
            Route("/api/stream", self.streams, methods=["GET"]),
            *call_routes(context),
            Mount("/", AppFiles(settings.app)),
        ]
        app = Starlette(routes=routes, exception_handlers=ERRORS)
        self.public = Guard(app, settings.origin, build, self.keys.admits)
        self.local = Starlette(routes=context.local_routes, exception_handlers=ERRORS)


class _Server(uvicorn.Server):
    """Sleeps until it is told to stop, where uvicorn's own loop wakes ten times a second."""

    def __init__(self, app: ASGIApp, stop: asyncio.Event, grace: int) -> None:
        super().__init__(uvicorn_config(app, keep_alive=600, grace=grace))
        self._stop = stop

    async def main_loop(self) -> None:
        await self._stop.wait()
        logging.getLogger("uvicorn.error").disabled = True  # requests that are cut short now are no news

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


def serve(settings: Settings, code: str, public: socket.socket, local: socket.socket) -> None:
    """Serve on two listening sockets until a signal comes. `code` lets the first browser in."""
    logging.basicConfig(format="talkboard: %(message)s", level=logging.WARNING)
    sys.setswitchinterval(0.001)  # a thread that scans a transcript must not hold up a live change
    descriptors.allow_more()
    asyncio.run(_serve(settings, code, public, local))


async def _serve(settings: Settings, code: str, public: socket.socket, local: socket.socket) -> None:
    bridge = Bridge(settings)
    bridge.keys.expect(code)
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    try:
        await bridge.context.start()
        gc.freeze()
        async with asyncio.TaskGroup() as servers:
            servers.create_task(_Server(bridge.public, stop, grace=2).serve([public]))
            servers.create_task(_Server(bridge.local, stop, grace=0).serve([local]))
            await stop.wait()
            bridge.streams.close()
    finally:
        await bridge.context.stop()
