"""Keeping a transcript's fold up to date: the tail first, then history behind it, then only new bytes."""

from collections.abc import Callable
from typing import Protocol
from zlib import crc32

from talkboard_core.kernel import Core, Refused, Signal, Value
from talkboard_core.transcripts import history, tail
from talkboard_core.transcripts.facts import Facts
from talkboard_core.transcripts.fold import Fold, Splitter
from talkboard_core.transcripts.mail import Mail
from talkboard_core.transcripts.now import Now
from talkboard_core.transcripts.records import Record
from talkboard_core.transcripts.tail import CHUNK
from talkboard_wire.files import INLINE_BYTES, Found, Grep, Grew

CATCH_UP = 4 * CHUNK  # further behind than this, jump to the tail and leave a gap
CHECKPOINT_AFTER = 3000
HISTORY_AFTER = 300  # a card that has its title is drawn before the search takes the cores

Listener = Callable[["Transcript", int, Record], object]


class Owner(Protocol):
    """What a transcript shares with all others."""

    listeners: list[Listener]

    def forget(self, transcript: "Transcript") -> None: ...

    async def scan(self, call: Grep) -> Found: ...


class Transcript:
    """One followed session. Each property is reactive; do not change what it returns."""

    def __init__(self, core: Core, session: str, owner: Owner) -> None:
        self.session = session
        self._core, self._owner = core, owner
        self._fold = Fold()
        self._splitter: Splitter | None = None  # None until the fold is known to fit the file
        self._latest: Grew | None = None
        self._file: Value[Grew | None] = Value(None)
        self._loaded = Value(False)
        self._end = Value(0)
        self._started = Value(0)
        self._generation = Value(0)
        self._complete = Value(False)
        self._state, self._mail = Signal(), Signal()
        self._restored = self._reading = self._scanning = self._saving = self._closed = False
        self._identity: str | None = None
        self._outdated: Grew | None = None  # the last word of the stream before this one
        self._current = Value(False)
        self._stalled = False
        self._stop = core.react(self._go_on)
        core.spawn(self._restore())

    @property
    def file(self) -> Grew | None:
        """The file's path and size, without bytes. None until the bridge has said, or if there is none."""
        return self._file.get()

    @property
    def path(self) -> str | None:
        """Where the file is. Not reactive, for use in tasks."""
        return self._latest.path if self._latest else None

    @property
    def loaded(self) -> bool:
        """Whether the tail has been read, or there is known to be no file."""
        return self._loaded.get()

    @property
    def complete(self) -> bool:
        """Whether all of history has been searched."""
        return self._complete.get()

    @property
    def current(self) -> bool:
        """Whether the tail has been read since the bridge was last away."""
        return self._current.get()

    @property
    def end(self) -> int:
        """The offset after the last finished line."""
        return self._end.get()

    @property
    def started(self) -> int:
        """The first time in the file, or 0. Unlike `facts`, it does not wake its reader at each record."""
        return self._started.get()

    @property
    def generation(self) -> int:
        """Goes up when the file is replaced or shrinks, which makes earlier offsets meaningless."""
        return self._generation.get()

    @property
    def now(self) -> Now:
        self._state.read()
        return self._fold.now

    @property
    def facts(self) -> Facts:
        self._state.read()
        return self._fold.facts

    @property
    def mail(self) -> Mail:
        self._mail.read()
        return self._fold.mail

    def close(self) -> None:
        self._closed = True
        self._stop()
        self._owner.forget(self)

    def grew(self, event: Grew) -> None:
        """Take in the bridge's word on the file."""
        self._latest = event
        if self._restored and not self._reading:
            self._reading = True
            self._core.spawn(self._read())

    def reconnected(self) -> None:
        """Anything may have happened to the file since the last stream."""
        self._splitter = self._identity = None
        self._outdated = self._latest
        self._current.set(False)

    async def _restore(self) -> None:
        if saved := await self._core.cache_get(self._key, Fold):
            self._fold = saved
            self._publish(mailed=True)
        self._restored = True
        if self._latest:
            self.grew(self._latest)

    @property
    def _key(self) -> str:
        return f"fold/2/{self.session}"

    async def _read(self) -> None:
        """Fold until nothing is new."""
        done = None
        try:
            while (event := self._latest) and event is not done and not self._closed:
                done = event
                if event.path:
                    await self._reach(event, event.path)
                bare = Grew(event.session, event.path, event.identity, event.size, event.modified)
                self._file.set(bare if event.path else None)
                self._loaded.set(True)
                self._current.set(event is not self._outdated)
                self._publish(mailed=False)
        except Refused:
            self._stalled = True
            return
        finally:
            self._reading = False
            if self._latest and self._latest is not done and not self._closed:
                self.grew(self._latest)
        if not self._scanning and self.path and not history.searched(self._fold):
            self._scanning = True
            self._core.spawn(self._scan())

    def _go_on(self) -> None:
        """After a call that failed: an idle chat's file brings no event that would do this."""
        self._core.again.read()
        if self._stalled and self._latest and self._latest is not self._outdated:
            self._stalled = False
            self.grew(self._latest)

    async def _reach(self, event: Grew, path: str) -> None:
        splitter = self._splitter
        if not splitter or event.identity != self._identity or event.size < splitter.position:
            start, end, checksum = self._fold.seal
            replaced = self._identity not in (None, event.identity) or event.size < self._fold.end
            if replaced or crc32(await tail.between(self._core, event, path, start, end)) != checksum:
                self._fold = Fold()
                self._generation.set(self._generation.get() + 1)
                self._mail.changed()
            splitter, self._identity = Splitter(self._fold.end), event.identity
        if event.size - splitter.position > (CATCH_UP if self._fold.end else INLINE_BYTES):
            splitter = await self._jump(event, path)
        self._splitter = splitter
        while splitter.position < event.size:
            end = min(event.size, splitter.position + CHUNK)
            data = await tail.between(self._core, event, path, splitter.position, end)
            if not data:
                return
            self._take(splitter, data)

    async def _jump(self, event: Grew, path: str) -> Splitter:
        """Read only the end of the file, and leave the rest to be searched."""
        fold, left_at = self._fold, self._fold.end
        start, lines, splitter = await tail.read(self._core, event, path, left_at)
        # Only now does the fold change: one that had the tail without its gap would lose that history.
        fold.now = Now()
        for offset, line in lines:
            fold.append(offset, line)
        if start > left_at:
            fold.gaps.append((left_at, start + 1))
        self._publish(mailed=True)
        return splitter

    def _take(self, splitter: Splitter, data: bytes) -> None:
        mailed = False
        for offset, line in splitter.feed(data):
            record, about_mail = self._fold.append(offset, line)
            mailed |= about_mail
            if record:
                for listener in self._owner.listeners:
                    listener(self, offset, record)
        self._publish(mailed=mailed)

    async def _scan(self) -> None:
        scan = self._owner.scan
        try:
            if self._fold.gaps and self._fold.facts.title:
                await self._core.sleep(HISTORY_AFTER)
            while not self._closed and (path := self.path) and not history.searched(fold := self._fold):
                if history.opening_unread(fold):
                    await history.read_opening(self._core.call, fold, path)
                elif fold.gaps:
                    await history.search_gap(scan, fold, path, self._mail.changed)
                else:
                    await history.check_summaries(scan, fold, path)
                self._publish(mailed=False)
        except Refused:
            self._stalled = True
        finally:
            self._scanning = False

    def _publish(self, *, mailed: bool) -> None:
        self._state.changed()
        self._end.set(self._fold.end)
        self._started.set(self._fold.facts.started.at if self._fold.facts.started else 0)
        self._complete.set(self._loaded.get() and (not self.path or history.searched(self._fold)))
        if mailed:
            self._mail.changed()
        if not self._saving and self._restored and self._fold.end:
            self._saving = True
            self._core.spawn(self._save())

    async def _save(self) -> None:
        await self._core.sleep(CHECKPOINT_AFTER)
        self._saving = False
        self._core.cache_put(self._key, self._fold)
