"""Opens the person's own browser."""

import asyncio
import html
import os
import secrets
import subprocess
import sys
from pathlib import Path

from .home import write_file

_OPEN = "import sys, webbrowser; sys.exit(not webbrowser.open(sys.argv[1]))"
_PATIENCE_SECONDS = 5
_KEEP_SECONDS = 120


def outside_environment() -> dict[str, str]:
    """The environment for programs that the engine starts, without the chat's secrets."""
    return {key: value for key, value in os.environ.items() if not key.startswith(("ANTHROPIC_", "CLAUDE_"))}


class Browser:
    """A URL goes through a private file that redirects to it, to keep it out of the process list."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "run"
        self._files: dict[str, Path] = {}

    async def show(self, url: str) -> bool:
        """Open `url`, and return whether a browser took it."""
        self.discard(url)
        path = self._files[url] = self._folder / f"open-{os.getpid()}-{secrets.token_hex(8)}.html"
        write_file(
            path, f'<!doctype html><meta http-equiv="refresh" content="0;url={html.escape(url)}">'.encode()
        )
        asyncio.get_running_loop().call_later(_KEEP_SECONDS, path.unlink, True)
        environment = outside_environment()
        environment.pop("TERM", None)  # or a text browser would take over the chat's terminal
        process = subprocess.Popen(
            [sys.executable, "-I", "-c", _OPEN, path.as_uri()],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            return await asyncio.to_thread(process.wait, _PATIENCE_SECONDS) == 0
        except subprocess.TimeoutExpired:  # some browsers do not return until they are closed
            return True

    def discard(self, url: str) -> None:
        """Delete the file that leads to `url`."""
        if path := self._files.pop(url, None):
            path.unlink(missing_ok=True)

    def close(self) -> None:
        """Delete every such file."""
        for url in list(self._files):
            self.discard(url)
