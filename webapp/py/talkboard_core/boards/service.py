"""The boards, and the one way to edit them."""

from collections.abc import Sequence
from typing import NamedTuple

from talkboard_core.boards.document import PREFIX, Arrow, Board, Card, Happening
from talkboard_core.boards.placing import Point, free_places
from talkboard_core.chats.chat import Chat, Chats
from talkboard_core.documents import Change, Documents, Stored, add, drop, put
from talkboard_core.kernel import Core, Refused, Service, Table, memo

MAX_UNDO = 100


class Undoable(NamedTuple):
    label: str
    changes: list[Change]


class Boards(Service):
    """Reads are reactive. `require…` raise `Refused` for what has gone meanwhile."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.undos: Table[str, list[Undoable]] = Table()
        self.redos: Table[str, list[Undoable]] = Table()

    def stored(self, board: str) -> Stored[Board]:
        return self.core[Documents].open(PREFIX + board, Board)

    @memo
    def ids(self) -> list[str]:
        """All boards, damaged ones too."""
        ids = (name.removeprefix(PREFIX) for name in self.core[Documents].names(PREFIX))
        return [id for id in ids if self.stored(id).get() or self.stored(id).damage.get()]

    def get(self, board: str) -> Board | None:
        return self.stored(board).get()

    @memo
    def cards(self, board: str) -> dict[str, Card]:
        """The cards that are shown."""
        found = self.get(board)
        return {id: card for id, card in found.cards.items() if not card.removed} if found else {}

    @memo
    def card_ids(self, board: str) -> list[str]:
        return list(self.cards(board))

    @memo
    def card(self, board: str, card: str) -> Card | None:
        found = self.get(board)
        return found.cards.get(card) if found else None

    @memo
    def arrows(self, board: str) -> dict[str, Arrow]:
        """The arrows whose two cards are shown."""
        found, cards = self.get(board), self.cards(board)
        return (
            {id: a for id, a in found.arrows.items() if a.source in cards and a.target in cards}
            if found
            else {}
        )

    @memo
    def arrow(self, board: str, arrow: str) -> Arrow | None:
        return self.arrows(board).get(arrow)

    @memo
    def by_session(self, board: str) -> dict[str, str]:
        """The ids of the shown cards, by their chats' present sessions."""
        return {card.session: id for id, card in self.cards(board).items()}

    @memo
    def chat(self, board: str, card: str) -> Chat:
        found = self.card(board, card)
        return self.core[Chats].get(found.session if found else card)

    @memo
    def title(self, board: str, card: str) -> str:
        found = self.card(board, card)
        return (found and found.title) or self.chat(board, card).title

    def require(self, board: str) -> Board:
        if found := self.get(board):
            return found
        raise Refused(self.stored(board).damage.get() or "That board has been deleted.")

    def require_card(self, board: str, card: str) -> Card:
        if (found := self.require(board).cards.get(card)) and not found.removed:
            return found
        raise Refused("That card is no longer on the board.")

    def require_arrow(self, board: str, arrow: str) -> Arrow:
        self.require(board)
        if found := self.arrow(board, arrow):
            return found
        raise Refused("That arrow is no longer on the board.")

    def edit(
        self,
        board: str,
        changes: Sequence[Change],
        *,
        undo: str | None = None,
        lasting: Sequence[Change] = (),
    ) -> None:
        """Change a board. With `undo`, a label, it can be undone, except for what is in `lasting`."""
        stored = self.stored(board)
        inverse = stored.edit(list(changes))
        stored.edit(list(lasting))
        if undo and inverse:
            self.undos.set(board, [*(self.undos.get(board) or []), Undoable(undo, inverse)][-MAX_UNDO:])
            self.redos.set(board, None)

    def step(self, board: str, source: Table[str, list[Undoable]], sink: Table[str, list[Undoable]]) -> None:
        """Undo or redo: apply the newest edit of one stack, and put its inverse on the other."""
        self.require(board)
        if stack := source.get(board):
            inverse = self.stored(board).edit(stack[-1].changes)
            source.set(board, stack[:-1] or None)
            sink.set(board, [*(sink.get(board) or []), Undoable(stack[-1].label, inverse)])

    def log(self, text: str, id: str | None = None) -> Change:
        """A line for the activity log. Give what every browser notices an `id`, so that it is there once."""
        return add("log", id or self.core.new_id()[:12], value=Happening(self.core.now, text))

    def free_places(self, board: str, wanted: int, near: Point | None = None) -> list[Point]:
        """Where that many new cards fit."""
        return free_places(((card.x, card.y) for card in self.cards(board).values()), wanted, near)

    def removing(self, board: str, cards: set[str]) -> list[Change]:
        """The changes that take cards and their arrows off a board."""
        arrows = self.arrows(board).items()
        return [
            *(put("cards", card, "removed", value=True) for card in cards),
            *(drop("arrows", id) for id, arrow in arrows if {arrow.source, arrow.target} & cards),
        ]

    def placing(
        self, board: str, session: str, place: Point, *, kept: bool = False
    ) -> tuple[str, list[Change]]:
        """The id of a session's card, and the changes that show it at `place`, new or not."""
        cards = self.require(board).cards
        for id, card in cards.items():
            if card.session == session:
                fields = {"x": place[0], "y": place[1], "removed": False, "kept": kept or card.kept}
                return id, [put("cards", id, field, value=value) for field, value in fields.items()]
        id = session
        while id in cards:  # a card that began as this session has moved on
            id += "+"
        return id, [add("cards", id, value=Card(session, *place, added=self.core.now, kept=kept))]
