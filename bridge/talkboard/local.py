"""One process has a data folder at a time. The others ask it, over its private Unix socket."""

import fcntl
import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from talkboard.disk import private_folder
from talkboard.failure import Failure, cause_of
from talkboard.settings import Settings

PATIENCE_SECONDS = 20


@contextmanager
def lock_or_ask(settings: Settings, path: str) -> Iterator[dict[str, Any] | None]:
    """Hold the data folder's lock and yield None, or yield the running bridge's answer to a local route.

    A bridge that is just starting or stopping is waited for.
    """
    try:
        settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        private_folder(settings.runtime)
        lock = os.open(settings.data / "lock", os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        raise Failure(
            f"Cannot use the data folder {settings.data}: {cause_of(error)}. TALKBOARD_DATA names another."
        ) from error
    try:
        answer, deadline = None, time.monotonic() + PATIENCE_SECONDS
        while not _take(lock) and (answer := _ask(settings, path)) is None:
            if time.monotonic() > deadline:
                raise Failure(f"Another talkboard has {settings.data} but does not answer. Stop that one.")
            time.sleep(0.05)
        yield answer
    finally:
        os.close(lock)


def _take(lock: int) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _ask(settings: Settings, path: str) -> dict[str, Any] | None:
    import json
    from http.client import HTTPConnection, HTTPException

    connection = HTTPConnection("talkboard")
    connection.sock = socket.socket(socket.AF_UNIX)
    connection.sock.settimeout(PATIENCE_SECONDS)
    try:
        connection.sock.connect(str(settings.socket))
        connection.request("POST", path)
        response = connection.getresponse()
        body = response.read()
    except (OSError, HTTPException):
        return None
    finally:
        connection.close()
    if response.status != 200:
        raise Failure(body.decode(errors="replace"))
    return dict(json.loads(body))
