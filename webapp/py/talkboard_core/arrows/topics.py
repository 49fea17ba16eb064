"""What the view watches of arrows."""

import math

from talkboard_core.arrows.alerts import alert, news
from talkboard_core.arrows.notes import Notes
from talkboard_core.arrows.shapes import ArrowState, ArrowView, Conversation, Message, NoteView
from talkboard_core.arrows.traffic import Passed, flow, searched
from talkboard_core.boards.document import arrow_id
from talkboard_core.boards.service import Boards
from talkboard_core.kernel import Core, memo, topic
from talkboard_core.transcripts.lines import Bodies

_WORST_FIRST = ("failed", "held", "sending", "queued", "delivered")


@memo
def arrow_view(core: Core, board: str, id: str) -> ArrowView | None:
    boards, notes = core[Boards], core[Notes]
    if not (arrow := boards.arrow(board, id)):
        return None
    source, target = boards.chat(board, arrow.source), boards.chat(board, arrow.target)
    latest = [(notes.state(id, note), note.to) for id, note in notes.latest(board, arrow)]
    worst, receiver = min(latest, key=lambda each: _WORST_FIRST.index(each[0].state), default=(None, ""))
    state: ArrowState = worst.state if worst else "connected"
    if state != "failed" and (source.ended is not None or target.ended is not None):
        state = "ended"
    problem = None
    if worst and worst.problem and state != "ended":
        fared = "failed" if state == "failed" else "waits"
        problem = f"The note to {boards.title(board, receiver)} {fared}. {worst.problem}"
    count = len(flow(source, target)) + len(flow(target, source))
    items = news(core, board, arrow) if core.live.get() else []
    return ArrowView(
        id=id,
        source=arrow.source,
        target=arrow.target,
        reason=arrow.reason,
        state=state,
        problem=problem,
        silent=not latest,
        alerts=[alert(core, board, item) for item in items],
        count=count,
    )


@memo
def arrow_views(core: Core, board: str) -> dict[str, ArrowView]:
    return {id: view for id in core[Boards].arrows(board) if (view := arrow_view(core, board, id))}


@memo
def exchange(core: Core, board: str, one: str, other: str) -> list[tuple[str, Passed]]:
    """All that two cards' chats sent each other, oldest first, each with its sender's card."""
    first, second = core[Boards].chat(board, one), core[Boards].chat(board, other)
    both = [(one, passed) for passed in flow(first, second)] + [
        (other, passed) for passed in flow(second, first)
    ]
    return sorted(both, key=lambda item: item[1].at)


@memo
def message_view(core: Core, sender: str, passed: Passed, drawn: int) -> Message:
    text = core[Bodies].get(passed.body)
    return Message(passed.body.id, passed.at, sender, text, passed.state, passed.problem, passed.at < drawn)


@topic
def conversation(
    core: Core, board: str, source: str, target: str, limit: int, around: str | None = None
) -> Conversation:
    """`limit` messages between two cards, the newest or those `around` one, with the notes among them."""
    boards, notes = core[Boards], core[Notes]
    arrows = (boards.arrow(board, arrow_id(source, target)), boards.arrow(board, arrow_id(target, source)))
    drawn = min((arrow.at for arrow in arrows if arrow), default=0)
    messages = exchange(core, board, source, target)
    places = (index for index, (_, passed) in enumerate(messages) if passed.body.id == around)
    middle = next(places, len(messages)) if around else len(messages)
    end = min(len(messages), max(limit, middle + limit // 2 + 1))
    earlier, later = max(0, end - max(limit, 1)), len(messages) - end
    entries: list[Message | NoteView] = [message_view(core, *item, drawn) for item in messages[earlier:end]]
    since = messages[earlier][1].at if earlier else 0
    until = messages[end][1].at if later else math.inf
    between = notes.between(board, source, target)
    entries += [notes.view(id, note) for id, note in between if since <= note.at < until]
    complete = not core.live.get() or all(searched(boards.chat(board, card)) for card in (source, target))
    return Conversation(sorted(entries, key=lambda entry: entry.at), earlier, later, complete)
