"""Which cards' chats have messaged each other, found without trying every pair."""

from collections import defaultdict

from talkboard_core.arrows.topics import exchange
from talkboard_core.arrows.traffic import handle_in, inbox, outbox
from talkboard_core.attention.marks import Marks
from talkboard_core.boards.document import arrow_id
from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chat
from talkboard_core.kernel import Core, View, intent, memo, topic

Pair = tuple[str, str]  # two card ids, in order


class Traffic(View, frozen=True):
    """The messages between two cards. `source` spoke first, and `drawn` says that an arrow joins them.

    `unread` are those that their chat has not read, and `new` those that the user has not seen.
    """

    source: str
    target: str
    drawn: bool
    count: int
    unread: int
    new: int
    last: int


def pair_of(one: str, other: str) -> Pair:
    return (one, other) if one < other else (other, one)


def pair_id(one: str, other: str) -> str:
    return "|".join(pair_of(one, other))


def joined(core: Core, board: str, one: str, other: str) -> bool:
    """Whether an arrow joins two cards, either way."""
    return any(core[Boards].arrow(board, id) for id in (arrow_id(one, other), arrow_id(other, one)))


@memo
def _samples(chat: Chat) -> set[str]:
    """The id of one message from each who has written to a chat. More messages do not change it."""
    return set({(r.address, r.name): id for id, (_, r) in reversed(inbox(chat).items())}.values())


@memo
def _readers(core: Core, board: str) -> dict[str, list[str]]:
    readers = defaultdict(list)
    for card in core[Boards].card_ids(board):
        for id in _samples(core[Boards].chat(board, card)):
            readers[id].append(card)
    return dict(readers)


@memo
def _handles(chat: Chat) -> set[str]:
    """The addresses and names that a chat has written to or heard from."""
    sent = {handle_in(to) for to in {sent.to for sent in outbox(chat)}}
    heard = {handle for _, r in inbox(chat).values() for handle in (r.address, r.name) if handle}
    return {handle.casefold() for handle in sent | heard}


@memo
def _directory(core: Core, board: str) -> dict[str, set[str]]:
    cards = defaultdict(set)
    for card in core[Boards].card_ids(board):
        chat = core[Boards].chat(board, card)
        for handle in (chat.name, *(part for seat in chat.seats for part in (seat.name, seat.address))):
            if handle:
                cards[handle.casefold()].add(card)
    return dict(cards)


@memo
def _partners(core: Core, board: str, card: str) -> set[str]:
    """The cards that may have traffic with this one: by message id, and by handle for what nobody read."""
    chat = core[Boards].chat(board, card)
    if not (handles := _handles(chat)):
        return set()
    readers, directory = _readers(core, board), _directory(core, board)
    found = {reader for sent in outbox(chat) for reader in readers.get(sent.msg_id or "", ())}
    return found.union(*(directory.get(handle, ()) for handle in handles)) - {card}


@memo
def pairs(core: Core, board: str) -> list[Pair]:
    """The pairs of cards that may have traffic. `exchange` says what it is."""
    cards = core[Boards].card_ids(board)
    return sorted({pair_of(card, other) for card in cards for other in _partners(core, board, card)})


@memo
def _traffic(core: Core, board: str, one: str, other: str) -> Traffic | None:
    messages = exchange(core, board, one, other)
    if all(passed.state == "failed" for _, passed in messages):
        return None
    source, seen = messages[0][0], core[Marks].seen(pair_id(one, other))
    return Traffic(
        source=source,
        target=other if source == one else one,
        drawn=joined(core, board, one, other),
        count=len(messages),
        unread=sum(passed.state in ("unread", "held") for _, passed in messages),
        new=sum(passed.at > seen for _, passed in messages),
        last=messages[-1][1].at,
    )


@topic
def traffic(core: Core, board: str) -> dict[str, Traffic]:
    """By the two card ids in order, with `|` between them."""
    return {pair_id(*pair): found for pair in pairs(core, board) if (found := _traffic(core, board, *pair))}


@intent
def mark_traffic_seen(core: Core, source: str, target: str, until: int) -> None:
    core[Marks].mark({pair_id(source, target): until})
