"""Every reply's tokens, kept small, and counted once however many files hold a copy of it."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from itertools import count
from typing import NamedTuple

SLOT = 5 * 60 * 1000  # tokens are summed over stretches of this length
PAGE_ROWS = 1024
SHARDS = 4096

_ROW = struct.Struct("<8sqq4I")
_CLAIM = struct.Struct("<8sII")  # a reply's key, the number of a file that has it, and its row there

Counts = tuple[int, ...]  # input, cache writes, cache reads, output
NOTHING: Counts = (0, 0, 0, 0)


def plus(one: Counts, other: Counts, sign: int = 1) -> Counts:
    return (
        one[0] + sign * other[0],
        one[1] + sign * other[1],
        one[2] + sign * other[2],
        one[3] + sign * other[3],
    )


def key_of(message_id: str) -> bytes:
    return blake2b(message_id.encode(), digest_size=8).digest()


class Row(NamedTuple):
    """A reply, as the record at `offset` has it."""

    key: bytes
    offset: int
    at: int
    counts: Counts


class Tally:
    """Tokens in all, and by the start of their `SLOT`."""

    def __init__(self) -> None:
        self.total = NOTHING
        self.slots: dict[int, Counts] = {}

    def add(self, row: Row, sign: int = 1) -> None:
        slot = row.at - row.at % SLOT
        self.total = plus(self.total, row.counts, sign)
        self.slots[slot] = plus(self.slots.get(slot, NOTHING), row.counts, sign)


class Claims:
    """Which files hold each reply. It takes 16 bytes a reply, where a dictionary would take over 100."""

    def __init__(self) -> None:
        self._shards: defaultdict[int, bytearray] = defaultdict(bytearray)
        self._numbers = count()
        self._withdrawn: set[int] = set()
        self._size = self._waste = 0

    def new_file(self) -> int:
        return next(self._numbers)

    def claim(self, key: bytes, file: int, row: int) -> tuple[int, list[int]]:
        """The reply's row in `file`, which is `row` if it is new there, and the files that had it before."""
        shard = self._shards[(key[0] << 8 | key[1]) % SHARDS]
        earlier: list[int] = []
        position = shard.find(key)
        while position >= 0:
            if position % _CLAIM.size == 0:
                _, holder, held_row = _CLAIM.unpack_from(shard, position)
                if holder == file:
                    return held_row, earlier
                earlier.append(holder)
            position = shard.find(key, position + 1)
        shard += _CLAIM.pack(key, file, row)
        self._size += 1
        return row, earlier

    def withdraw(self, file: int, rows: int) -> None:
        """A file is no longer counted. Its claims are swept out once most claims are of that kind."""
        self._withdrawn.add(file)
        self._waste += rows
        if self._waste * 2 > self._size:
            for shard in self._shards.values():
                kept = (claim for claim in _CLAIM.iter_unpack(shard) if claim[1] not in self._withdrawn)
                shard[:] = b"".join([_CLAIM.pack(*claim) for claim in kept])
            self._size, self._waste, self._withdrawn = self._size - self._waste, 0, set()


class Replies:
    """One file's replies, added in any order. Of a reply's records, the last in the file counts.

    `copies` has those that other files claimed first, by those files. A sum over several files leaves
    out each copy whose earlier holder is among them.
    """

    def __init__(self, claims: Claims) -> None:
        self._claims = claims
        self.file = claims.new_file()
        self.tally = Tally()
        self.copies: defaultdict[frozenset[int], Tally] = defaultdict(Tally)
        self.size = 0
        self.pages: list[bytearray] = []
        self.unsaved: set[int] = set()  # the numbers of changed pages
        self._newest: list[int] = []  # the latest time on each page

    def add(self, row: Row) -> None:
        number, earlier = self._claims.claim(row.key, self.file, self.size)
        page, place = divmod(number, PAGE_ROWS)
        tallies = (self.tally, self.copies[frozenset(earlier)]) if earlier else (self.tally,)
        if number == self.size:
            self.size += 1
            if page == len(self.pages):
                self.pages.append(bytearray())
                self._newest.append(0)
            self.pages[page] += bytes(_ROW.size)
        else:
            before = _row(_ROW.unpack_from(self.pages[page], place * _ROW.size))
            if before.offset >= row.offset:
                return
            for tally in tallies:
                tally.add(before, -1)
        _ROW.pack_into(self.pages[page], place * _ROW.size, row.key, row.offset, row.at, *row.counts)
        self._newest[page] = max(self._newest[page], row.at)
        self.unsaved.add(page)
        for tally in tallies:
            tally.add(row)

    def between(self, since: int, until: int) -> int:
        """Tokens of every kind in the replies of a stretch of time."""
        pages = (page for page, newest in zip(self.pages, self._newest, strict=True) if newest >= since)
        return sum(sum(row.counts) for page in pages for row in rows_of(page) if since <= row.at <= until)

    def close(self) -> None:
        self._claims.withdraw(self.file, self.size)


def rows_of(page: bytes | bytearray) -> Iterator[Row]:
    return map(_row, _ROW.iter_unpack(page))


def _row(fields: tuple[bytes, int, int, int, int, int, int]) -> Row:
    return Row(fields[0], fields[1], fields[2], fields[3:])
