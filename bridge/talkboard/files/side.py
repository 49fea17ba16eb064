"""The files in a session's own folder: those of its subagents and workflows."""

import os
from collections.abc import Callable
from functools import partial

from talkboard.disk import names_in
from talkboard.files.roots import SIDE_FOLDERS, Roots
from talkboard.watching import Watch, Watcher
from talkboard_wire.files import FileStat

DEPTH = 4


class SideTree:
    """Keeps `files` up to date for the session folder at `top`, which need not exist."""

    def __init__(self, roots: Roots, watcher: Watcher, top: str, changed: Callable[[str], None]) -> None:
        self._roots = roots
        self._watcher = watcher
        self._top = top
        self._tell = changed
        self._watches: dict[str, Watch] = {}
        self.files: dict[str, FileStat] = {}
        self._enter(top)

    def close(self) -> None:
        """Stop watching."""
        for watch in self._watches.values():
            self._watcher.stop(watch)

    def _enter(self, folder: str) -> None:
        self._watches[folder] = self._watcher.watch(self._roots.file(folder), partial(self._changed, folder))
        self._changed(folder, None)

    def _changed(self, folder: str, name: str | None) -> None:
        if name is None:
            known = (path.rpartition("/") for path in (*self.files, *self._watches))
            names = {name for above, _, name in known if above == folder}
            names.update(names_in(self._roots.file(folder)))
        else:
            names = {name}
        for each in sorted(names.intersection(SIDE_FOLDERS) if folder == self._top else names):
            self._look(f"{folder}/{each}")

    def _look(self, path: str) -> None:
        place = self._roots.file(path)
        if os.path.isdir(place) and not os.path.islink(place):
            if path not in self._watches and path.count("/") - self._top.count("/") <= DEPTH:
                self._enter(path)
        elif path in self._watches:
            self._watcher.stop(self._watches.pop(path))
            self._changed(path, None)
        found = self._roots.stat(path)
        if found != self.files.get(path):
            if found:
                self.files[path] = found
            else:
                del self.files[path]
            self._tell(path)
