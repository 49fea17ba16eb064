"""Events from watchfiles, for systems without inotify."""

import asyncio
import os
from collections.abc import Callable

from watchfiles import awatch

from talkboard.context import Context

STEP_MILLISECONDS = 10
FIRST_LOOK_MILLISECONDS = 200


class Notified:
    """watchfiles takes its folders at the start, so it is started anew whenever they change."""

    def __init__(self, context: Context, changed: Callable[[str, str | None], None]) -> None:
        self._changed = changed
        self._folders: set[str] = set()
        self._restart = asyncio.Event()
        context.spawn(self._run())

    def add(self, folder: str) -> None:
        """Start on a real folder."""
        self._folders.add(folder)
        self._restart.set()

    def remove(self, folder: str) -> None:
        """Stop."""
        self._folders.discard(folder)

    async def _run(self) -> None:
        while True:
            await self._restart.wait()
            self._restart.clear()
            try:
                await self._watch(set(self._folders))
            except OSError:  # a folder went away, or the system is short of something
                await asyncio.sleep(FIRST_LOOK_MILLISECONDS / 1000)
                self._catch_up(set(self._folders))
                self._restart.set()

    async def _watch(self, folders: set[str]) -> None:
        caught_up = False
        async for changes in awatch(
            *folders,
            watch_filter=None,
            recursive=False,
            debounce=1,
            step=STEP_MILLISECONDS,
            stop_event=self._restart,
            rust_timeout=FIRST_LOOK_MILLISECONDS,
            yield_on_timeout=True,
        ):
            if not caught_up:
                caught_up = True
                self._catch_up(folders)
            for path in {path for _, path in changes}:
                if path in self._folders and not os.path.isdir(path):
                    self._changed(path, None)
                self._changed(*os.path.split(path))

    def _catch_up(self, folders: set[str]) -> None:
        """Changes between two starts were missed, so every listener looks again."""
        restarting = self._restart.is_set()
        for folder in folders:
            self._changed(folder, None)
        if self._folders <= folders and not restarting:  # they only added the same folders anew
            self._restart.clear()
