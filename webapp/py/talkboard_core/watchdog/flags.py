"""All that is wrong between a board's chats, and what the user can do about it."""

from talkboard_core.agents.names import quoted
from talkboard_core.arrows.notes import Letter, posting
from talkboard_core.arrows.traffic import searched
from talkboard_core.attention.marks import Marks
from talkboard_core.boards.service import Boards
from talkboard_core.boards.upkeep import Upkeep
from talkboard_core.chats.chat import Chat
from talkboard_core.kernel import Core, Refused, Service, intent, memo, topic
from talkboard_core.watchdog.collisions import collisions, mark_of
from talkboard_core.watchdog.pairs import Pair, pair_of, pairs
from talkboard_core.watchdog.shapes import Flag
from talkboard_core.watchdog.talk import deadlock, runaway, unread

_NOTES = {
    "runaway": (
        "The user asks you to stop messaging the chat {}: you two have traded many messages with no other "
        "work between them. Do not answer its last message, and do not tell it that you are stopping. "
        "Go on with your own task, or end your turn if there is none."
    ),
    "deadlock": (
        "You and the chat {} are each waiting for the other, so neither is working. If you have what it "
        "needs, send that now. If you cannot go on, end your turn by telling the user what is missing."
    ),
}


@memo
def _watched(core: Core, board: str) -> list[Pair]:
    drawn = (pair_of(arrow.source, arrow.target) for arrow in core[Boards].arrows(board).values())
    return sorted({*pairs(core, board), *drawn})


@memo
def _between(core: Core, board: str, one: str, other: str) -> list[Flag]:
    found = (
        runaway(core, board, one, other),
        deadlock(core, board, one, other),
        unread(core, board, one, other),
        unread(core, board, other, one),
    )
    return [flag for flag in found if flag]


@topic
def flags(core: Core, board: str) -> list[Flag]:
    """Empty on a healthy board, and while nothing is known of the chats."""
    if not core.live.get():
        return []
    talk = [flag for pair in _watched(core, board) for flag in _between(core, board, *pair)]
    order = ("runaway", "deadlock", "unread", "collision")
    return sorted([*talk, *collisions(core, board)], key=lambda flag: (order.index(flag.kind), flag.id))


class Unanswered(Service):
    """Keeps an ended chat's card on the board for as long as it is flagged for messages left unread."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        core[Upkeep].holders.append(self._holds)

    @memo
    def _holds(self, board: str, card: str) -> bool:
        if not searched(self.core[Boards].chat(board, card)) or not self._loaded(board):
            return True  # it is too early to say
        senders = (end for pair in pairs(self.core, board) if card in pair for end in pair if end != card)
        return any(unread(self.core, board, sender, card) for sender in senders)

    @memo
    def _loaded(self, board: str) -> bool:
        chats = (self.core[Boards].chat(board, card) for card in self.core[Boards].card_ids(board))
        return all(transcript.loaded for chat in chats for transcript in chat.transcripts)


def _note(kind: str, partner: Chat) -> str:
    return _NOTES[kind].format(quoted(partner.name or partner.title))


@intent
def settle_flag(core: Core, board: str, flag: str, tell: bool) -> None:
    """Dismiss a flag until there is new cause for it. With `tell`, first send both chats its note."""
    boards = core[Boards]
    if not (found := next((each for each in flags(core, board) if each.id == flag), None)):
        core.require_live()
        if tell:
            raise Refused("That has cleared up by itself, so nobody was told.")
        return
    if tell and found.kind in _NOTES:
        ends = ((found.source, found.target), (found.target, found.source))
        letters = [Letter(to, (about,), _note(found.kind, boards.chat(board, about))) for to, about in ends]
        reachable = [letter for letter in letters if not boards.chat(board, letter.to).unreachable]
        boards.edit(board, posting(core, board, reachable or letters))
    keys = [mark_of(found.source, found.target, path) for path in found.files] or [found.id]
    core[Marks].mark(dict.fromkeys(keys, max(core.now, found.at)))
