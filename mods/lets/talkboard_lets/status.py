"""The status file, from which the board draws a chat's windows. It holds no token and no payload."""

import asyncio
import logging
import os
from collections.abc import Callable
from pathlib import Path

from .data import Json
from .home import write_json

DEBOUNCE_SECONDS = 0.1

log = logging.getLogger(__name__)


class StatusFile:
    """Rewritten shortly after a change, and only if its content differs."""

    def __init__(self, home: Path, describe: Callable[[], Json]) -> None:
        self.path = home / "status" / f"{os.getpid()}.json"
        self._describe = describe
        self._written: Json | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._closed = False

    def touch(self) -> None:
        """Note that something may have changed."""
        if self._timer is None and not self._closed:
            self._timer = asyncio.get_running_loop().call_later(DEBOUNCE_SECONDS, self._write)

    def _write(self) -> None:
        self._timer = None
        try:
            status = self._describe()
            if status != self._written:
                write_json(self.path, status)
                self._written = status
        except OSError as error:
            log.warning("cannot write %s: %s", self.path, error)

    def close(self) -> None:
        """Remove the file for good."""
        self._closed = True
        if self._timer:
            self._timer.cancel()
        self.path.unlink(missing_ok=True)


def remove_leftovers(home: Path) -> None:
    """Delete the status and run files of engines that were killed."""
    for path in (*home.glob("status/*.json"), *home.glob("run/host-*.json")):
        pid = path.stem.removeprefix("host-")
        if pid.isdecimal():
            import psutil

            if not psutil.pid_exists(int(pid)):
                path.unlink(missing_ok=True)
