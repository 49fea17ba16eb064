"""The registry: one file for each Claude Code process, and whether that process lives."""

import asyncio
import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from talkboard import platforms
from talkboard.chats import Process
from talkboard.clock import now
from talkboard.context import Context
from talkboard.disk import names_in, read_file
from talkboard.files.processes import ancestors, is_alive
from talkboard.files.roots import Roots
from talkboard.watching import Watcher
from talkboard_wire.files import Registered

PID_FILE = re.compile(r"([0-9]{1,10})\.json")
SMALL_BYTES = 1024 * 1024


def read_object(file: Path) -> tuple[bytes, dict[str, Any]] | None:
    """A small file's bytes and fields, or None if it is gone. Raises `ValueError` unless it is whole JSON."""
    try:
        data = read_file(file, SMALL_BYTES)
        fields = json.loads(data)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, RecursionError) as error:
        raise ValueError(file) from error
    if not isinstance(fields, dict):
        raise ValueError(file)
    return data, fields


class Registry:
    """Pushes each change, and keeps `context.chats` up to date."""

    def __init__(self, context: Context, roots: Roots, on_change: Callable[[Registered], None]) -> None:
        self._context = context
        self._roots = roots
        self._on_change = on_change
        self._windows_alive: dict[int, bool] = {}
        self._written: dict[str, Process] = {}
        self.present: dict[str, Registered] = {}

    def watch(self, watcher: Watcher) -> None:
        """Follow changes from now on."""
        for root, config in self._roots.configs.items():
            watcher.watch(config / "sessions", partial(self._changed, root))

    def scan(self) -> None:
        """Read every file."""
        for root in self._roots.configs:
            self._changed(root, None)

    async def check(self) -> None:
        """Notice processes that died without a word. Asking Windows is slow, so a thread does that."""
        if pids := [process.pid for process in self._written.values() if process.root == "win"]:
            self._windows_alive = await asyncio.to_thread(
                lambda: {pid: platforms.windows_alive(pid) for pid in pids}
            )
        for path, was in list(self.present.items()):
            process = self._written[path]
            if (was.alive or process.root == "win") and self._lives(process) != was.alive:
                self._set(path, was.data, process)

    def _changed(self, root: str, name: str | None) -> None:
        folder = f"{root}/sessions/"
        if name is None:
            known = {path.removeprefix(folder) for path in self.present if path.startswith(folder)}
            for each in sorted(known.union(names_in(self._roots.file(folder)))):
                self._changed(root, each)
            return
        if not (match := PID_FILE.fullmatch(name)):
            return
        try:
            found = read_object(self._roots.file(folder + name))
        except ValueError:
            return  # it is rewritten in place, so the rest follows
        if found is None:
            self._set(folder + name, None, None)
            return
        process = Process(root, self._roots.configs[root], found[1], int(match[1]))
        if folder + name in self.present or not self._is_own(process):
            self._set(folder + name, found[0], process)

    def _is_own(self, process: Process) -> bool:
        runs = self._context.chats.own_runs
        if not runs or process.root == "win":
            return False
        started = process.number("startedAt")
        if runs.get(process.pid, -1) >= started:
            return True
        printing = process.text("entrypoint") == "sdk-cli"
        return printing and any(runs.get(pid, -1) >= started for pid in ancestors(process.pid))

    def _lives(self, process: Process) -> bool:
        if process.root == "win":  # not yet asked: a file that has just been written has a live writer
            fresh = now() - process.number("updatedAt") < 10_000
            return self._windows_alive.get(process.pid, fresh)
        return is_alive(process.pid, process)

    def _set(self, path: str, data: bytes | None, process: Process | None) -> None:
        alive = process is not None and self._lives(process)
        was = self.present.get(path)
        if (data, alive) == ((was.data, was.alive) if was else (None, False)):
            return
        event = Registered(path, data, alive, now())
        chats = self._context.chats
        if process:
            self.present[path], self._written[path] = event, process
        else:
            del self.present[path], self._written[path]
        if process and alive:
            chats.processes[path] = process
        else:
            chats.processes.pop(path, None)
        self._on_change(event)
        self._context.publish(event)
        chats.changed()
