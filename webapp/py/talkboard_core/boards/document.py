"""A board as it is stored."""

from typing import Literal

import msgspec

from talkboard_core.chats.chat import Past

PREFIX = "boards/"


class Card(msgspec.Struct, frozen=True):
    """A chat on a board. A `removed` one stays, unseen, so that its chat does not come back by itself."""

    session: str
    x: int
    y: int
    added: int = 0
    title: str | None = None  # given on the board
    removed: bool = False
    kept: bool = False  # put here after it had ended, so it does not leave by itself
    past: Past = Past()


class Briefing(msgspec.Struct, frozen=True):
    """How things stood with one end of an arrow when the two were last told."""

    handle: str | None = None  # what its partner was told to send to
    cleared: int = 0
    ended: bool = False
    sessions: tuple[str, ...] = ()  # those of its own in which it was told


class Arrow(msgspec.Struct, frozen=True):
    """`source` and `target` are card ids, and so are the keys of `briefings`."""

    source: str
    target: str
    reason: str = ""
    at: int = 0
    briefings: dict[str, Briefing] = {}


class Note(msgspec.Struct, frozen=True):
    """A message from talkboard to the card `to`, about the cards in `about`.

    It is sent once: the notes of one `plan` together, after the jobs in `wake` are
    woken. `outcome` is kept because plans and transcripts do not last.
    """

    to: str
    about: tuple[str, ...]
    session: str
    body: str
    at: int
    plan: str
    order: int = 0
    wake: tuple[str, ...] = ()
    arrow: str | None = None  # unless it concerns both arrows of a pair
    outcome: Literal["delivered", "failed"] | None = None
    problem: str | None = None


class Happening(msgspec.Struct, frozen=True):
    at: int
    text: str


class Board(msgspec.Struct, frozen=True):
    """The tables have no default: a file that lacks one is damaged, not empty."""

    folder: str
    name: str
    cards: dict[str, Card]
    arrows: dict[str, Arrow]
    notes: dict[str, Note]
    log: dict[str, Happening]
    version: int = 1


def arrow_id(source: str, target: str) -> str:
    """There is one arrow each way, so its ends name it."""
    return f"{source}>{target}"
