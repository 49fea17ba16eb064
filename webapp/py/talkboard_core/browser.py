"""The one adapter between the core and the worker that runs it. The clock and randomness are read here."""

import gc
import time
import uuid
from contextlib import suppress
from typing import Any, Protocol

import msgspec

from talkboard_core.app import make_core
from talkboard_core.kernel.doors import INTENTS, TOPICS
from talkboard_core.offline.memory import Memory
from talkboard_wire import codec


class Buffer(Protocol):
    """A JavaScript `Uint8Array`."""

    def to_bytes(self) -> bytes: ...


def _now() -> int:
    return time.time_ns() // 1_000_000


class Driver:
    """A core, for `worker/python.ts`: report any number of events, then carry out `effects`."""

    def __init__(self) -> None:
        self._core = make_core(_now(), lambda: uuid.uuid4().hex)

    def report(self, event: str, *arguments: int | str | Buffer) -> None:
        """Call one of the core's event methods."""
        self._core.now = _now()
        getattr(self._core, event)(*map(_plain, arguments))

    def effects(self) -> list[tuple[Any, ...]]:
        """Each effect as its class name and then its fields. Last comes how fresh the core's state is."""
        core = self._core
        core.now = _now()
        effects = [(type(effect).__name__, *msgspec.structs.astuple(effect)) for effect in core.effects()]
        return [*effects, ("Freshness", core.ready.get(), core.live.get(), core[Memory].since)]


def _plain(argument: int | str | Buffer) -> int | bytes:
    if isinstance(argument, int):
        return argument
    return argument.encode() if isinstance(argument, str) else argument.to_bytes()


def warm() -> None:
    """Do now what would be done at first use, since a memory snapshot is about to be taken."""
    for call in codec.CALLS:
        codec.reply_decoder(call)
    for door in (TOPICS | INTENTS).values():
        msgspec.json.Decoder(door.arguments)
    kinds: list[type] = [msgspec.Struct]
    for kind in kinds:
        kinds += kind.__subclasses__()
        with suppress(TypeError, NameError):  # some structs are never decoded, and cannot be
            msgspec.msgpack.Decoder(kind)
    gc.collect()
    gc.freeze()
