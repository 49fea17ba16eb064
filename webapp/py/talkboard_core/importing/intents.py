"""Offering those boards, and importing them. No note is sent, and their files are only read."""

import msgspec

from talkboard_core.agents.names import MAX_NAME
from talkboard_core.arrows.intents import MAX_REASON
from talkboard_core.boards.document import Arrow, Board, Card, arrow_id
from talkboard_core.boards.intents import MAX_COORDINATE, open_folder
from talkboard_core.boards.placing import Point, free_places
from talkboard_core.boards.service import Boards
from talkboard_core.boards.shapes import CARD_HEIGHT, CARD_WIDTH
from talkboard_core.chats.chat import Chats, Past
from talkboard_core.chats.folders import Folders, base_name
from talkboard_core.documents import Change, Documents, Stored, add, put
from talkboard_core.importing.foreign import ForeignBoard, Node, read
from talkboard_core.kernel import Core, Refused, View, intent, topic
from talkboard_core.transcripts import words
from talkboard_wire.documents import ForeignBoards

SCALE = 1.5  # cards are larger here, and labels need room between them


class Imports(msgspec.Struct, frozen=True):
    version: int = 1
    answered: bool = False  # the offer was taken or declined
    done: dict[str, int] = {}  # when, by file


class ImportOffer(View, frozen=True):
    """One of let-them-talk's files. `problem` says why it cannot be imported."""

    file: str
    name: str
    folder: str = ""
    cards: int = 0
    arrows: int = 0
    imported: bool = False
    problem: str | None = None


def _stored(core: Core) -> Stored[Imports]:
    return core[Documents].open("imports", Imports)


@topic
def import_answered(core: Core) -> bool:
    return (_stored(core).get() or Imports()).answered


@intent
def decline_import(core: Core) -> None:
    _stored(core).edit([put("answered", value=True)], create=Imports())


@intent
async def import_offers(core: Core) -> list[ImportOffer]:
    offers, done = [], (_stored(core).get() or Imports()).done
    for document in await core.call(ForeignBoards()):
        try:
            found = read(document)
            folder = (await core[Folders].resolve(found.folder)).folder
        except Refused as error:
            offers.append(ImportOffer(document.name, document.name, problem=str(error)))
            continue
        name, label = found.title or base_name(folder), core[Folders].label(folder)
        sizes = len(found.nodes), len(found.connections)
        offers.append(ImportOffer(document.name, name, label, *sizes, document.name in done))
    return offers


@intent
async def import_boards(core: Core, files: list[str]) -> dict[str, list[str]]:
    """Merge each into its folder's board, as one edit that can be undone. Gives those boards' cards."""
    documents = {document.name: document for document in await core.call(ForeignBoards())}
    if missing := next((file for file in files if file not in documents), None):
        raise Refused(f"let-them-talk no longer has the board {missing}.")
    foreign, boards, ids = [read(documents[file]) for file in files], core[Boards], []
    for file, found in zip(files, foreign, strict=True):
        ids.append(board := await open_folder(core, found.folder))
        changes = _merging(core, boards.require(board), found)
        logged = boards.log("The board of let-them-talk was imported")
        boards.edit(board, changes, undo="importing", lasting=[logged])
        done = [put("done", file, value=core.now), put("answered", value=True)]
        _stored(core).edit(done, create=Imports())
    return {board: boards.card_ids(board) for board in ids}


def _place(node: Node) -> Point:
    x, y = (round(max(-MAX_COORDINATE, min(MAX_COORDINATE, value * SCALE))) for value in (node.x, node.y))
    return x, y


def _merging(core: Core, board: Board, found: ForeignBoard) -> list[Change]:
    """Places come from the import. A name or an arrow that the board has already stays as it is."""
    known = {s: id for id, card in board.cards.items() for s in (id, *card.past.earlier)}
    known |= {card.session: id for id, card in board.cards.items()}
    ids = {session: known.get(session, session) for session in found.nodes}
    places = {ids[session]: _place(node) for session, node in found.nodes.items()}
    changes = []
    if found.title and board.name == base_name(board.folder):
        changes.append(put("name", value=words.short(found.title, MAX_NAME)))
    for session, node in found.nodes.items():
        id, alias = ids[session], words.short(node.alias or "", MAX_NAME) or None
        if card := board.cards.get(id):
            changes += [put("cards", id, "title", value=card.title or alias)]
            changes += [put("cards", id, "removed", value=False)]
        else:
            past = Past(
                words.short(node.title or ""), node.name, node.cwd or "", earlier=found.earlier(session)
            )
            kept = core[Chats].get(session).ended is not None
            changes.append(
                add("cards", id, value=Card(session, *places[id], core.now, alias, False, kept, past))
            )
    for each in found.connections:
        source, target = ids[each.source], ids[each.target]
        at = round(min(core.now, max(0, each.created_at or 0) * 1000)) or core.now
        if source != target:
            arrow = Arrow(source, target, (each.reason or "").strip()[:MAX_REASON], at)
            changes.append(add("arrows", arrow_id(source, target), value=arrow))
    connected = {end for arrow in board.arrows.values() for end in (arrow.source, arrow.target)}
    hidden = {known[session] for session in found.hidden if session in known} - connected - places.keys()
    changes += [put("cards", id, "removed", value=True) for id in sorted(hidden)]
    others = {
        id: (c.x, c.y) for id, c in board.cards.items() if not (c.removed or id in hidden or id in places)
    }
    for id, (x, y) in (places | _making_room(others, list(places.values()))).items():
        changes += [put("cards", id, "x", value=x), put("cards", id, "y", value=y)]
    return changes


def _making_room(cards: dict[str, Point], taken: list[Point]) -> dict[str, Point]:
    """New places for the cards that would lie under imported ones."""
    covered = [
        id
        for id, (x, y) in cards.items()
        if any(abs(x - left) < CARD_WIDTH and abs(y - top) < CARD_HEIGHT for left, top in taken)
    ]
    staying = [place for id, place in cards.items() if id not in covered]
    return dict(zip(covered, free_places([*taken, *staying], len(covered)), strict=True))
