"""What the view watches of lets."""

from talkboard_core.boards.service import Boards
from talkboard_core.kernel import Core, View, memo, topic
from talkboard_core.transcripts import words
from talkboard_core.windows.engines import Engines, RouterPlan, Task


class LetsWindow(View, frozen=True):
    """`unread` counts its events that Claude has not read. `shown`: a browser has it open."""

    id: str
    title: str
    unread: int
    shown: bool


class LetsSession(View, frozen=True):
    """A saved session. It is `own` if this chat saved it, and not another in the same folder."""

    id: str
    unique: str
    title: str
    at: int
    own: bool


class LetsTask(View, frozen=True):
    id: str
    title: str
    model: str
    effort: str | None


class LetsPlan(View, frozen=True):
    at: int
    waves: list[list[LetsTask]]


class LetsView(View, frozen=True):
    windows: list[LetsWindow]
    saved: list[LetsSession]
    plan: LetsPlan | None


def waves_of(plan: RouterPlan) -> list[dict[str, Task]]:
    """Each wave's tasks, by id."""
    return [{id: plan.tasks[id] for id in wave if id in plan.tasks} for wave in plan.waves]


@memo
def _lets_view(core: Core, board: str, card: str) -> LetsView | None:
    chat = core[Boards].chat(board, card)
    if not (engine := core[Engines].of(chat)):
        return None
    windows = [
        LetsWindow(each.id, each.title or each.unique, each.unread, each.connected) for each in engine.windows
    ]
    saved = [
        LetsSession(
            each.id,
            each.unique,
            words.short(str(each.label or each.summary or "Untitled")),
            each.at,
            each.session_id in chat.sessions,
        )
        for each in engine.saved
    ]
    if not engine.plan or not engine.plan.tasks:
        return LetsView(windows, saved, None)
    waves = [
        [LetsTask(id, words.short(task.title), task.model, task.effort) for id, task in wave.items()]
        for wave in waves_of(engine.plan)
    ]
    return LetsView(windows, saved, LetsPlan(engine.plan.at, waves))


@topic
def lets(core: Core, board: str) -> dict[str, LetsView]:
    """By card, for the chats that have lets."""
    return {card: view for card in core[Boards].card_ids(board) if (view := _lets_view(core, board, card))}
