"""A run of messages in the form that is quickest to search and smallest to keep."""

import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from talkboard_core.search.text import fold


class Said(NamedTuple):
    """One message, on one line. `offset` is its record's place in the transcript."""

    offset: int
    at: int
    who: str
    text: str


_messages = msgspec.msgpack.Decoder(list[Said])


class Segment(msgspec.Struct, frozen=True, array_like=True):
    """`folded` has a line for each message, `places` its offset and time, and `packed` the messages."""

    folded: bytes
    places: list[tuple[int, int]]
    packed: bytes

    @classmethod
    def of(cls, messages: Sequence[Said]) -> "Segment":
        folded = "".join(fold(said.text) + "\n" for said in messages).encode()
        places = [(said.offset, said.at) for said in messages]
        return cls(folded, places, zlib.compress(msgspec.msgpack.encode(messages), 1))

    @property
    def size(self) -> int:
        """Roughly what it takes in memory."""
        return len(self.folded) + len(self.packed) + 100 * len(self.places)

    def messages(self) -> list[Said]:
        return _messages.decode(zlib.decompress(self.packed))

    def matches(self, words: Sequence[bytes]) -> Iterator[int]:
        """The indexes of the messages that have every word, newest first."""
        folded, end, index = self.folded, len(self.folded), len(self.places)
        if not all(word in folded for word in words):
            return
        while (hit := folded.rfind(words[0], 0, end)) >= 0:
            start = folded.rfind(b"\n", 0, hit) + 1
            index -= folded.count(b"\n", start, end)
            stop, end = folded.index(b"\n", hit), start
            if all(folded.find(word, start, stop) >= 0 for word in words[1:]):
                yield index
