"""Following sessions: finding each one's transcript, wherever it is or goes, and telling how it grew."""

import asyncio
import os
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from talkboard.clock import now
from talkboard.context import Context
from talkboard.disk import names_in
from talkboard.failure import Failure
from talkboard.files.roots import Roots
from talkboard.files.side import SideTree
from talkboard.folders import slug
from talkboard.watching import Watch, Watcher
from talkboard_wire.files import GLIMPSE_BYTES, INLINE_BYTES, Grew

MARK_BYTES = 256
SEARCH_AGAIN_SECONDS = (0.1, 0.4, 1.5, 5)  # a transcript is written a little after what announces it


class Listener(Protocol):
    """Whoever follows a session."""

    def grew(self, session: str) -> None:
        """Its transcript may have changed."""

    def side_changed(self, session: str, paths: list[str]) -> None:
        """Some of its side files have changed."""


class Transcript:
    """One followed session. Only the folders that hold such transcripts are watched."""

    def __init__(self, session: str, roots: Roots, watcher: Watcher, lost: Callable[[], None]) -> None:
        self.session = session
        self.followers: set[Listener] = set()
        self.path: str | None = None
        self.side: SideTree | None = None
        self.searching = False
        self._roots = roots
        self._watcher = watcher
        self._lost = lost
        self.expected: str | None = None
        self._watches: dict[Path, Watch] = {}
        self._mark = (0, 0, b"")  # the inode, the size, and the bytes before that size
        self._identity = ""

    def expect(self, path: str) -> None:
        """Also look where the session's present folder says that the transcript belongs."""
        if path != self.expected:
            self.expected = path
            self._rewatch()
            if not self.searching or self._roots.stat(path):
                self.settle([self.path, path])

    def settle(self, candidates: list[str | None]) -> None:
        """Take the newest of the candidates that exist."""
        found = filter(None, (self._roots.stat(path) for path in candidates if path))
        newest = max(found, key=lambda file: file.modified, default=None)
        path = newest.path if newest else None
        if self.path and not path and not self.searching:
            self.searching = True  # it may have moved, so say nothing until that is known
            self._lost()
            return
        self.searching = False
        if path != self.path:
            self._move(path)
        for follower in self.followers:
            follower.grew(self.session)

    def changed(self, _: str | None = None) -> None:
        """Look at the file again."""
        if self.path and self.expected in (None, self.path) and os.path.exists(self._roots.file(self.path)):
            self.searching = False
            for follower in self.followers:
                follower.grew(self.session)
        elif not self.searching:
            self.settle([self.path, self.expected])

    def since(self, before: Grew | None) -> Grew | None:
        """What to tell a reader that was last told `before`, if anything."""
        if self.path is None:
            return None if before and before.path is None else Grew(self.session, None)
        try:
            with self._roots.open(self.path) as file:
                stat = os.fstat(file.fileno())
                size, identity = stat.st_size, self._identify(file.fileno(), stat)
                start = size - GLIMPSE_BYTES if size > INLINE_BYTES else 0
                if before and before.identity == identity:
                    if (before.path, before.size) == (self.path, size):
                        return None
                    start = before.size if size - before.size <= INLINE_BYTES else size
                tail = os.pread(file.fileno(), size - start, start)
        except (Failure, OSError):
            return None if before else Grew(self.session, None)
        return Grew(self.session, self.path, identity, start + len(tail), stat.st_mtime_ns // 1_000_000, tail)

    def close(self) -> None:
        """Stop watching."""
        self.expected = None
        self._move(None)

    def _identify(self, descriptor: int, stat: os.stat_result) -> str:
        """An inode alone will not do: a file may be rewritten in place, or a new one get the old number."""
        inode, size, last = self._mark
        if inode != stat.st_ino:
            self._identity = f"{stat.st_ino:x}"
        elif os.pread(descriptor, len(last), size - len(last)) != last:
            self._identity = f"{stat.st_ino:x}-{now():x}-{stat.st_size:x}"
        start = max(0, stat.st_size - MARK_BYTES)
        last = os.pread(descriptor, stat.st_size - start, start)
        self._mark = (stat.st_ino, start + len(last), last)
        return self._identity

    def _move(self, path: str | None) -> None:
        self.path = path
        self._rewatch()
        if self.side:
            self.side.close()
            for gone in self.side.files:
                self._side_changed(gone)
        top = path and path.removesuffix(".jsonl")
        self.side = SideTree(self._roots, self._watcher, top, self._side_changed) if top else None

    def _side_changed(self, path: str) -> None:
        for follower in self.followers:
            follower.side_changed(self.session, [path])

    def _rewatch(self) -> None:
        places = [self._roots.file(path) for path in (self.path, self.expected) if path]
        files = {*places, *(Path(os.path.realpath(place)) for place in places if os.path.islink(place))}
        for file in files - self._watches.keys():
            self._watches[file] = self._watcher.watch(file.parent, self.changed, only=file.name)
        for file in self._watches.keys() - files:
            self._watcher.stop(self._watches.pop(file))


class Transcripts:
    """Every followed session. All project folders are listed only for one that is not where it belongs."""

    def __init__(self, context: Context, roots: Roots, watcher: Watcher) -> None:
        self._context = context
        self._roots = roots
        self._watcher = watcher
        self._followed: dict[str, Transcript] = {}
        self._seen: dict[str, object] = {}  # the registry's word on each, when it was last looked for
        self._wanted = asyncio.Event()
        context.chats.on_change(self._chats_changed)
        for config in roots.configs.values():
            watcher.watch(config / "projects", lambda _: self._wanted.set())
        context.spawn(self._keep_searching())

    def join(self, session: str, follower: Listener) -> Transcript:
        """Start following."""
        if session not in self._followed:
            made = self._followed[session] = Transcript(session, self._roots, self._watcher, self._wanted.set)
            made.searching = True
            self._locate(made)
        transcript = self._followed[session]
        transcript.followers.add(follower)
        if transcript.path is None:
            self._wanted.set()
        return transcript

    def leave(self, transcript: Transcript, follower: Listener) -> None:
        """Stop following."""
        transcript.followers.remove(follower)
        if not transcript.followers:
            self._followed.pop(transcript.session).close()
            self._seen.pop(transcript.session, None)

    def _chats_changed(self) -> None:
        for process in list(self._context.chats.processes.values()):
            transcript = self._followed.get(process.session or "")
            if transcript and self._seen.get(transcript.session) is not process:
                self._locate(transcript)

    def _locate(self, transcript: Transcript) -> None:
        process = self._context.chats.live(transcript.session)
        if process is None or self._seen.get(transcript.session) is process:
            return
        self._seen[transcript.session] = process
        if folder := process.text("cwd"):
            transcript.expect(f"{process.root}/projects/{slug(folder)}/{transcript.session}.jsonl")
        if transcript.path is None:
            self._wanted.set()

    async def _keep_searching(self) -> None:
        while True:
            await self._wanted.wait()
            pauses = list(SEARCH_AGAIN_SECONDS)
            self._wanted.clear()
            while await self._search() and pauses:
                try:
                    await asyncio.wait_for(self._wanted.wait(), pauses.pop(0))
                    break
                except TimeoutError:
                    pass

    async def _search(self) -> bool:
        """Look everywhere for the transcripts that are missing. True if some still are."""
        missing = [each for each in self._followed.values() if each.searching or each.path is None]
        if missing:
            found = await asyncio.to_thread(self._find, {f"{each.session}.jsonl" for each in missing})
            for each in missing:
                if each.followers:
                    each.settle([each.path, each.expected, *found.get(f"{each.session}.jsonl", ())])
        return any(each.path is None for each in missing)

    def _find(self, names: set[str]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for project, folder in self._roots.projects():
            for name in names.intersection(names_in(folder)):
                found.setdefault(name, []).append(f"{project}/{name}")
        return found
