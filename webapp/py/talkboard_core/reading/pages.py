"""A transcript in pages of a fixed size, each held only for as long as something shows it."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from talkboard_core.kernel import Away, Core, Refused, Service, Signal, resource
from talkboard_core.reading.rows import UNCHAINED, Row, row_of
from talkboard_core.transcripts.fold import Splitter
from talkboard_wire.files import INLINE_BYTES, Grep, Grew

PAGE_BYTES = 512 * 1024
RETRY = 2000


class File(NamedTuple):
    """`generation` tells a file from the one that it replaced."""

    path: str
    generation: int = 0


class Tails(Service):
    """The bytes last pushed for each file that has a page, so that an append needs no read."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.pages: Counter[str] = Counter()
        self._latest: dict[str, tuple[Grew, bytes]] = {}
        core.on(Grew, self._grew)

    def between(self, path: str, start: int, end: int) -> bytes | None:
        """A range of a file, if all of it is at hand."""
        if path not in self._latest:
            return None
        event, data = self._latest[path]
        first = event.size - len(data)
        return data[start - first : end - first] if first <= start and end <= event.size else None

    def release(self, path: str) -> None:
        self.pages[path] -= 1
        if not self.pages[path]:
            del self.pages[path]
            self._latest.pop(path, None)

    def _grew(self, event: Grew) -> None:
        if event.path and event.path in self.pages:
            before, data = self._latest.get(event.path, (event, b""))
            joins = before.identity == event.identity and before.size == event.size - len(event.tail)
            self._latest[event.path] = event, (data[-INLINE_BYTES:] if joins else b"") + event.tail


class Page:
    """The rows of the lines that start in one stretch of a file."""

    def __init__(self, core: Core, path: str, index: int) -> None:
        self.problem: str | None = None
        self._core, self._path = core, path
        self._reached, self._end = index * PAGE_BYTES, (index + 1) * PAGE_BYTES
        self._at_line = index == 0  # whether a line is known to start at `_reached`
        self._rows: list[Row] | None = None
        self._changed = Signal()
        self._fetching = False
        core[Tails].pages[path] += 1

    def close(self) -> None:
        self._core[Tails].release(self._path)

    def rows(self, size: int, *, whole: bool) -> list[Row] | None:
        """Its rows, or None until the first have been read. `whole`: a line is known to end at `size`."""
        self._changed.read()
        end = min(size, self._end)
        if self._reached < end and not self._fetching:
            start = self._reached - (not self._at_line)
            if (data := self._core[Tails].between(self._path, start, size)) is not None:
                lines = Splitter(start, mid_line=not self._at_line).feed(data)
                self._take((line for line in lines if line[0] < end), live=True)
                self._reached, self._at_line = end, data.endswith(b"\n")
            elif self._core.live.get():
                self._fetching = True
                self._core.spawn(self._fetch(end, whole=whole))
        return self._rows

    def _take(self, lines: Iterable[tuple[int, bytes]], *, live: bool) -> None:
        rows = [row for offset, line in lines if (row := row_of(self._path, offset, line))]
        for row in rows:
            row.live = live
        self._rows = [*(self._rows or []), *rows]

    async def _fetch(self, end: int, *, whole: bool) -> None:
        try:
            call = Grep(self._path, self._reached, end, [b""], UNCHAINED, 2 * PAGE_BYTES)
            found = await self._core.call(call)
            self._take(found.lines, live=self._rows is not None)
            self.problem, stuck = None, found.end <= self._reached
            self._reached, self._at_line = found.end, whole and found.end == end
            if stuck:  # its last line is still being written
                self._changed.changed()
                await self._core.sleep(RETRY)
        except Refused as error:
            self.problem = None if isinstance(error, Away) else str(error)
            self._changed.changed()
            await self._core.sleep(RETRY)
        self._fetching = False
        self._changed.changed()


@resource
def page(core: Core, file: File, index: int) -> Page:
    return Page(core, file.path, index)
