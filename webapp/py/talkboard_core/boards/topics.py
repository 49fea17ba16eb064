"""What the view watches of boards."""

from collections import defaultdict

from talkboard_core.arrows.topics import arrow_views
from talkboard_core.boards.service import Boards
from talkboard_core.boards.shapes import BoardRow, BoardView, CardView, FolderChats, LogLine, Overview
from talkboard_core.chats.chat import Chats
from talkboard_core.chats.folders import Folders
from talkboard_core.chats.shapes import ChatView
from talkboard_core.kernel import Core, Service, Value, memo, topic
from talkboard_wire.session import Troubles


class Machine(Service):
    """What the bridge finds wrong."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.troubles: Value[list[str]] = Value([])
        core.on(Troubles, lambda event: self.troubles.set([trouble.message for trouble in event.troubles]))


@topic
def overview(core: Core) -> Overview:
    boards, hello, rows = core[Boards], core.hello.get(), []
    for id in boards.ids():
        if found := boards.get(id):
            label = core[Folders].label(found.folder)
            rows.append(BoardRow(id, found.name, found.folder, label, len(boards.cards(id)), None))
        else:
            rows.append(BoardRow(id, "Damaged board", "", "", 0, boards.stored(id).damage.get()))
    rows.sort(key=lambda row: (row.name.casefold(), row.folder))
    return Overview(rows, core[Machine].troubles.get(), hello.version if hello else "")


@memo
def card_view(core: Core, board: str, id: str) -> CardView | None:
    boards = core[Boards]
    if not (card := boards.card(board, id)):
        return None
    return CardView(
        id, card.x, card.y, boards.title(board, id), bool(card.title), boards.chat(board, id).view
    )


@topic
def board(core: Core, board: str) -> BoardView | None:
    boards = core[Boards]
    stored = boards.stored(board)
    if not (found := stored.get()):
        damage = stored.damage.get()
        return BoardView(board, "Damaged board", "", damage, {}, {}, None, None) if damage else None
    folder = core[Folders].look(found.folder)
    undos, redos = boards.undos.get(board), boards.redos.get(board)
    return BoardView(
        id=board,
        name=found.name,
        folder=found.folder,
        problem=stored.failure.get() or (folder.problem if folder else None),
        cards={id: view for id in boards.card_ids(board) if (view := card_view(core, board, id))},
        arrows=arrow_views(core, board),
        undo=undos[-1].label if undos else None,
        redo=redos[-1].label if redos else None,
    )


@topic
def other_chats(core: Core, board: str | None) -> list[FolderChats]:
    """The running and sleeping chats that are not on a board, by folder."""
    shown = core[Boards].by_session(board) if board else {}
    groups: defaultdict[str, list[ChatView]] = defaultdict(list)
    for session in core[Chats].present():
        if session not in shown:
            view = core[Chats].get(session).view
            groups[view.folder].append(view)
    return [
        FolderChats(
            folder, core[Folders].label(folder), sorted(chats, key=lambda chat: chat.title.casefold())
        )
        for folder, chats in sorted(groups.items())
    ]


@topic
def activity(core: Core, board: str) -> list[LogLine]:
    """The log, newest first."""
    found = core[Boards].get(board)
    lines = (
        [LogLine(id, happening.at, happening.text) for id, happening in found.log.items()] if found else []
    )
    return sorted(lines, key=lambda line: line.at)[::-1]
