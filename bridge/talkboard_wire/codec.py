"""The closed sets of events, calls and verbs, and the stream's framing."""

from collections.abc import Iterator
from functools import cache, reduce
from operator import or_
from typing import Any, get_args

import msgspec

from talkboard_wire import agents, documents, files, lets, mod, plans, relay, session, summaries
from talkboard_wire.base import Call, Event, Verb

MODULES = (agents, documents, files, lets, mod, plans, relay, session, summaries)


def _kinds(base: type) -> list[Any]:
    kinds: list[Any] = base.__subclasses__()
    return [kind for kind in kinds if kind.__module__ in {module.__name__ for module in MODULES}]


EVENTS: list[type[Event]] = _kinds(Event)
CALLS: list[type[Call[Any]]] = _kinds(Call)
VERBS: list[type[Verb]] = _kinds(Verb)
ANY_VERB: Any = reduce(or_, VERBS)

_events: msgspec.msgpack.Decoder[Event] = msgspec.msgpack.Decoder(reduce(or_, EVENTS))


def tag(kind: type[msgspec.Struct]) -> str:
    """The name that a message has on the wire, and a call in its route."""
    return str(kind.__struct_config__.tag)


@cache
def reply_decoder(kind: type[Call[Any]]) -> msgspec.msgpack.Decoder[Any]:
    """Decodes the reply that a call declares."""
    declared: Any = kind
    return msgspec.msgpack.Decoder(get_args(declared.__orig_bases__[0])[0])


def frame(event: Event) -> bytes:
    """An event as it goes on the stream."""
    body = msgspec.msgpack.encode(event)
    return len(body).to_bytes(4, "big") + body


class Frames:
    """Turns the stream's chunks, cut anywhere, back into events."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, chunk: bytes) -> Iterator[Event]:
        """The events that `chunk` completes."""
        buffer = self._buffer
        buffer += chunk
        while len(buffer) >= 4 and len(buffer) >= (end := 4 + int.from_bytes(buffer[:4], "big")):
            body = buffer[4:end]
            del buffer[:end]
            yield _events.decode(body)
