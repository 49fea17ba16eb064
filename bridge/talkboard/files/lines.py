"""A `grep -F` over a range of a file, in blocks, so that neither a file nor a line is held whole."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from talkboard_wire.files import LINE_BYTES, Grep

find: Callable[[bytes, bytes, int, int], int]
try:
    from stringzilla import find  # type: ignore[no-redef,import-not-found,unused-ignore]
except ImportError:  # it has no wheel for the newest Python; this does the same at a tenth of the speed
    find = bytes.find

BLOCK_BYTES = 512 * 1024
HEAD_BYTES = 256


@dataclass(frozen=True, slots=True)
class Line:
    """A line without its newline. `data` is None for one that is longer than a block."""

    start: int
    end: int
    data: bytes | None


class Scan:
    """Iterate to get the matching lines. All lines that start before `reached` have been looked at."""

    def __init__(self, descriptor: int, call: Grep, block: int = BLOCK_BYTES) -> None:
        self._descriptor = descriptor
        self._call = call
        self._needles = [needle for needle in set(call.needles) if b"\n" not in needle]
        self._block = block
        self.reached = call.start

    def __iter__(self) -> Iterator[Line]:
        end = self._call.end
        at = self._first_line()
        while at is not None and at < end:
            self.reached = at
            block = os.pread(self._descriptor, self._block, at)
            whole = block.find(b"\n", min(end - at - 1, len(block))) + 1 or block.rfind(b"\n") + 1
            if whole:
                yield from self._lines_in(block, whole, at)
                at += whole
            elif long := self._long_line(at):
                stop, matches = long
                head = os.pread(self._descriptor, min(HEAD_BYTES, stop - at), at)
                if matches and stop - at <= LINE_BYTES and self._wanted(head):
                    yield Line(at, stop, None)
                at = stop + 1
            else:
                return  # the last line is not finished
        if at is not None:
            self.reached = max(end, self.reached)

    def _first_line(self) -> int | None:
        """Where the first line at or after the start begins, or None if the file ends first."""
        at = self._call.start - 1
        while 0 <= at < self._call.end:
            block = os.pread(self._descriptor, self._block, at)
            if not block:
                self.reached = max(at, self.reached)
                return None
            if (newline := block.find(b"\n")) >= 0:
                return at + newline + 1
            at += len(block)
        return max(at, 0)

    def _lines_in(self, block: bytes, whole: int, offset: int) -> Iterator[Line]:
        ends: dict[int, int] = {}
        for needle in self._needles:
            at = 0
            while at < whole and (hit := find(block, needle, at, whole) if needle else at) >= 0:
                at = block.index(b"\n", hit) + 1
                ends[block.rfind(b"\n", 0, hit) + 1] = at - 1
        for start, end in sorted(ends.items()):
            if self._wanted(block[start : min(end, start + HEAD_BYTES)]):
                yield Line(offset + start, offset + end, block[start:end])

    def _long_line(self, at: int) -> tuple[int, bool] | None:
        """Where a line ends and whether it has a needle, or None if it has no end yet."""
        overlap = max(map(len, self._needles), default=0)
        matches = b"" in self._needles
        while block := os.pread(self._descriptor, self._block + overlap, at):
            newline = block.find(b"\n")
            size = len(block) if newline < 0 else newline
            matches = matches or any(find(block, needle, 0, size) >= 0 for needle in self._needles)
            if newline >= 0:
                return at + newline, matches
            at += self._block
        return None

    def _wanted(self, head: bytes) -> bool:
        return not any(unwanted in head for unwanted in self._call.unless)
