"""The stretches of a transcript that a rewind has left behind."""

from typing import NamedTuple

from talkboard_core.kernel import Core, Service, Table
from talkboard_core.reading.pages import File
from talkboard_core.reading.rows import UNCHAINED, Row, link_of, row_of
from talkboard_core.transcripts.records import ECHOES
from talkboard_wire.files import Grep

FIRST_LOOK = 1024 * 1024
FURTHEST = 1024 * 1024 * 1024  # a parent further back than this is taken to be missing
RESULT = b'"tool_use_id"'


class Span(NamedTuple):
    start: int
    end: int


class Rewinds(Service):
    """A record whose parent lies before an earlier prompt abandons that prompt and all that came of it."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._spans: Table[File, frozenset[Span]] = Table()
        self._judged: Table[tuple[File, int], bool] = Table()
        self._asked: set[tuple[File, int]] = set()

    def spans(self, file: File) -> frozenset[Span]:
        """Those that have been found so far."""
        return self._spans.get(file) or frozenset()

    def add(self, file: File, span: Span) -> None:
        self._spans.set(file, self.spans(file) | {span})

    def judged(self, file: File, row: Row) -> bool:
        """Whether `spans` has all that this row abandons. If not, that is looked up."""
        key = file, row.offset
        if self._judged.get(key):
            return True
        self.core.again.read()
        if self.core.live.get() and key not in self._asked:
            self._asked.add(key)
            self.core.spawn(self._judge(file, row))
        return False

    async def _judge(self, file: File, row: Row) -> None:
        key = file, row.offset
        try:
            parent = await self._find(file.path, row.parent or "", row.offset)
            if parent is not None and (cut := await self._first_prompt(file.path, parent + 1, row)):
                self.add(file, Span(cut, row.offset))
            self._judged.set(key, True)
        finally:
            self._asked.discard(key)

    async def _find(self, path: str, uuid: str, before: int) -> int | None:
        end, reach = before, FIRST_LOOK
        while end > 0 and reach <= FURTHEST:
            start = max(0, before - reach)
            found = await self.core.call(Grep(path, start, end, [uuid.encode()], UNCHAINED))
            if offsets := [offset for offset, line in found.lines if link_of(line).uuid == uuid]:
                return offsets[-1]
            end, reach = start, reach * 4
        return None

    async def _first_prompt(self, path: str, start: int, after: Row) -> int | None:
        while start < after.offset:
            call = Grep(path, start, after.offset, [b'"user"'], [*ECHOES, RESULT], 64 * 1024)
            found = await self.core.call(call)
            for offset, line in found.lines:
                if (row := row_of(path, offset, line)) and row.opens and row.sidechain == after.sidechain:
                    return offset
            start = found.end if found.end > start else after.offset
        return None
