"""The count of one file: its newest part first, then history as far back as anyone asks, then what is new."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from zlib import crc32

import msgspec

from talkboard_core.kernel import Core, Signal, Value
from talkboard_core.spend.replies import PAGE_ROWS, Claims, Replies, rows_of
from talkboard_core.spend.trail import NEEDLES, Sweep, Trail
from talkboard_core.transcripts.follow import Transcripts
from talkboard_core.transcripts.history import Searcher
from talkboard_core.transcripts.records import ECHOES
from talkboard_core.transcripts.seals import Seals
from talkboard_wire.files import LINE_BYTES, Grep

LATELY = 60 * 60 * 1000  # history that is younger is read unasked,
UNASKED_BYTES = 16 * 1024 * 1024  # up to this much of it
FIRST_SLICE = 256 * 1024
SLICE = 4 * 1024 * 1024
ANSWER = 96 * 1024  # what is decoded at a time, so that a live change never waits long
SHOW_EVERY = 1000  # while history is counted, all books show their progress on this one beat
CHECKPOINT_AFTER = 5000


class Extent(NamedTuple):
    """A file as it is now. `open_calls` is None where they are not known."""

    path: str
    size: int
    generation: int = 0
    open_calls: tuple[str, ...] | None = None


class Checkpoint(msgspec.Struct):
    """The lines that start in [start, end) are counted. `seal` tells whether the file is still the same."""

    start: int = 0
    end: int = 0
    rows: int = 0
    seal: tuple[int, int, int] = (0, 0, 0)
    open_calls: tuple[str, ...] | None = None
    trail: Trail = msgspec.field(default_factory=Trail)


class Book:
    """Reads are reactive. `locate` gives the file, and `wants_reading` is told when there is more to read."""

    def __init__(
        self,
        core: Core,
        name: str,
        claims: Claims,
        locate: Callable[[], Extent | None],
        wants_reading: Callable[["Book"], object],
    ) -> None:
        self.whole = Value(False)  # all of history is asked for
        self._core, self._key, self._claims = core, f"spend/1/{name}", claims
        self._locate, self._wants_reading = locate, wants_reading
        self._state, self._replies = Checkpoint(), Replies(claims)
        self._changed = Signal()
        self._extent: Extent | None = None
        self._reached = 0  # the size at which the file was last read to its end
        self._restoring = self._restored = self._saving = self._showing = self._closed = False
        self._stop = core.react(self._watch)

    @property
    def trail(self) -> Trail:
        self._changed.read()
        return self._state.trail

    @property
    def replies(self) -> Replies:
        self._changed.read()
        return self._replies

    @property
    def left(self) -> int:
        """The bytes of history that are yet to be counted. What was appended a moment ago is not history."""
        self._changed.read()
        if not (extent := self._locate()):
            return 0
        ahead = extent.size - self._reached
        return self._state.start + (ahead if ahead > SLICE or not self._reached else 0)

    @property
    def size(self) -> int:
        return extent.size if (extent := self._locate()) else 0

    @property
    def behind(self) -> bool:
        """Whether there are new bytes to read."""
        return self._restored and self._extent is not None and self._reached < self._extent.size

    @property
    def wants_history(self) -> bool:
        state = self._state
        if not (self._restored and self._extent and self._reached and state.start):
            return False
        depth, oldest = state.end - state.start, state.trail.oldest
        if not oldest:
            return self.whole.get() or depth < 2 * LINE_BYTES
        return self.whole.get() or (depth < UNASKED_BYTES and oldest > self._core.now - LATELY)

    def close(self) -> None:
        self._stop()
        self._closed, self._extent = True, None
        self._replies.close()
        self._state, self._replies = Checkpoint(), Replies(self._claims)

    def _watch(self) -> None:
        before, extent = self._extent, self._locate() if self._core.live.get() else None
        self._extent = extent
        self.whole.get()
        self._core.again.read()
        if not extent:
            return
        if not before or before.generation != extent.generation or extent.size < before.size:
            self._restored = False
        if not self._restored and not self._restoring:
            self._restoring = True
            self._core.spawn(self._restore(extent))
        self._wants_reading(self)

    async def _restore(self, extent: Extent) -> None:
        """Go on from what is in memory or in the cache, if it fits the file. Else begin again."""
        try:
            saved = self._state if self._state.end else await self._core.cache_get(self._key, Checkpoint)
            fits = saved is not None and await self._fits(saved, extent)
            if not (fits and saved is self._state):
                replies = await self._load(saved) if saved and fits else None
                self._replies.close()
                start = max(0, extent.size - FIRST_SLICE)
                self._state = saved if saved and replies else Checkpoint(start, start)
                self._replies = replies or Replies(self._claims)
                self._reached = self._state.end if replies else 0
            self._restored = True
        finally:
            self._restoring = False
        if self._closed:
            self.close()
        self._changed.changed()
        self._wants_reading(self)

    async def _fits(self, saved: Checkpoint, extent: Extent) -> bool:
        start, end, checksum = saved.seal
        if saved.end > extent.size or not end:
            return False
        return await self._core[Seals].checksum(extent.path, start, end) == checksum

    async def _load(self, saved: Checkpoint) -> Replies | None:
        replies = Replies(self._claims)
        for number in range(-(-saved.rows // PAGE_ROWS)):
            for row in rows_of(await self._core.cache_get(f"{self._key}/{number}", bytes) or b""):
                replies.add(row)
        replies.unsaved.clear()
        if replies.size == saved.rows:
            return replies
        replies.close()  # the cache has let go of a page
        return None

    async def read_on(self) -> None:
        """Count a slice of what was appended."""
        if not (extent := self._extent) or not self.behind:
            return
        state, end = self._state, min(extent.size, max(self._state.end, self._reached) + SLICE)
        sweep, state.end = await self._sweep(self._core.call, extent.path, state.end, end)
        if state is self._state:
            self._reached = end
            state.open_calls = extent.open_calls if end == extent.size else None
            self._finish(sweep)

    async def read_back(self) -> None:
        """Count a slice of history."""
        if not self._extent or not self.wants_history:
            return
        state, start = self._state, max(0, self._state.start - SLICE)
        scan = partial(self._core[Transcripts].scan, first=True)
        sweep, _ = await self._sweep(scan, self._extent.path, start, state.start)
        if state is self._state:
            state.start = start
            self._finish(sweep, history=True)

    async def _sweep(self, grep: Searcher, path: str, position: int, end: int) -> tuple[Sweep, int]:
        state, sweep = self._state, Sweep()
        while position < end:
            found = await grep(Grep(path, position, end, NEEDLES, ECHOES, ANSWER))
            if state is not self._state or found.end <= position:
                break
            for offset, line in found.lines:
                if row := state.trail.add(line, offset, sweep):
                    self._replies.add(row)
            if found.lines and (stop := found.lines[-1][0] + len(found.lines[-1][1])) > state.seal[1]:
                last = found.lines[-1][1][-512:]
                state.seal = (stop - len(last), stop, crc32(last))
            position = found.end
        return sweep, min(position, end)

    def _finish(self, sweep: Sweep, *, history: bool = False) -> None:
        self._state.trail.settle(sweep, self._state.open_calls)
        if not (history and self.wants_history):
            self._changed.changed()
        elif not self._showing:
            self._showing = True
            self._core.spawn(self._show())
        if not self._saving:
            self._saving = True
            self._core.spawn(self._save())

    async def _show(self) -> None:
        await self._core.sleep(SHOW_EVERY - self._core.now % SHOW_EVERY)
        self._showing = False
        self._changed.changed()

    async def _save(self) -> None:
        await self._core.sleep(CHECKPOINT_AFTER)
        self._saving = False
        replies = self._replies
        if self._state.end:
            for number in replies.unsaved:
                self._core.cache_put(f"{self._key}/{number}", replies.pages[number])
            replies.unsaved.clear()
            self._state.rows = replies.size
            self._core.cache_put(self._key, self._state)
