"""The status file, from which the board draws a chat's windows. It holds no token and no payload."""

import asyncio
import logging
import os
import re
from collections.abc import Callable
from pathlib import Path

from .data import Json
from .home import remove_folder, write_json

DEBOUNCE_SECONDS = 0.1
_PER_ENGINE = ("status/*.json", "run/host-*.json", "run/open-*.html", "run/jobs/*", "stores/_staging/*")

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
    """Delete what engines that were killed left behind. Each such name holds its engine's pid."""
    for path in (path for pattern in _PER_ENGINE for path in home.glob(pattern)):
        pid = re.match(r"(?:host-|open-)?([0-9]{1,9})\b", path.name)
        if pid and int(pid[1]) != os.getpid():
            import psutil

            if psutil.pid_exists(int(pid[1])):
                continue
            if path.is_dir():
                remove_folder(path)
            else:
                path.unlink(missing_ok=True)
