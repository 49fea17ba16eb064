"""Reading all that goes into an export. Nothing is masked yet."""

import sys
from collections.abc import Callable, Sequence
from itertools import count
from typing import TypeVar

from msgspec.structs import replace

from talkboard_core.arrows.shapes import Message, NoteView
from talkboard_core.arrows.topics import conversation, exchange
from talkboard_core.arrows.traffic import searched
from talkboard_core.boards.service import Boards
from talkboard_core.boards.shapes import BoardView, CardView
from talkboard_core.boards.topics import board as board_view
from talkboard_core.export.shapes import SavedChat, SavedLine, SavedThread, Snapshot
from talkboard_core.kernel import Core, Refused, memo
from talkboard_core.talking.topics import thread
from talkboard_core.timeline.topics import Moment
from talkboard_core.transcripts import words
from talkboard_core.watchdog.pairs import Pair, pair_of

T = TypeVar("T")

PATIENCE = 180_000
MOST_BYTES = 50_000_000


async def gather(core: Core, board: str, only: Pair | None, chats: Sequence[SavedChat] = ()) -> Snapshot:
    """The board with its arrows' conversations, or `only` two cards with theirs."""
    boards = core[Boards]

    def pairs() -> list[Pair]:
        for card in only or ():
            boards.require_card(board, card)
        return [only] if only else _joined(core, board)

    def everything() -> Snapshot | None:
        boards.require(board)
        if not all(searched(boards.chat(board, card)) for pair in pairs() for card in pair):
            return None
        check_size(sum(each.body.length for pair in pairs() for _, each in exchange(core, board, *pair)))
        threads, view = [_thread(core, board, *pair) for pair in pairs()], board_view(core, board)
        if not view or any(entry.text is None for each in threads for entry in each.entries):
            return None
        return _snapshot(core.now, _still(core, view, only, chats), threads, chats)

    return await when_read(core, everything)


def check_size(size: int) -> None:
    """Refuse to read more than a browser can hold."""
    if size > MOST_BYTES:
        raise Refused(f"These messages take more than {MOST_BYTES // 10**6} MB, which is an export's limit.")


async def when_read(core: Core, probe: Callable[[], T | None]) -> T:
    """What `probe` gives, once the transcripts have been read far enough for that."""

    def while_live() -> T | None:
        core.require_live()
        return probe()

    if found := await core.until(while_live, PATIENCE):
        return found
    raise Refused("The transcripts are still being read. Try again in a moment.")


@memo
def _joined(core: Core, board: str) -> list[Pair]:
    return sorted({pair_of(arrow.source, arrow.target) for arrow in core[Boards].arrows(board).values()})


def _thread(core: Core, board: str, source: str, target: str) -> SavedThread:
    entries = conversation(core, board, source, target, sys.maxsize).entries
    said = [
        SavedLine(each.id, each.at, "user", "The user, to both", each.text)
        for each in thread(core, board, [source, target])
    ]
    return SavedThread(source, target, entries, said)


def _still(core: Core, view: BoardView, only: Pair | None, chats: Sequence[SavedChat]) -> BoardView:
    """The board without addresses, ages, and what only a live board can act on."""
    replies = {chat.card: line.text for chat in chats for line in chat.lines if line.role == "chat"}

    def still(card: CardView) -> CardView:
        # The start of its last reply is one of a chat's own messages. Masking needs its quotes and marks.
        detail = card.chat.detail
        if detail == core[Boards].chat(view.id, card.id).now.reply:
            detail = words.short(replies[card.id]) if card.id in replies else None
        return replace(card, chat=replace(card.chat, address=None, since=None, detail=detail))

    cards = {id: still(card) for id, card in view.cards.items() if not only or id in only}
    arrows = {
        id: replace(arrow, alerts=[])
        for id, arrow in view.arrows.items()
        if arrow.source in cards and arrow.target in cards
    }
    return replace(view, id="snapshot", problem=None, cards=cards, arrows=arrows, undo=None, redo=None)


def _snapshot(at: int, view: BoardView, threads: list[SavedThread], chats: Sequence[SavedChat]) -> Snapshot:
    """Entries are numbered afresh: ids are not masked, so none may come from a transcript."""
    ids = (f"e{number}" for number in count(1))

    def numbered(entry: Message | NoteView) -> Message | NoteView:
        entry = replace(entry, id=next(ids))
        return replace(entry, can_resend=False) if isinstance(entry, NoteView) else entry

    threads = [replace(each, entries=list(map(numbered, each.entries))) for each in threads]
    chats = [replace(chat, lines=[replace(line, id=next(ids)) for line in chat.lines]) for chat in chats]
    moments = [
        Moment(entry.id, entry.at, entry.sender, _other(each, entry.sender), entry.state)
        for each in threads
        for entry in each.entries
        if isinstance(entry, Message)
    ]
    return Snapshot(at, view, threads, chats, sorted(moments, key=lambda moment: moment.at))


def _other(thread: SavedThread, card: str) -> str:
    return thread.target if card == thread.source else thread.source
