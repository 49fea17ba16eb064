"""Whether the process that wrote a file still runs."""

import os
import sys
from calendar import timegm
from time import strptime

from talkboard.chats import Entry
from talkboard.watching import EXHAUSTED

SLACK_SECONDS = 60  # a start time moves when the clock is set
ANCESTORS = 4


def is_alive(pid: int, entry: Entry | None = None) -> bool:
    """False for a pid that is dead, a zombie, or not the one that wrote the registry's `entry`."""
    started = str(entry.fields.get("procStart") or "") if entry else ""
    if sys.platform == "linux":
        if (fields := _proc_stat(pid)) is None:
            return True
        if len(fields) < 20 or fields[0] in (b"Z", b"X"):
            return False
        if started.isdecimal():
            return fields[19] == started.encode()
        if entry is None:
            return True
    return _alive_by_clock(pid, started, entry.number("startedAt") / 1000 if entry else 0)


def ancestors(pid: int) -> list[int]:
    """The nearest processes above one. `claude` may be a script that starts the real program."""
    import psutil

    try:
        return [parent.pid for parent in psutil.Process(pid).parents()[:ANCESTORS]]
    except (psutil.Error, OverflowError):
        return []


def _proc_stat(pid: int) -> list[bytes] | None:
    """The fields of `/proc/<pid>/stat` from the third on, or None if the bridge is too short to ask."""
    try:
        descriptor = os.open(f"/proc/{pid}/stat", os.O_RDONLY)
        try:
            return os.read(descriptor, 2048).rpartition(b")")[2].split(maxsplit=20)
        finally:
            os.close(descriptor)
    except OSError as error:
        return None if error.errno in EXHAUSTED else []


def _alive_by_clock(pid: int, started: str, registered: float) -> bool:
    """Without clock ticks: `started` may be a UTC date, and a process cannot be younger than its entry."""
    import psutil

    try:
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_ZOMBIE:
            return False
        created = process.create_time()
    except (psutil.Error, OverflowError):
        return False
    try:
        if abs(timegm(strptime(started, "%a %b %d %H:%M:%S %Y")) - created) <= 2:
            return True
    except ValueError:
        pass
    return not registered or created <= registered + SLACK_SECONDS
