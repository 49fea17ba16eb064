"""The queue of chats that need the user, over all boards."""

import re
from typing import Literal

from msgspec.structs import replace

from talkboard_core.arrows.notes import Notes
from talkboard_core.attention.marks import Marks
from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chat
from talkboard_core.chats.shapes import Wait
from talkboard_core.kernel import Core, Service, View, intent, memo, topic
from talkboard_core.transcripts import words

SETTLE = 400  # the registry says that a chat waits a moment before its transcript says on what
MAX_ANNOUNCED = 2000

# A question mark, then only marks such as quotes, emphasis or an emoji, or an aside in brackets.
_ASKS = re.compile(r"[?？؟]\W*(?:\([^()]*\)\W*)?$")

Why = Wait | Literal["asked", "finished"]
_REPLIES = {"asked": 1, "finished": 2}  # with their ranks, after the chats that wait


class Need(View, frozen=True):
    """`id` names the event: it is another once the chat needs the user anew.

    A `reply` is only unread: its chat can go on. `cards` has the chat's card on each board that shows it.
    """

    id: str
    why: Why
    since: int
    title: str
    detail: str | None
    cards: dict[str, str]
    reply: bool


def finished_at(chat: Chat) -> int:
    """When a chat gave the reply that ended its work; 0 if it works, waits or has not replied."""
    now = chat.now
    return now.reply_at if now.turn == "over" and chat.view.state in ("idle", "asleep", "ended") else 0


@memo
def _held_notes(core: Core, board: str) -> dict[str, int]:
    """Since when each card's chat has held a note. One whose settings hold it shows no prompt."""
    notes = core[Notes]
    unsettled = sorted(((note.at, id, note) for id, note in notes.all(board).items() if not note.outcome))
    return {note.to: at for at, id, note in reversed(unsettled) if notes.state(id, note).state == "held"}


@memo
def _need(core: Core, board: str, card: str) -> Need | None:
    chat = core[Boards].chat(board, card)
    view, now = chat.view, chat.now
    why: Why
    if view.wait:
        # A turn that ended on an error or a question is the same event as its last reply.
        ended = chat.entry and chat.entry.status != "waiting" and not now.calls
        why, since, detail = view.wait, (now.reply_at if ended else view.since) or 0, view.detail
    elif view.state in ("ended", "unknown"):
        return None
    elif since := _held_notes(core, board).get(card, 0):
        why, detail = "held", "Allow or deny a note from talkboard"
    elif (since := finished_at(chat)) > core[Marks].seen(chat.session):
        asks = _ASKS.search(now.reply_end or "")
        why, detail = ("asked", _last_sentence(now.reply_end or "")) if asks else ("finished", now.reply)
    else:
        return None
    title = core[Boards].title(board, card)
    return Need(f"{chat.session}:{since}", why, since, title, detail, {board: card}, why in _REPLIES)


def _last_sentence(text: str) -> str:
    asked = text[: max(map(text.rfind, "?？؟")) + 1]
    return words.preview(re.split(r"(?<=[.!。])\s+|\n", asked)[-1]).strip(" *_")


@topic
def needs(core: Core) -> list[Need]:
    """Those that wait, then unread questions, then other unread replies. In each, the longest wait first."""
    boards = core[Boards]
    found: dict[str, Need] = {}
    for board in boards.ids():
        for session, card in boards.by_session(board).items():
            if need := _need(core, board, card):
                first = found.get(session, need)
                found[session] = replace(first, cards=first.cards | need.cards)
    return sorted(found.values(), key=lambda need: (_REPLIES.get(need.why, 0), need.since, need.id))


@intent
def mark_read(core: Core, ids: list[str]) -> None:
    """The user has seen these replies. A chat that waits stays in the queue until it goes on."""
    read = (need for need in needs(core) if need.id in ids and need.reply)
    core[Marks].mark({need.id.rpartition(":")[0]: need.since for need in read})


class Announced(Service):
    """The events that a tab has been given to announce. All tabs share one core."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.ids: dict[str, None] = {}


@intent
async def take_announcements(core: Core, since: int) -> list[Need]:
    """The events from `since` on that no tab has announced. A dialog is its user's own doing."""
    await core.sleep(SETTLE)
    announced = core[Announced]
    fresh = [n for n in needs(core) if n.since >= since and n.why != "dialog" and n.id not in announced.ids]
    announced.ids = dict.fromkeys([*announced.ids, *(need.id for need in fresh)][-MAX_ANNOUNCED:])
    return fresh
