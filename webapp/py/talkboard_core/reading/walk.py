"""Walking a conversation's live branch, backwards or forwards, over as few pages as it takes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from talkboard_core.kernel import Core
from talkboard_core.reading.pages import PAGE_BYTES, File, page
from talkboard_core.reading.rewinds import Rewinds
from talkboard_core.reading.rows import Row, entry_id, name_of
from talkboard_core.reading.shapes import ChatEntry

MAX_ASIDE = 60  # records off the chain, such as those of parallel calls, before a rewind is looked for
MAX_AHEAD = 4


class Source(NamedTuple):
    """One transcript of a conversation, up to `end`. With `only`, just the lines at those offsets."""

    file: File
    end: int
    sidechain: bool = False
    only: frozenset[int] | None = None


class Position(NamedTuple):
    source: int
    offset: int


class Walk:
    """One look at a conversation. `stopped` says that something it needed has yet to be read."""

    def __init__(self, core: Core, sources: Sequence[Source]) -> None:
        self.core, self.sources = core, sources
        self.stopped = False
        self.problem: str | None = None

    def forward(self, start: Position, wanted: int) -> Position | None:
        """Where `wanted` entries after `start` end, or None if the conversation ends first."""
        reached = start
        for index in range(start.source, len(self.sources)):
            source = self.sources[index]
            for row in self._rows(source, start.offset if index == start.source else 0, 1):
                if row is None or wanted <= 0:
                    return reached
                reached, wanted = Position(index, row.offset), wanted - len(row.entries)
        return None

    def backward(self, start: Position | None) -> Iterator[tuple[Position, Row]]:
        """The live rows from `start` or from the end, newest first, with marks where the thread breaks."""
        first = start.source if start else len(self.sources) - 1
        for index in range(first, -1, -1):
            source = self.sources[index]
            offset = start.offset if start and index == first else source.end - 1
            for row in self._chain(source, offset):
                if row is None:
                    return
                yield Position(index, row.offset), row
            if index:
                yield Position(index, 0), _mark(source, 0, "A new session began")

    def _chain(self, source: Source, offset: int) -> Iterator[Row | None]:
        """Rows that the chain passes by are held back until it is clear that no rewind abandoned them."""
        rewinds = self.core[Rewinds]
        cuts = {span.end for span in rewinds.spans(source.file)}
        child: Row | None = None
        aside: list[Row] = []
        root: Row | None = None
        for row in self._rows(source, offset, -1):
            if row is None:
                yield None
                return
            if child and row.uuid != child.parent:
                if not row.opens and len(aside) < MAX_ASIDE:
                    aside.append(row)
                    continue
                if not rewinds.judged(source.file, child) and not child.live:
                    self.stopped = True
                    yield None
                    return
            yield from aside
            if root and row.entries:
                if row.message or row.entries[0].kind in ("mark", "error"):
                    yield _mark(source, root.offset, "Started over: what is above was left behind")
                root = None
            yield row
            aside, child = [], row if row.parent else None
            if row.offset in cuts:
                yield _mark(source, row.offset, "Rewound")
                child = None
            elif row.opens and row.uuid and not row.parent:
                root = row
        yield from aside

    def _rows(self, source: Source, offset: int, step: int) -> Iterator[Row | None]:
        """Rows from `offset` on, around what is known to be rewound. None stands for an unread page."""
        spans = self.core[Rewinds].spans(source.file)
        low, high = (min(source.only), max(source.only) + 1) if source.only else (0, source.end)
        offset, walked = max(low, offset) if step > 0 else min(high - 1, offset), 0
        while low <= offset < high:
            if span := next((span for span in spans if span.start <= offset < span.end), None):
                offset = span.end if step > 0 else span.start - 1
                continue
            index = offset // PAGE_BYTES
            if (rows := self._page(source, index)) is None:
                for ahead in range(1, min(walked + 1, MAX_AHEAD) + 1):
                    self._page(source, index + step * ahead)
                self.stopped = True
                yield None
                return
            for row in rows[::step]:
                if (
                    (row.offset - offset) * step >= 0
                    and (row.offset in source.only if source.only else row.sidechain == source.sidechain)
                    and not any(span.start <= row.offset < span.end for span in spans)
                ):
                    yield row
            offset = (index + 1) * PAGE_BYTES if step > 0 else index * PAGE_BYTES - 1
            walked += 1

    def _page(self, source: Source, index: int) -> list[Row] | None:
        if not 0 <= index * PAGE_BYTES < source.end:
            return None
        held = page(self.core, source.file, index)
        rows = held.rows(source.end, whole=not source.sidechain)
        self.problem = self.problem or held.problem
        return rows


def _mark(source: Source, offset: int, label: str) -> Row:
    id = entry_id(name_of(source.file.path), offset, -1)
    return Row(offset, entries=[ChatEntry(id, "mark", 0, label=label)])
