"""What the view watches of the timeline."""

from talkboard_core.arrows.shapes import MessageState
from talkboard_core.arrows.topics import exchange
from talkboard_core.arrows.traffic import Passed, inbox, outbox, searched
from talkboard_core.boards.service import Boards
from talkboard_core.kernel import Core, View, memo, topic
from talkboard_core.transcripts.lines import Bodies

Pair = tuple[str, str]


class Moment(View, frozen=True):
    """A message from the card `source` to the card `target`. `message_text` gives what it says."""

    id: str
    at: int
    source: str
    target: str
    state: MessageState


class Timeline(View, frozen=True):
    """Oldest first. `complete` is false while older history is still being searched."""

    moments: list[Moment]
    complete: bool


@memo
def joined_pairs(core: Core, board: str) -> list[Pair]:
    """The pairs of cards that an arrow joins, each once and in a fixed order."""
    return sorted({_pair(arrow.source, arrow.target) for arrow in core[Boards].arrows(board).values()})


def _pair(one: str, other: str) -> Pair:
    return min(one, other), max(one, other)


@memo
def _talking_pairs(core: Core, board: str) -> list[Pair]:
    """Those, and the pairs where one has read a message of the other's."""
    chats = {card: core[Boards].chat(board, card) for card in core[Boards].card_ids(board)}
    readers = {msg_id: card for card, chat in chats.items() for msg_id in inbox(chat)}
    heard = {
        _pair(card, reader)
        for card, chat in chats.items()
        for sent in outbox(chat)
        if (reader := readers.get(sent.msg_id or "", card)) != card
    }
    return sorted({*heard, *joined_pairs(core, board)})


@memo
def _moments(core: Core, board: str, one: str, other: str) -> list[Moment]:
    return [
        Moment(passed.body.id, passed.at, sender, other if sender == one else one, passed.state)
        for sender, passed in exchange(core, board, one, other)
    ]


@memo
def _by_id(core: Core, board: str, one: str, other: str) -> dict[str, Passed]:
    return {passed.body.id: passed for _, passed in exchange(core, board, one, other)}


@topic
def timeline(core: Core, board: str) -> Timeline:
    """Every message between two of the board's cards."""
    boards = core[Boards]
    moments = [moment for pair in _talking_pairs(core, board) for moment in _moments(core, board, *pair)]
    chats = (boards.chat(board, card) for card in boards.card_ids(board))
    complete = not core.live.get() or all(map(searched, chats))
    return Timeline(sorted(moments, key=lambda moment: moment.at), complete)


@topic
def message_text(core: Core, board: str, source: str, target: str, id: str) -> str | None:
    """The text of a moment, once it has been read from disk."""
    passed = _by_id(core, board, *_pair(source, target)).get(id)
    return core[Bodies].get(passed.body) if passed else None
