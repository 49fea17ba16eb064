"""Exporting, in two steps. Between them, the page runs secretlint over the draft's texts."""

import re
from typing import NamedTuple

import msgspec

from talkboard_core.arrows.shapes import Message
from talkboard_core.boards.service import Boards
from talkboard_core.export.gathering import gather
from talkboard_core.export.markdown import as_markdown
from talkboard_core.export.masking import Masker, rewrite, texts_of
from talkboard_core.export.own import own_messages_of
from talkboard_core.export.rules import Kind
from talkboard_core.export.shapes import Exported, Snapshot, Tally
from talkboard_core.kernel import Core, Refused, Service, View, intent

OPEN_DRAFTS = 4


class ExportDraft(View, frozen=True):
    """`text` has every text that will go in, unmasked."""

    id: str
    text: str


class _Draft(NamedTuple):
    snapshot: Snapshot
    texts: list[str]
    sockets: list[str]
    markdown: bool


class Drafts(Service):
    """The exports that are between their two steps."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.open: dict[str, _Draft] = {}

    def add(self, board: str, snapshot: Snapshot, *, markdown: bool) -> ExportDraft:
        boards, id, texts = self.core[Boards], self.core.new_id(), texts_of(snapshot)
        seats = (seat for card in boards.card_ids(board) for seat in boards.chat(board, card).seats)
        sockets = [seat.address.removeprefix("uds:") for seat in seats if seat.address]
        self.open = dict(
            [*self.open.items(), (id, _Draft(snapshot, texts, sockets, markdown))][-OPEN_DRAFTS:]
        )
        return ExportDraft(id, "\n".join(texts))


@intent
async def draft_snapshot(core: Core, board: str, own_messages: bool) -> ExportDraft:
    """Start to export a board, with or without its chats' own messages."""
    chats = await own_messages_of(core, board) if own_messages else []
    return core[Drafts].add(board, await gather(core, board, None, chats), markdown=False)


@intent
async def draft_markdown(core: Core, board: str, source: str, target: str) -> ExportDraft:
    """Start to export the conversation of two cards."""
    return core[Drafts].add(board, await gather(core, board, (source, target)), markdown=True)


@intent
def finish_export(core: Core, draft: str, secrets: list[str]) -> Exported:
    """Mask a draft, `secrets` included, and give the file's contents."""
    found, hello = core[Drafts].open.pop(draft, None), core.hello.get()
    if not found or not hello:
        raise Refused("That export was interrupted. Start it again.")
    known: dict[str, Kind] = dict.fromkeys(secrets, "secret")
    known.update(dict.fromkeys(found.sockets, "socket"))
    mask = Masker(found.texts, known, hello.home)
    snapshot = rewrite(found.snapshot, mask)
    board = snapshot.board

    entries = [entry for thread in snapshot.threads for entry in thread.entries]
    notes = sum(not isinstance(entry, Message) for entry in entries)
    tally = Tally(
        cards=len(board.cards),
        arrows=len(board.arrows),
        messages=len(entries) - notes + sum(len(thread.said) for thread in snapshot.threads),
        notes=notes,
        own_messages=sum(len(chat.lines) for chat in snapshot.chats),
        secrets=mask.counts["secret"],
        passwords=mask.counts["password"],
        homes=mask.counts["home"],
        sockets=mask.counts["socket"],
    )
    if found.markdown:
        name = _file_name(" and ".join(card.title for card in board.cards.values()))
        return Exported(f"{name}.md", as_markdown(snapshot), tally)
    # With no `<` in it, nothing in the JSON can end the element that holds it.
    json = msgspec.json.encode(snapshot).decode().replace("<", "\\u003c")
    return Exported(f"{_file_name(board.name)}-snapshot.html", json, tally)


def _file_name(title: str) -> str:
    return re.sub(r"\W+", "-", title)[:60].strip("-") or "talkboard"
