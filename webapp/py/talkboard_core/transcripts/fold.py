"""A transcript as a fold over its bytes, with a state small enough to checkpoint."""

from collections.abc import Iterator
from zlib import crc32

import msgspec

from talkboard_core.transcripts.facts import Facts
from talkboard_core.transcripts.mail import Mail
from talkboard_core.transcripts.now import Now
from talkboard_core.transcripts.records import Record, parse
from talkboard_wire.files import LINE_BYTES

SEAL_BYTES = 256


class Splitter:
    """Cuts bytes that arrive in any pieces into finished lines, in linear time and bounded memory.

    Started inside a line (`mid_line`), it drops the rest of that line. So it does one past `LINE_BYTES`.
    """

    def __init__(self, position: int = 0, *, mid_line: bool = False) -> None:
        self.position = position  # of the next byte wanted
        self.line_start = position
        self._pieces: list[bytes] | None = None if mid_line else []

    def feed(self, data: bytes) -> Iterator[tuple[int, bytes]]:
        """The lines that `data` finishes, as (offset, bytes without the newline)."""
        *finished, rest = data.split(b"\n")
        for piece in finished:
            pieces, start = self._pieces, self.line_start
            self.position = self.line_start = self.position + len(piece) + 1
            self._pieces = []
            if pieces is not None and self.position - start <= LINE_BYTES + 1:
                yield start, b"".join([*pieces, piece]) if pieces else piece
        self.position += len(rest)
        if self.position - self.line_start > LINE_BYTES:
            self._pieces = None
        elif rest and self._pieces is not None:
            self._pieces.append(rest)


class Fold(msgspec.Struct):
    """All that is known of one transcript.

    `now` has seen lines up to `end`. History has yet to be searched in the ranges of `gaps`, and the
    file's opening has been read up to `opened`. `seal` tells whether a file is still the one that was read.
    """

    now: Now = msgspec.field(default_factory=Now)
    facts: Facts = msgspec.field(default_factory=Facts)
    mail: Mail = msgspec.field(default_factory=Mail)
    end: int = 0
    gaps: list[tuple[int, int]] = []
    opened: int = 0
    seal: tuple[int, int, int] = (0, 0, 0)  # start, end and checksum of the last bytes of the last line

    def append(self, offset: int, line: bytes) -> tuple[Record | None, bool]:
        """Take in the line after `end`. Gives its record, and whether that had to do with messages."""
        record, mailed = self.backfill(offset, line)
        if record:
            self.now.add(record, offset, len(line))
        if offset == self.opened:
            self.open(offset, line, record)
        self.end = offset + len(line) + 1
        last = line[-SEAL_BYTES:]
        self.seal = (self.end - 1 - len(last), self.end - 1, crc32(last))
        return record, mailed

    def backfill(self, offset: int, line: bytes) -> tuple[Record | None, bool]:
        """Take in a line from anywhere in the file."""
        if not (record := parse(line)):
            return None, False
        self.facts.add(record, offset)
        return record, self.mail.add(record, offset, len(line))

    def open(self, offset: int, line: bytes, record: Record | None) -> None:
        """Take in the next line of the file's opening."""
        if record:
            self.facts.add_opening(record, offset)
        self.opened = offset + len(line) + 1
