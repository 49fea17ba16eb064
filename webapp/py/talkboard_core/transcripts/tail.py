"""Reading the end of a transcript, from what the bridge pushed where that is enough."""

from typing import NamedTuple

from talkboard_core.kernel import Core
from talkboard_core.transcripts.fold import Splitter
from talkboard_core.transcripts.now import Now
from talkboard_core.transcripts.records import parse
from talkboard_wire.files import GLIMPSE_BYTES, LINE_BYTES, Grew, Read

CHUNK = 1024 * 1024  # what is folded at a time, so that a live change never waits long
TURN_BYTES = 256 * 1024  # how much is read of a turn that goes on


class Tail(NamedTuple):
    """The lines that start from `start` on, and the splitter that goes on after them."""

    start: int
    lines: list[tuple[int, bytes]]
    splitter: Splitter


async def between(core: Core, event: Grew, path: str, start: int, end: int) -> bytes:
    """A range of the file that `event` tells of."""
    pushed = event.size - len(event.tail)
    if start >= pushed or start == end:
        return event.tail[start - pushed : end - pushed]
    return (await core.call(Read([(path, start, end)])))[0]


async def read(core: Core, event: Grew, path: str, after: int) -> Tail:
    """As little as shows a reply, however long the last lines are. A line is known to start at `after`."""
    window = GLIMPSE_BYTES
    while True:
        start = max(after, event.size - window)
        splitter = Splitter(start, mid_line=start > after)
        lines = list(splitter.feed(await between(core, event, path, start, event.size)))
        if start == after or window > LINE_BYTES or _suffice(lines, window):
            return Tail(start, lines, splitter)
        window = max(window * 4, TURN_BYTES) if window * 4 < LINE_BYTES else LINE_BYTES + 2 * CHUNK


def _suffice(lines: list[tuple[int, bytes]], window: int) -> bool:
    """Whether they hold a reply. Unless that ended its turn, its calls and its task may lie further back."""
    now = Now()
    for offset, line in reversed(lines):
        if record := parse(line):
            now.add(record, offset, len(line))
        if now.model:
            return window >= TURN_BYTES or (now.turn == "over" and now.reply is not None)
    return False
