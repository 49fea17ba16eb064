"""What the user does to boards and cards."""

from zlib import crc32

from talkboard_core.agents.names import typed_name
from talkboard_core.arrows import wording
from talkboard_core.arrows.notes import Letter, posting
from talkboard_core.boards.document import Board
from talkboard_core.boards.service import Boards
from talkboard_core.boards.shapes import Listing, Place
from talkboard_core.chats.chat import Chats
from talkboard_core.chats.folders import Folders, base_name
from talkboard_core.documents import drop, put
from talkboard_core.kernel import Core, Refused, intent

MAX_COORDINATE = 10_000_000


def _board_of(core: Core, folder: str) -> str | None:
    boards = core[Boards]
    return next((id for id in boards.ids() if (found := boards.get(id)) and found.folder == folder), None)


@intent
async def open_folder(core: Core, folder: str) -> str:
    """The id of a folder's board, which is made if there is none."""
    if known := _board_of(core, folder):
        return known
    real = (await core[Folders].resolve(folder)).folder
    if known := _board_of(core, real):
        return known
    # The id comes from the folder, so two browsers make one board, and a damaged one is found again.
    boards, id = core[Boards], f"{crc32(real.encode()):08x}"
    while boards.get(id):
        id += "x"
    if not boards.stored(id).damage.get():
        boards.stored(id).edit([], create=Board(real, base_name(real), {}, {}, {}, {}))
    return id


@intent
async def browse(core: Core, folder: str) -> Listing:
    found = await core[Folders].resolve(folder or "~", children=True)
    path = found.folder
    parent = (path.rpartition("/")[0] or "/") if path != "/" else None
    children = sorted(found.children, key=lambda name: (name.startswith("."), name.casefold()))
    return Listing(
        path, core[Folders].label(path), parent, [f"{path.rstrip('/')}/{name}" for name in children]
    )


@intent
def rename_board(core: Core, board: str, name: str) -> None:
    found = core[Boards].require(board)
    core[Boards].edit(
        board, [put("name", value=typed_name(name) or base_name(found.folder))], undo="renaming the board"
    )


@intent
async def repoint_board(core: Core, board: str, folder: str) -> None:
    """Give a board another folder. Its cards stay."""
    real, boards = (await core[Folders].resolve(folder)).folder, core[Boards]
    found = boards.require(board)
    if (other := _board_of(core, real)) and other != board:
        raise Refused(f"That folder already has a board, “{boards.require(other).name}”.")
    name = base_name(real) if found.name == base_name(found.folder) else found.name
    changes = [put("folder", value=real), put("name", value=name)]
    logged = boards.log(f"The board moved to {core[Folders].label(real)}")
    boards.edit(board, changes, undo="changing the folder", lasting=[logged])


@intent
async def delete_board(core: Core, board: str) -> None:
    """Delete a board. Its chats are neither told nor touched."""
    core.require_live()
    boards = core[Boards]
    boards.edit(board, [drop()])
    boards.undos.set(board, None)
    boards.redos.set(board, None)
    await boards.stored(board).saved()


@intent
def add_chat(core: Core, board: str, session: str) -> str:
    """Put any chat on a board, and give its card's id. One that has ended stays until it is removed."""
    boards, chat = core[Boards], core[Chats].get(session)
    if shown := boards.by_session(board).get(session):
        return shown
    card, changes = boards.placing(
        board, session, boards.free_places(board, 1)[0], kept=chat.ended is not None
    )
    boards.edit(board, changes, undo="adding a chat", lasting=[boards.log(f"{chat.title} was added")])
    return card


@intent
def move_cards(core: Core, board: str, places: dict[str, Place]) -> None:
    changes = [
        put("cards", card, axis, value=round(max(-MAX_COORDINATE, min(MAX_COORDINATE, value))))
        for card, place in places.items()
        for axis, value in (("x", place.x), ("y", place.y))
    ]
    core[Boards].require(board)
    core[Boards].edit(board, changes, undo="moving a card" if len(places) == 1 else "moving cards")


@intent
def rename_card(core: Core, board: str, card: str, title: str | None) -> None:
    """Name a card on this board alone. No name gives it back its chat's title."""
    boards = core[Boards]
    boards.require_card(board, card)
    name = typed_name(title or "")
    own = None if name in ("", boards.chat(board, card).title) else name
    boards.edit(board, [put("cards", card, "title", value=own)], undo="renaming a card")


@intent
def remove_card(core: Core, board: str, card: str, tell: bool) -> None:
    """Take a card and its arrows off the board. The chat itself goes on."""
    boards = core[Boards]
    boards.require_card(board, card)
    arrows = [arrow for arrow in boards.arrows(board).values() if card in (arrow.source, arrow.target)]
    partners = {end for arrow in arrows for end in (arrow.source, arrow.target)} - {card}
    letters = [
        Letter(partner, (card,), wording.parting(boards.chat(board, card)))
        for partner in sorted(partners)
        if tell and not boards.chat(board, partner).unreachable
    ]
    boards.edit(
        board,
        boards.removing(board, {card}),
        undo="removing a card" + (" (notes stay sent)" if letters else ""),
        lasting=[*posting(core, board, letters), boards.log(f"{boards.title(board, card)} was removed")],
    )


@intent
def undo(core: Core, board: str) -> None:
    core[Boards].step(board, core[Boards].undos, core[Boards].redos)


@intent
def redo(core: Core, board: str) -> None:
    core[Boards].step(board, core[Boards].redos, core[Boards].undos)
