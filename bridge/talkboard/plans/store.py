"""The plans on disk: one file each, for a bounded time and within a bounded size."""

import hashlib
import os
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import msgspec

from talkboard.disk import names_in, remove_unfinished, write_atomically
from talkboard.failure import Failure
from talkboard.plans.record import Record, cut

DAY_SECONDS = 24 * 60 * 60
RECENT_DAYS, RECENT_PLANS, RECENT_BYTES = 7, 1000, 8 * 1024 * 1024  # what a stream opens with
KEPT_DAYS, KEPT_PLANS, KEPT_BYTES = 60, 10_000, 128 * 1024 * 1024  # how long an id stays known


class Store:
    """Its methods block. What it reads was written by an earlier run or has ended, so nothing in it runs."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        remove_unfinished(folder)

    def write(self, record: Record) -> None:
        """Store a plan for good, or raise `OSError`."""
        write_atomically(Path(self._file(record.state.id)), msgspec.json.encode(record))

    def read(self, id: str) -> Record | None:
        """A stored plan. One that is damaged fails, since its steps may have run."""
        try:
            return _decode(self._file(id))
        except FileNotFoundError:
            return None
        except (OSError, ValueError, msgspec.DecodeError) as error:
            raise Failure(f"This was begun before, and {self._file(id)} cannot be read.") from error

    def recent(self) -> list[Record]:
        """The plans of the last week, oldest first."""
        records = []
        for file in self._newest(RECENT_DAYS, RECENT_PLANS, RECENT_BYTES)[0]:
            with suppress(OSError, ValueError, msgspec.DecodeError):
                records.append(_decode(file))
        return sorted(records, key=lambda record: record.state.created)

    def prune(self, running: Collection[str]) -> None:
        """Delete the oldest plans."""
        for file in set(self._newest(KEPT_DAYS, KEPT_PLANS, KEPT_BYTES)[1]) - set(map(self._file, running)):
            with suppress(OSError):
                os.unlink(file)

    def _newest(self, days: int, count: int, size: int) -> tuple[list[str], list[str]]:
        """The files within the bounds, and the rest."""
        found = []
        for name in names_in(self._folder):
            if name.endswith(".json"):
                with suppress(OSError):
                    stat = os.stat(file := f"{self._folder}/{name}")
                    found.append((stat.st_mtime, stat.st_size, file))
        found.sort(reverse=True)
        oldest, within = time.time() - days * DAY_SECONDS, 0
        for modified, length, _ in found[:count]:
            if modified < oldest or size < 0:
                break
            size -= length
            within += 1
        files = [file for _, _, file in found]
        return files[:within], files[within:]

    def _file(self, id: str) -> str:
        return f"{self._folder}/{hashlib.sha256(id.encode()).hexdigest()[:32]}.json"


def _decode(file: str) -> Record:
    return cut(msgspec.json.decode(Path(file).read_bytes(), type=Record))
