"""Open files. Each chat's mod holds connections, and macOS allows a process only 256 at first."""

import asyncio
import os
import resource
from contextlib import suppress

from talkboard.context import Context

WANTED = 8192
RETRY_SECONDS = 0.5
USED_UP = "talkboard has run out of open files, so the board is not up to date. Raise `ulimit -n`."


def allow_more() -> None:
    """Raise this process's own limit, as far as it may."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = WANTED if hard == resource.RLIM_INFINITY else min(WANTED, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def any_left() -> bool:
    """Whether a file can be opened."""
    try:
        os.close(os.open(os.devnull, os.O_RDONLY))
    except OSError:
        return False
    return True


async def wait_for_one(context: Context) -> None:
    """Say what is wrong, until a file can be opened again."""
    context.trouble("descriptors", USED_UP)
    while not any_left():
        await asyncio.sleep(RETRY_SECONDS)
    context.trouble("descriptors", None)
