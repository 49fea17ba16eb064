"""Going through a growing transcript once, for the lines that have certain words in them."""

from collections.abc import Callable

from talkboard_core.kernel import Core, Value
from talkboard_core.transcripts.follow import Transcripts
from talkboard_core.transcripts.history import SLICE, SLICE_ANSWER
from talkboard_core.transcripts.records import ECHOES
from talkboard_wire.files import Grep

Lines = list[tuple[int, bytes]]  # each with its offset


class Trawl:
    """Hands `take` the lines from `start` on that have one of `needles`, in order and a slice at a time."""

    def __init__(self, core: Core, start: int, needles: list[bytes], take: Callable[[Lines], object]) -> None:
        self._core, self._needles, self._take = core, needles, take
        self._reached = Value(start)
        self._busy = False

    def reach(self, path: str, end: int) -> bool:
        """Whether all lines before `end` have been handed over. Reactive: it goes on while it is asked."""
        if self._reached.get() >= end:
            return True
        self._core.again.read()
        if self._core.live.get() and not self._busy:
            self._busy = True
            self._core.spawn(self._slice(path, end))
        return False

    async def _slice(self, path: str, end: int) -> None:
        start = self._reached.get()
        call = Grep(path, start, min(end, start + SLICE), self._needles, ECHOES, SLICE_ANSWER)
        try:
            found = await self._core[Transcripts].scan(call)
        finally:
            self._busy = False
        if found.lines:
            self._take(found.lines)
        self._reached.set(found.end if found.end > start else call.end)
