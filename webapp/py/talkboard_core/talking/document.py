"""What the user sent to one chat, or to the two of a conversation, as it is stored."""

from hashlib import sha256
from typing import Literal

import msgspec

from talkboard_core.documents import Documents, Stored
from talkboard_core.kernel import Core
from talkboard_core.talking.routes import RouteKind

PREFIX = "sent/"
SEALED_CHARACTERS = 10_000  # fewer than a conversation shows of a long message


class Leg(msgspec.Struct, frozen=True):
    """A message's way to one chat, which is the step `step` of its plan.

    A prompt is found in the transcript, past `start`, by `mark`: its text, or the end of a long one.
    `outcome` is kept because plans and transcripts do not last, and `found` so that no other claims it.
    """

    session: str
    route: RouteKind
    step: str
    start: int = 0
    mark: str = ""
    outcome: Literal["read", "lost"] | None = None
    why: str | None = None
    found: int | None = None
    found_in: str | None = None  # the session that `found` is an offset of, if not `session`


class Sent(msgspec.Struct, frozen=True):
    """`text` is as it was typed. The keys of `legs` are card ids."""

    at: int
    plan: str
    text: str
    images: int
    legs: dict[str, Leg]


class Thread(msgspec.Struct, frozen=True):
    """Messages by their ids, which are eight hex digits.

    `relayed` has the ids of the latest that went as messages, by their seals. It outlasts `messages`.
    """

    cards: list[str]
    version: int = 1
    messages: dict[str, Sent] = {}
    relayed: dict[str, str] = {}

    def in_order(self) -> list[tuple[str, Sent]]:
        return sorted(self.messages.items(), key=lambda item: item[1].at)


def seal_of(message: str) -> str:
    """A digest of a message's header and text, but for backslashes, which Claude Code may add."""
    text = message.replace("\\", "").strip()[:SEALED_CHARACTERS]
    return sha256(text.encode(errors="replace")).hexdigest()[:24]


def name_of(cards: list[str]) -> str:
    """The name of the document for these cards, in any order and on any board."""
    return PREFIX + sha256(" ".join(sorted(cards)).encode()).hexdigest()[:24]


def stored(core: Core, name: str) -> Stored[Thread]:
    return core[Documents].open(name, Thread)
