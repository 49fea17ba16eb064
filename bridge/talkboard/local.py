"""Asking the running bridge something, over its private Unix socket."""

import json
import socket
import time
from http.client import HTTPConnection, HTTPException
from typing import Any

from talkboard.failure import Failure
from talkboard.settings import Settings

PATIENCE_SECONDS = 15


def ask(settings: Settings, path: str) -> Any:
    """POST to a local route and return its JSON. Waits for a bridge that is still starting."""
    connection = HTTPConnection("talkboard")
    try:
        connection.sock = _connect(settings)
        connection.request("POST", path)
        response = connection.getresponse()
        body = response.read()
    except (OSError, HTTPException) as error:
        raise Failure(
            f"Another talkboard has the data folder {settings.data} but does not answer. Stop that one."
        ) from error
    finally:
        connection.close()
    if response.status != 200:
        raise Failure(body.decode(errors="replace"))
    return json.loads(body)


def _connect(settings: Settings) -> socket.socket:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        line = socket.socket(socket.AF_UNIX)
        line.settimeout(PATIENCE_SECONDS)
        try:
            line.connect(str(settings.socket))
            return line
        except OSError:
            line.close()
            if time.monotonic() > deadline:
                raise
        time.sleep(0.05)
