"""Drawing, changing and removing arrows."""

from talkboard_core.arrows import wording
from talkboard_core.arrows.alerts import briefing_of, told_anyway
from talkboard_core.arrows.notes import Letter, Notes, posting
from talkboard_core.arrows.shapes import NoteDrafts
from talkboard_core.boards.document import Arrow, arrow_id
from talkboard_core.boards.service import Boards
from talkboard_core.documents import Change, add, drop, put
from talkboard_core.kernel import Core, Refused, intent
from talkboard_core.plans import Plans
from talkboard_wire.relay import Wake, WarmRelay

MAX_REASON = 4000


def _reason(typed: str) -> str:
    reason = typed.replace("\r\n", "\n").replace("\ufeff", "").strip()
    if len(reason) > MAX_REASON:
        raise Refused(f"A reason can have {MAX_REASON:,} characters, and this one has {len(reason):,}.")
    return reason


def _names(core: Core, board: str, source: str, target: str) -> str:
    return f"{core[Boards].title(board, source)} → {core[Boards].title(board, target)}"


def drawing(
    core: Core, board: str, source: str, target: str, reason: str, since: int | None = None
) -> Change:
    """The change that draws an arrow and tells nobody. It does nothing where that arrow exists."""
    briefings = {card: briefing_of(core[Boards].chat(board, card)) for card in (source, target)}
    arrow = Arrow(source, target, _reason(reason), since or core.now, briefings)
    return add("arrows", arrow_id(source, target), value=arrow)


def _obstacle(core: Core, board: str, source: str, target: str) -> str | None:
    for card in (source, target):
        core[Boards].require_card(board, card)
    if source == target:
        return "A chat cannot be connected to itself."
    if core[Boards].arrow(board, arrow_id(source, target)):
        return "These two already have an arrow in this direction."
    return None


@intent
def draft_notes(
    core: Core, board: str, source: str, target: str, reason: str, tell_source: bool, tell_target: bool
) -> NoteDrafts:
    """The source speaks first, or the target if the source is not told."""
    one, other = core[Boards].chat(board, source), core[Boards].chat(board, target)
    source_speaks = tell_source and not one.unreachable
    opener = source if source_speaks else target if tell_target and not other.unreachable else None
    return NoteDrafts(
        header=wording.header("········"),
        source=wording.briefing(other, _reason(reason), speaks_first=True),
        target=wording.briefing(one, _reason(reason), speaks_first=not source_speaks),
        opener=opener and core[Boards].title(board, opener),
        source_problem=one.unreachable,
        target_problem=other.unreachable,
        problem=_obstacle(core, board, source, target),
    )


@intent
async def warm_relay(core: Core) -> str | None:
    """Get ready to send. Says so if a real model will carry the notes."""
    route = await core.call(WarmRelay())
    carrier = route.model or "a model"
    return route.why and f"Notes will be carried by {carrier} on your login, which spends tokens. {route.why}"


async def briefing(
    core: Core,
    board: str,
    source: str,
    target: str,
    reason: str,
    source_note: str | None,
    target_note: str | None,
) -> list[Change]:
    """The changes that send an arrow's first notes. None is no note, and an empty one is the draft."""
    boards = core[Boards]
    drafts = draft_notes(
        core, board, source, target, reason, source_note is not None, target_note is not None
    )
    # The one that waits hears first, so that its partner's message is no surprise.
    bodies = {target: (target_note, drafts.target, source), source: (source_note, drafts.source, target)}
    letters = []
    for card, (written, draft, partner) in bodies.items():
        if written is None:
            continue
        body, chat = written.strip() or draft, boards.chat(board, partner)
        if (blank := wording.awaited_handle(chat)) in body and chat.job:
            body = body.replace(blank, (await core[Plans].run(Wake(chat.job.id)))["address"])
        letters.append(Letter(card, (partner,), body, arrow_id(source, target)))
    notes = posting(core, board, letters, wake=(source, target))
    return [*notes, *told_anyway(core, board, source, target, letters)]


@intent
async def connect(
    core: Core,
    board: str,
    source: str,
    target: str,
    reason: str,
    source_note: str | None,
    target_note: str | None,
) -> str:
    """Draw an arrow, send its notes, and give its id."""
    boards = core[Boards]
    if obstacle := _obstacle(core, board, source, target):
        raise Refused(obstacle)
    notes = await briefing(core, board, source, target, reason, source_note, target_note)
    if obstacle := _obstacle(core, board, source, target):
        raise Refused(obstacle)
    boards.edit(
        board,
        [drawing(core, board, source, target, reason)],
        undo="connecting" + (" (notes stay sent)" if notes else ""),
        lasting=[*notes, boards.log(f"Connected {_names(core, board, source, target)}")],
    )
    return arrow_id(source, target)


@intent
async def start_arrow(core: Core, board: str, arrow: str) -> None:
    """Send a silent arrow's notes."""
    boards = core[Boards]
    found = boards.require_arrow(board, arrow)
    chats = {card: boards.chat(board, card) for card in (found.source, found.target)}
    for card, chat in chats.items():
        if chat.unreachable:
            raise Refused(f"{boards.title(board, card)} cannot be told. {chat.unreachable}")
    notes = await briefing(core, board, found.source, found.target, found.reason, "", "")
    if core[Notes].on_arrow(board, found):
        raise Refused("This arrow's chats have already been told.")
    briefings = {card: briefing_of(chat) for card, chat in chats.items()}
    boards.edit(board, [put("arrows", arrow, "briefings", value=briefings), *notes])


def _to_both(core: Core, board: str, arrow: Arrow, reason: str | None) -> list[Change]:
    """Tell the ends that can be told of a new reason or, with None, that they are parted."""
    boards, letters = core[Boards], []
    for card, partner in ((arrow.source, arrow.target), (arrow.target, arrow.source)):
        other = boards.chat(board, partner)
        if not boards.chat(board, card).unreachable:
            body = wording.parting(other) if reason is None else wording.new_reason(other, reason)
            letters.append(Letter(card, (partner,), body, arrow_id(arrow.source, arrow.target)))
    return posting(core, board, letters)


@intent
def set_reason(core: Core, board: str, arrow: str, reason: str, tell: bool) -> None:
    found, reason = core[Boards].require_arrow(board, arrow), _reason(reason)
    notes = _to_both(core, board, found, reason) if tell else []
    undo = "changing a reason" + (" (notes stay sent)" if notes else "")
    core[Boards].edit(board, [put("arrows", arrow, "reason", value=reason)], undo=undo, lasting=notes)


@intent
def resend_note(core: Core, board: str, note: str) -> None:
    """Send a note again under a new id: a chat drops a message that repeats the one before."""
    if not (found := core[Notes].all(board).get(note)):
        raise Refused("That note is no longer on the board.")
    core[Boards].edit(board, posting(core, board, [Letter(found.to, found.about, found.body, found.arrow)]))


@intent
def disconnect(core: Core, board: str, arrow: str, tell: bool) -> None:
    boards = core[Boards]
    found = boards.require_arrow(board, arrow)
    notes = _to_both(core, board, found, None) if tell else []
    boards.edit(
        board,
        [drop("arrows", arrow)],
        undo="disconnecting" + (" (notes stay sent)" if notes else ""),
        lasting=[*notes, boards.log(f"Disconnected {_names(core, board, found.source, found.target)}")],
    )
