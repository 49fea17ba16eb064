"""A board as let-them-talk 0.4 stores it."""

import re

import msgspec

from talkboard_core.kernel import Refused, lenient
from talkboard_core.transcripts.records import Part
from talkboard_wire.documents import Document

_SESSION = re.compile(r"[\w-]{1,200}", re.ASCII)


class Node(Part):
    """A card. `alias` is the name given on the board."""

    x: float = 0
    y: float = 0
    alias: str | None = None
    title: str | None = None
    name: str | None = None
    cwd: str | None = None


class Connection(Part):
    """An arrow between two session ids. `past` has the sessions that each was before."""

    source: str = msgspec.field(name="from")
    target: str = msgspec.field(name="to")
    reason: str | None = None
    created_at: float | None = None  # in seconds
    past: dict[str, list[str]] | None = None


class ForeignBoard(Part):
    """`nodes` is by session id, and `hidden` has the sessions that were taken off the board."""

    folder: str
    title: str | None = None
    nodes: dict[str, Node] = {}
    connections: list[Connection] = []
    hidden: list[str] = []

    def earlier(self, session: str) -> tuple[str, ...]:
        found = (past for each in self.connections for past in (each.past or {}).get(session, ()))
        return tuple(dict.fromkeys(past for past in found if _SESSION.fullmatch(past) and past != session))


_board = msgspec.json.Decoder(ForeignBoard, strict=False)


def read(document: Document) -> ForeignBoard:
    """A board, less the arrows that lead nowhere. Raises `Refused` if the file is no board."""
    try:
        board = lenient.decode(_board, document.data or b"")
    except msgspec.MsgspecError as error:
        raise Refused(document.problem or f"{document.name}.json cannot be read: {error}.") from None
    nodes = board.nodes = {id: node for id, node in board.nodes.items() if _SESSION.fullmatch(id)}
    board.connections = [
        c for c in board.connections if c.source != c.target and {c.source, c.target} <= nodes.keys()
    ]
    return board
