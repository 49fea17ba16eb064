"""Noticing changes in a few folders: by events where there are any, and by polling where not."""

import asyncio
import errno
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from talkboard.context import Context, log
from talkboard.disk import names_in

# Gets the name in the folder that changed, or None if anything may have.
Listener = Callable[[str | None], None]

POLL_SECONDS = 0.5
RETRY_POLLS = 60  # how often a polled folder tries for events again
WITHOUT_EVENTS = re.compile(r"/mnt/[a-z](/|$)")  # Windows drives under WSL
EXHAUSTED = (errno.ENOSPC, errno.EMFILE, errno.ENFILE, errno.ENOMEM)
USED_UP = (
    "The system's file watches are used up, so changes show half a second late. "
    "Raise fs.inotify.max_user_watches and fs.inotify.max_user_instances, or close an editor."
)


class Events(Protocol):
    """A source of events. It calls back with a folder and a name, or None if it must be added anew."""

    def add(self, folder: str) -> None:
        """Start on a real folder, or raise `OSError`."""

    def remove(self, folder: str) -> None:
        """Stop."""


@dataclass(eq=False)
class Watch:
    """One listener's interest in a folder, which need not exist yet."""

    folder: Path
    listener: Listener
    only: str | None
    target: str = ""  # the real folder, or the nearest one above it that exists
    name: str | None = None  # the one name that matters in `target`
    waiting: bool = False  # `target` is above the folder


class Watcher:
    """Shares one system watch among all who care about a folder. No watch is recursive."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._events: Events | None = None
        self._watches: dict[str, dict[str | None, set[Watch]]] = {}
        self._polled: dict[Watch, dict[str, tuple[int, ...]]] = {}
        self._polling: asyncio.Task[None] | None = None
        self._exhausted: set[Watch] = set()

    def watch(self, folder: Path, listener: Listener, only: str | None = None) -> Watch:
        """Call `listener` on changes in `folder`, or to `only` that name in it, and when it comes or goes."""
        watch = Watch(folder, listener, only)
        self._arm(watch)
        return watch

    def stop(self, watch: Watch) -> None:
        """End a watch."""
        self._polled.pop(watch, None)
        self._exhausted.discard(watch)
        if not self._is_armed(watch):
            return
        by_name = self._watches[watch.target]
        by_name[watch.name].remove(watch)
        if not by_name[watch.name]:
            del by_name[watch.name]
        if not by_name:
            del self._watches[watch.target]
            self._source().remove(watch.target)

    def look_again(self) -> None:
        """Tell every listener that anything may have changed."""
        armed = [watch for by_name in self._watches.values() for each in by_name.values() for watch in each]
        for watch in [*armed, *self._polled]:
            self._tell(watch, None)

    def _source(self) -> Events:
        if self._events is None:
            if sys.platform == "linux":
                from talkboard.watching.linux import Inotified as Source
            else:
                from talkboard.watching.portable import Notified as Source
            self._events = Source(self._context, self._changed)
        return self._events

    def _is_armed(self, watch: Watch) -> bool:
        return watch in self._watches.get(watch.target, {}).get(watch.name, ())

    def _arm(self, watch: Watch) -> None:
        target, name, waiting = os.path.realpath(watch.folder), watch.only, False
        while not os.path.isdir(target):
            (target, name), waiting = os.path.split(target), True
        watch.target, watch.name, watch.waiting = target, name, waiting
        try:
            if WITHOUT_EVENTS.match(target):
                raise OSError(errno.ENOTSUP, "This file system sends no events")
            if target not in self._watches:
                self._source().add(target)
        except OSError as error:
            self._poll(watch, error)
            return
        self._watches.setdefault(target, {}).setdefault(name, set()).add(watch)
        if waiting and os.path.isdir(os.path.join(target, name or "")):  # it came before the watch began
            self.stop(watch)
            self._arm(watch)

    def _changed(self, folder: str, name: str | None) -> None:
        by_name = self._watches.get(folder, {})
        names = list(by_name) if name is None else [name, None]
        watches = [watch for each in names for watch in by_name.get(each, ())]
        moved = {watch for watch in watches if name is None or watch.waiting}
        for watch in moved:
            self.stop(watch)
        for watch in moved:
            self._arm(watch)
        for watch in watches:
            self._tell(watch, None if watch in moved else name)

    def _tell(self, watch: Watch, name: str | None) -> None:
        if self._is_armed(watch) or watch in self._polled:  # an earlier listener may have stopped it
            try:
                watch.listener(name)
            except Exception:
                log.exception("A change in %s was not handled.", watch.folder)

    def _poll(self, watch: Watch, error: OSError) -> None:
        self._polled[watch] = _fingerprint(watch)
        if error.errno in EXHAUSTED:
            self._exhausted.add(watch)
            self._context.trouble("watches", USED_UP)
        if self._polling is None or self._polling.done():
            self._polling = self._context.spawn(self._keep_polling())

    async def _keep_polling(self) -> None:
        while self._polled:
            for _ in range(RETRY_POLLS):
                await asyncio.sleep(POLL_SECONDS)
                await self._poll_once()
            for watch in list(self._exhausted):
                if watch in self._exhausted:
                    self.stop(watch)
                    self._arm(watch)
                    self._tell(watch, None)
            if not self._exhausted:
                self._context.trouble("watches", None)

    async def _poll_once(self) -> None:
        watches = list(self._polled)
        prints = await asyncio.to_thread(lambda: [_fingerprint(watch) for watch in watches])
        for watch, now in zip(watches, prints, strict=True):
            if (before := self._polled.get(watch, now)) != now:
                self._polled[watch] = now
                changed = {name for name, _ in before.items() ^ now.items()}
                for name in [None] if "." in changed else changed:
                    self._tell(watch, name)


def _fingerprint(watch: Watch) -> dict[str, tuple[int, ...]]:
    found: dict[str, tuple[int, ...]] = {}
    for name in [".", *([watch.only] if watch.only else names_in(watch.folder))]:
        try:
            stat = os.stat(watch.folder / name)
        except OSError:
            continue
        found[name] = (stat.st_ino,) if name == "." else (stat.st_ino, stat.st_size, stat.st_mtime_ns)
    return found
