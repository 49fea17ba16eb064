"""Keeping partners informed of a new name, a `/clear` or an end."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from talkboard_core.arrows import wording
from talkboard_core.arrows.notes import Letter, Notes, posting
from talkboard_core.arrows.shapes import Alert
from talkboard_core.arrows.traffic import flow
from talkboard_core.boards.document import Arrow, Briefing, arrow_id
from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chat
from talkboard_core.chats.lineage import lineage
from talkboard_core.documents import Change, put
from talkboard_core.kernel import Core, intent

Kind = Literal["renamed", "cleared", "ended", "back"]
MAX_SESSIONS = 20


class News(NamedTuple):
    """Something that happened to `card`, which `partner` is connected with."""

    kind: Kind
    card: str
    partner: str
    told: Briefing

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.card}"


def briefing_of(chat: Chat) -> Briefing:
    """How things stand with a chat now."""
    return Briefing(wording.handle(chat), chat.past.cleared, chat.ended is not None, (chat.session,))


def _told_again(chat: Chat, told: Briefing) -> Briefing:
    """`told`, once the chat's present conversation knows its partner too."""
    sessions = tuple(dict.fromkeys((*told.sessions, chat.session)))
    return replace(told, cleared=chat.past.cleared, sessions=sessions[-MAX_SESSIONS:])


def _has_forgotten(chat: Chat, told: Briefing) -> bool:
    """Whether it has left the conversation that was told, and has not gone back to one that was."""
    lines = (lineage(chat.core, session) for session in told.sessions)
    return chat.past.cleared > told.cleared and not any(
        line.sessions[-1] == chat.session and not line.cleared for line in lines
    )


def told_anyway(core: Core, board: str, source: str, target: str, letters: list[Letter]) -> list[Change]:
    """The changes that settle what an arrow's first notes make known, on the arrow the other way."""
    boards, reverse, changes = core[Boards], arrow_id(target, source), []
    briefings = found.briefings if (found := boards.arrow(board, reverse)) else {}
    for letter in letters:
        partner = source if letter.to == target else target
        handle = wording.handle(boards.chat(board, partner))
        # Without the handle, the user has written something else.
        if letter.to in briefings and handle and handle in letter.body:
            told = _told_again(boards.chat(board, letter.to), briefings[letter.to])
            changes += [
                put("arrows", reverse, "briefings", partner, "handle", value=handle),
                put("arrows", reverse, "briefings", partner, "ended", value=False),
                put("arrows", reverse, "briefings", letter.to, "cleared", value=told.cleared),
                put("arrows", reverse, "briefings", letter.to, "sessions", value=told.sessions),
            ]
    return changes


def news(core: Core, board: str, arrow: Arrow) -> list[News]:
    """What has changed at an arrow's ends since they were last told."""
    source, target = (core[Boards].chat(board, card) for card in (arrow.source, arrow.target))
    if not (core[Notes].on_arrow(board, arrow) or flow(source, target) or flow(target, source)):
        return []  # two chats that were never told of each other, and never spoke, have nothing to be told
    found = []
    for card, partner in ((arrow.source, arrow.target), (arrow.target, arrow.source)):
        chat, told = core[Boards].chat(board, card), arrow.briefings.get(card)
        if not told or core[Boards].chat(board, partner).ended is not None:
            continue
        kinds: dict[Kind, bool] = {"ended": not told.ended}
        if chat.ended is None:
            handles = [handle.casefold() for handle in (chat.address, wording.handle(chat)) if handle]
            still_works = not told.handle or told.handle.casefold() in handles
            kinds = {
                "back": told.ended,
                "renamed": not told.ended and not still_works and not chat.asleep,
                "cleared": _has_forgotten(chat, told),
            }
        found += [News(kind, card, partner, told) for kind, happened in kinds.items() if happened]
    return found


def alert(core: Core, board: str, item: News) -> Alert:
    boards = core[Boards]
    who, partner = boards.title(board, item.card), boards.title(board, item.partner)
    text = {
        "renamed": f"{who} is no longer reached as “{item.told.handle}”, the address that {partner} has.",
        "cleared": f"{who} was cleared and has forgotten its partners.",
        "ended": f"{who} has ended, and {partner} may be waiting for it.",
        "back": f"{who} is running again, and {partner} does not know.",
    }[item.kind]
    receiver = item.card if item.kind == "cleared" else item.partner
    action = "Brief it again" if item.kind == "cleared" else "Tell its partners"
    return Alert(item.id, text, None if boards.chat(board, receiver).unreachable else action)


@intent
def settle_alert(core: Core, board: str, arrow: str, alert: str, tell: bool) -> None:
    """Tell all who should hear of it, on every arrow of that card; or dismiss it for this pair."""
    boards = core[Boards]
    arrows = boards.arrows(board)
    if not tell:
        found = boards.require_arrow(board, arrow)
        ends = {found.source, found.target}
        arrows = {id: each for id, each in arrows.items() if {each.source, each.target} == ends}
    items = {id: item for id, each in arrows.items() for item in news(core, board, each) if item.id == alert}
    changes, letters = [], {}
    reasons: dict[str, str] = {}
    for id, item in items.items():
        chat = boards.chat(board, item.card)
        if item.kind == "cleared":
            settled = _told_again(chat, item.told)
        else:
            settled = replace(item.told, handle=wording.handle(chat), ended=chat.ended is not None)
        changes.append(put("arrows", id, "briefings", item.card, value=settled))
        if item.kind == "cleared":
            reasons[item.partner] = reasons.get(item.partner) or arrows[id].reason
            partners = [(boards.chat(board, partner), reason) for partner, reason in reasons.items()]
            letters[item.card] = Letter(item.card, tuple(reasons), wording.reminder(partners))
        elif not boards.chat(board, item.partner).unreachable:
            bodies = {"ended": wording.ending(chat), "back": wording.returning(chat)}
            body = bodies.get(item.kind) or wording.new_handle(chat, item.told.handle)
            letters[item.partner] = Letter(item.partner, (item.card,), body)
    boards.edit(board, [*changes, *posting(core, board, list(letters.values()) if tell else [])])
