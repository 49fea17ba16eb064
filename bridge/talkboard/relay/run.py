"""One `claude -p` process whose only tool is SendMessage. It ends when its input closes, as when we die."""

import asyncio
import json
import os
import signal
import uuid
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any

import psutil

from talkboard.claude import send_signal
from talkboard.context import Context
from talkboard.disk import private_folder, write_atomically
from talkboard.failure import Failure, cause_of

Json = dict[str, Any]

NAME = "talkboard"
EXIT_SECONDS = 2
OPTIONS = (
    *("-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"),
    *("--replay-user-messages", "--name", NAME, "--no-session-persistence"),
    *("--tools", "SendMessage", "--allowedTools", "SendMessage", "--permission-mode", "manual"),
    *("--safe-mode", "--strict-mcp-config"),  # no hooks or servers, while the user's deny rules still hold
)


class Ended(Failure):
    """The process is gone."""


class Run:
    """`on_event` sees every event of its output, in a turn or between turns."""

    def __init__(self, context: Context, on_event: Callable[[Json], None]) -> None:
        self._context = context
        self._on_event = on_event
        self._process: asyncio.subprocess.Process | None = None
        self._events: asyncio.Queue[Json | None] | None = None
        self._settings: Path | None = None
        self._complaint = b""
        self.alive = False

    async def start(self, config: Path, model: str, system: str, settings: Json) -> None:
        """Start it. Settings go in a private file, where they beat the user's and stay out of `ps`."""
        self._settings = _settings_file(self._context.settings.runtime, settings)
        options = [*OPTIONS, f"--model={model}", "--system-prompt", system, "--settings", str(self._settings)]
        self._process = await self._context.claude.start(options, config=config)
        self.alive = True
        self._context.spawn(self._read(self._process))

    async def turn(self, prompt: str) -> AsyncIterator[Json]:
        """Give it a prompt, and yield the events of that turn, up to its `result`."""
        assert self._process and self._process.stdin
        id = str(uuid.uuid4())
        line = {"type": "user", "uuid": id, "message": {"role": "user", "content": prompt}}
        self._events = events = asyncio.Queue[Json | None]()
        try:
            if self.alive:
                self._process.stdin.write(json.dumps(line).encode() + b"\n")
            ours = False  # a notice starts a turn too, which may come first
            while self.alive or not events.empty():
                if (event := await events.get()) is None:
                    break
                ours = ours or id in (event.get("uuid"), event.get("user_message_uuid"))
                if ours:
                    yield event
                    if event.get("type") == "result":
                        return
        finally:
            if self._events is events:
                self._events = None
        said = self._complaint.decode(errors="replace").strip()
        raise Ended(said or f"claude ended with status {self._process.returncode}.")

    async def stop(self) -> None:
        """End it, letting it remove its registry file and its inbox."""
        self.alive = False
        if (process := self._process) and process.returncode is None:
            send_signal(process, signal.SIGTERM)
            try:
                await asyncio.wait_for(process.wait(), EXIT_SECONDS)
            except TimeoutError:
                send_signal(process, signal.SIGKILL)
                await process.wait()
        if self._settings:
            self._settings.unlink(missing_ok=True)

    async def _read(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdout and process.stderr
        try:
            await asyncio.gather(self._read_events(process.stdout), self._read_errors(process.stderr))
            await process.wait()
        finally:
            self.alive = False
            if self._events:
                self._events.put_nowait(None)

    async def _read_events(self, output: asyncio.StreamReader) -> None:
        async for line in output:
            try:
                event = json.loads(line)
            except ValueError:
                continue  # a wrapper script's chatter
            if isinstance(event, dict):
                self._on_event(event)
                if self._events:
                    self._events.put_nowait(event)

    async def _read_errors(self, errors: asyncio.StreamReader) -> None:
        while chunk := await errors.read(4096):
            self._complaint = (self._complaint + chunk)[-2000:]


def _settings_file(runtime: Path, settings: Json) -> Path:
    """Write a run's settings, and remove those that a killed bridge left behind."""
    try:
        for old in private_folder(runtime).glob("relay-*.json"):
            owner = old.name.split("-")[1]
            if owner.isdecimal() and not psutil.pid_exists(int(owner)):
                old.unlink(missing_ok=True)
        path = runtime / f"relay-{os.getpid()}-{os.urandom(4).hex()}.json"
        write_atomically(path, json.dumps(settings).encode(), sync=False)
    except OSError as error:
        raise Failure(
            f"The relay's settings could not be written to {runtime}: {cause_of(error)}."
        ) from error
    return path
