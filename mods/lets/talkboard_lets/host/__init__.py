"""The engine's ports on 127.0.0.1: one for local programs, one for each unique, one for consent.

The web server is imported when the first of them is needed.
"""

import asyncio
import logging
import os
import secrets
import socket
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from .. import HOST_VERSION
from ..data import Refusal, encode, now_ms
from ..home import write_file
from ..manifest import Unique

if TYPE_CHECKING:
    from ..engine import Engine
    from .consent import ConsentDesk

# Ports above 1023 that browsers refuse to load.
_BLOCKED = {
    *(1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061, 6000, 6566, 6679, 6697, 10080),
    *range(6665, 6670),
}

log = logging.getLogger(__name__)


def bind(port: int = 0) -> socket.socket:
    """A listening socket on `port`, or on a free one that browsers accept."""
    listener = socket.create_server(("127.0.0.1", port))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if port or listener.getsockname()[1] not in _BLOCKED:
        return listener
    with listener:
        return bind()


def origin_at(listener: socket.socket) -> str:
    """The web origin of a listening socket."""
    return f"http://127.0.0.1:{listener.getsockname()[1]}"


def run_file(home: Path, pid: int) -> Path:
    """Where local programs find an engine's port and host token."""
    return home / "run" / f"host-{pid}.json"


class Host:
    """Opens ports as they are needed."""

    def __init__(self, engine: "Engine") -> None:
        self.token = secrets.token_urlsafe(32)
        self.run_file = run_file(engine.home, os.getpid())
        self._engine = engine
        self._main: socket.socket | None = None
        self._started: asyncio.Task[None] | None = None
        self._origins: dict[tuple[str, Path], str] = {}

    @cached_property
    def consent(self) -> "ConsentDesk":
        """Asks the person."""
        from .consent import ConsentDesk

        return ConsentDesk(self._engine.browser)

    def _main_socket(self) -> socket.socket:
        if self._main is None:
            wanted = os.environ.get("LETS_PORT", "").strip() or "0"
            try:
                self._main = bind(int(wanted))
            except (ValueError, OverflowError, OSError) as error:  # every chat shares the setting
                log.warning("LETS_PORT=%s cannot be used (%s), so a free port is", wanted, error)
                self._main = bind()
        return self._main

    def reserve(self) -> None:
        """Be reachable by local programs, without starting the web server until one calls."""
        if self._main is None:
            listener = self._main_socket()
            try:
                asyncio.get_running_loop().add_reader(listener, self._begin)
                self._announce(serving=False)
            except NotImplementedError:  # Windows
                self._begin()

    def _begin(self) -> asyncio.Task[None]:
        if self._started is None:
            loop = asyncio.get_running_loop()
            if self._main and os.name != "nt":
                loop.remove_reader(self._main)
            self._started = loop.create_task(self._serve_main())
        return self._started

    async def _serve_main(self) -> None:
        from .app import build_app
        from .serving import serve

        await serve(build_app(self._engine, None), self._main_socket())
        try:
            self._engine.companion.persona.count_session()
        except (Refusal, OSError) as error:
            log.warning("%s", error)
        self._announce(serving=True)

    def _announce(self, serving: bool) -> None:
        record = {
            "pid": os.getpid(),
            "port": self._main_socket().getsockname()[1],
            "token": self.token,
            "started": now_ms(),
            "version": HOST_VERSION,
            "cwd": str(self._engine.project),
            "chatPid": self._engine.chat.pid,
            "sessionId": self._engine.chat.session_id,
            "serving": serving,
        }
        try:
            write_file(self.run_file, encode(record))
        except OSError as error:  # windows work without it
            log.warning("cannot write %s: %s", self.run_file, error)

    async def start(self) -> str:
        """Serve the main port, and return its origin."""
        await asyncio.shield(self._begin())
        if not os.path.exists(self.run_file):
            self._announce(serving=True)
        return origin_at(self._main_socket())

    async def origin_of(self, unique: Unique) -> str:
        """Serve a unique on a port of its own, so that it shares no storage with another."""
        from .app import build_app
        from .serving import serve

        await self.start()
        key = (unique.name, unique.folder)
        if key not in self._origins:
            listener = bind()
            self._origins[key] = origin_at(listener)
            await asyncio.shield(serve(build_app(self._engine, unique), listener))
        return self._origins[key]

    def close(self) -> None:
        """Withdraw the run file. The ports close with the process."""
        self.run_file.unlink(missing_ok=True)
