"""Events straight from inotify: no delay, no wake-ups while idle, and folders can be added one by one."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from asyncinotify import Inotify, Mask, Watch

from talkboard.context import Context

GONE = Mask.DELETE_SELF | Mask.MOVE_SELF
WANTED = Mask.CREATE | Mask.MODIFY | Mask.DELETE | Mask.MOVED_FROM | Mask.MOVED_TO | GONE | Mask.ONLYDIR


class Inotified:
    """One inotify instance, read by the event loop."""

    def __init__(self, context: Context, changed: Callable[[str, str | None], None]) -> None:
        self._changed = changed
        self._inotify = Inotify(cache_size=64, sync_timeout=0)
        self._watches: dict[str, Watch] = {}
        self._folders: dict[int, set[str]] = {}  # a folder that was moved is briefly known by two paths
        asyncio.get_running_loop().add_reader(self._inotify.fd, self._read)
        context.on_stop(self._close)

    def add(self, folder: str) -> None:
        """Start on a real folder, or raise `OSError`."""
        self._watches[folder] = watch = self._inotify.add_watch(folder, WANTED)
        self._folders.setdefault(watch.wd, set()).add(folder)

    def remove(self, folder: str) -> None:
        """Stop."""
        watch = self._watches.pop(folder)
        self._folders[watch.wd].remove(folder)
        if not self._folders[watch.wd]:
            del self._folders[watch.wd]
            with suppress(OSError, ValueError):  # the folder is gone, or the bridge is stopping
                self._inotify.rm_watch(watch)

    def _read(self) -> None:
        changes: dict[tuple[str, str | None], None] = {}
        for event in self._inotify:
            if Mask.Q_OVERFLOW in event.mask:
                changes.update(dict.fromkeys((folder, None) for folder in self._watches))
            elif event.watch:
                for folder in self._folders.get(event.watch.wd, ()):
                    if Mask.MOVE_SELF in event.mask:  # the folders below it went along, and are not told
                        below = (each for each in self._watches if each.startswith(f"{folder}/"))
                        changes.update(dict.fromkeys((each, None) for each in below))
                    changes[folder, str(event.name) if event.name else None] = None
        for folder, name in changes:
            self._changed(folder, name)

    async def _close(self) -> None:
        asyncio.get_running_loop().remove_reader(self._inotify.fd)
        self._inotify.close()
