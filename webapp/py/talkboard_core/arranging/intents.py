"""Connecting several cards to one."""

from talkboard_core.arrows.intents import briefing, drawing
from talkboard_core.boards.document import arrow_id
from talkboard_core.boards.service import Boards
from talkboard_core.documents import Change
from talkboard_core.kernel import Core, Refused, intent


@intent
async def connect_many(
    core: Core,
    board: str,
    sources: list[str],
    target: str,
    reason: str,
    tell_sources: bool,
    tell_target: bool,
) -> None:
    """Draw an arrow from each source that has none to the target, as one edit.

    A chat that cannot be reached gets its arrow but no note.
    """
    boards = core[Boards]

    def unjoined() -> list[str]:
        for card in (*sources, target):
            boards.require_card(board, card)
        others = (card for card in dict.fromkeys(sources) if card != target)
        return [card for card in others if not boards.arrow(board, arrow_id(card, target))]

    def note(card: str, tell: bool) -> str | None:
        return "" if tell and not boards.chat(board, card).unreachable else None

    notes: dict[str, list[Change]] = {}
    for source in unjoined():
        wanted = note(source, tell_sources), note(target, tell_target)
        notes[source] = await briefing(core, board, source, target, reason, *wanted)
    # Waking an agent takes time, in which another tab may have drawn some of these.
    joining = [source for source in unjoined() if source in notes]
    title = boards.title(board, target)
    if not joining:
        raise Refused(f"Each of these already has an arrow to {title}.")
    sent = [change for source in joining for change in notes[source]]
    names = ", ".join(boards.title(board, source) for source in joining)
    boards.edit(
        board,
        [drawing(core, board, source, target, reason) for source in joining],
        undo="connecting" + (" (notes stay sent)" if sent else ""),
        lasting=[*sent, boards.log(f"Connected {names} → {title}")],
    )
