"""One sandboxed process, watched from outside: its time, output, memory and disk."""

import asyncio
import codecs
import os
import time
from collections.abc import AsyncGenerator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, chain
from pathlib import Path

import psutil

from ..data import KIB, MIB, Json

MAX_OUTPUT_BYTES = MIB
MAX_DISK_BYTES = 64 * MIB
MAX_DEPTH = 100  # of folders
START_SECONDS = 45
PYODIDE = "pyodide"  # the job's read-only copy, which does not count toward its disk
READY = b"\0"  # boot.mjs writes this to stdout just before the program starts
_KILL = 9  # `signal` has no name for it on Windows, where any number kills
_WATCH_SECONDS = 0.025
_SMALLEST_FILE = 16 * KIB  # so that a great many empty files count too


@dataclass(frozen=True)
class Limits:
    """What a job may use."""

    seconds: float
    memory: int


@dataclass(frozen=True)
class Launch:
    """How to start it."""

    argv: list[str]
    cwd: Path
    env: dict[str, str]


def _sizes(folder: str, depth: int) -> Iterator[int]:
    """The size of each thing in a folder. One that cannot be looked into counts as too large."""
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False) and (depth or entry.name != PYODIDE):
                    yield from _sizes(entry.path, depth + 1) if depth < MAX_DEPTH else [MAX_DISK_BYTES]
    except (FileNotFoundError, NotADirectoryError):
        pass  # the program has just removed it
    except OSError:
        yield MAX_DISK_BYTES


def _deleted_sizes(pid: int) -> Iterator[int]:
    """The size of each file that a process has deleted and still has open. Only Linux tells."""
    with suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                if (found := descriptor.stat()).st_nlink == 0:
                    yield found.st_size


def _overfull(folder: Path, pid: int) -> bool:
    sizes = (max(size, _SMALLEST_FILE) for size in chain(_sizes(str(folder), 0), _deleted_sizes(pid)))
    return any(used > MAX_DISK_BYTES for used in accumulate(sizes))


class Process:
    """The clock starts with the program, so the time that Python takes to load is not held against it."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        self._folder = folder
        self._limits = limits
        self._child: asyncio.subprocess.Process | None = None
        self._killed: str | None = None
        self._started = time.monotonic()
        self._ready = False
        self._bytes = 0
        self._chunks: asyncio.Queue[tuple[str, str] | None] = asyncio.Queue()

    async def output(self, launch: Launch, stdin: bytes) -> AsyncGenerator[tuple[str, str], None]:
        """Run it, and yield `(stream, text)` until it has ended."""
        pipe = asyncio.subprocess.PIPE
        child = self._child = await asyncio.create_subprocess_exec(
            *launch.argv,
            cwd=launch.cwd,
            env=launch.env,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
        )
        assert child.stdin and child.stdout and child.stderr
        child.stdin.write(stdin)
        child.stdin.close()
        watch = asyncio.create_task(self._watch(child))
        ended = asyncio.gather(
            self._pump("stdout", child.stdout), self._pump("stderr", child.stderr), child.wait()
        )
        ended.add_done_callback(lambda _: self._chunks.put_nowait(None))
        try:
            while chunk := await self._chunks.get():
                yield chunk
        finally:
            self.kill("cancelled")
            watch.cancel()

    async def _pump(self, stream: str, reader: asyncio.StreamReader) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        while chunk := await reader.read(64 * KIB):
            if stream == "stdout" and not self._ready:
                self._ready, self._started, chunk = True, time.monotonic(), chunk.removeprefix(READY)
            kept = chunk[: MAX_OUTPUT_BYTES - self._bytes]
            self._bytes += len(kept)
            if len(kept) < len(chunk):
                self._killed = self._killed or "output"  # even if it has ended since: output was cut
                self.kill("output")
            if text := decoder.decode(kept):
                self._chunks.put_nowait((stream, text))
        if text := decoder.decode(b"", final=True):
            self._chunks.put_nowait((stream, text))

    async def _watch(self, child: asyncio.subprocess.Process) -> None:
        with suppress(psutil.Error):
            usage = psutil.Process(child.pid)
            while child.returncode is None:
                if time.monotonic() - self._started > (
                    self._limits.seconds if self._ready else START_SECONDS
                ):
                    self.kill("timeout")
                elif usage.memory_info().rss > self._limits.memory:
                    self.kill("memory")
                elif _overfull(self._folder, child.pid):
                    self.kill("disk")
                await asyncio.sleep(_WATCH_SECONDS)

    def kill(self, reason: str) -> None:
        """Stop it. It can have started nothing else."""
        if self._child and self._child.returncode is None:
            self._killed = self._killed or reason
            with suppress(ProcessLookupError):
                os.kill(self._child.pid, _KILL)  # its own `kill` would reap one that has just ended

    def outcome(self) -> Json:
        """How it ended."""
        assert self._child
        return {
            "exit": None if self._killed else self._child.returncode,
            "ms": round((time.monotonic() - self._started) * 1000),
            "timedOut": self._killed == "timeout",
            "killed": self._killed,
            "bytes": self._bytes,
        }
