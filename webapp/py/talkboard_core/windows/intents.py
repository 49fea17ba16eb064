"""Opening a chat's windows, asking it for one, and making a team of its plan."""

from talkboard_core.boards.service import Boards
from talkboard_core.kernel import Core, Refused, intent
from talkboard_core.talking.outbox import Outbox
from talkboard_core.teams.shapes import MOST_MEMBERS, MemberSpec, TeamSpec
from talkboard_core.transcripts import words
from talkboard_core.windows.engines import Engine, Engines, Task
from talkboard_core.windows.topics import waves_of
from talkboard_wire.lets import ResumeWindow, ShowWindow

SKETCH = (
    'Sketch with me. Use the lets skill to open the unique "graph" in my browser, '
    "and work in it with me as its guide says."
)


def _engine(core: Core, board: str, card: str) -> Engine:
    core.require_live()
    core[Boards].require_card(board, card)
    chat = core[Boards].chat(board, card)
    if engine := core[Engines].of(chat):
        return engine
    if not chat.entry:
        raise Refused("This chat is not running, so it has no windows.")
    raise Refused("This chat does not have lets. Run `talkboard mod install lets`, then restart the chat.")


@intent
async def window_url(core: Core, board: str, card: str, window: str) -> str:
    """The address that shows an open window."""
    return await core.call(ShowWindow(_engine(core, board, card).pid, window))


@intent
async def resume_window(core: Core, board: str, card: str, unique: str, session: str) -> str:
    """Open a saved session in a new window of this chat, and give its address."""
    return await core.call(ResumeWindow(_engine(core, board, card).pid, unique, session))


@intent
async def ask_to_sketch(core: Core, board: str, card: str) -> None:
    """Ask a chat to open a graph. A sleeping agent has no engine to show for it, so it is just asked."""
    if not core[Boards].chat(board, card).asleep:
        _engine(core, board, card)
    await core[Outbox].send(board, [card], SKETCH, {})


def _prompt(task: Task, tasks: dict[str, Task]) -> str:
    """All that the plan knows of a task."""
    facts = {
        "Kind of work": task.kind,
        f"Why the plan chose {task.model}": task.rationale,
        "It depends on": "; ".join(tasks[other].title for other in task.depends if other in tasks),
    }
    return "\n".join([task.title, *(f"{name}: {fact}" for name, fact in facts.items() if fact)])


@intent
def team_from_plan(core: Core, board: str, card: str) -> TeamSpec:
    """A chat's latest plan as a team, with one agent for each task. Nothing is started."""
    plan, chat = _engine(core, board, card).plan, core[Boards].chat(board, card)
    if not plan or not plan.tasks:
        raise Refused("This chat has made no plan. Ask it for one with /lets plan.")
    if len(plan.tasks) > MOST_MEMBERS:
        raise Refused(
            f"The plan has {len(plan.tasks)} tasks, and a team has {MOST_MEMBERS} agents at most. "
            "Ask the chat for a plan with fewer."
        )
    waves, title = waves_of(plan), core[Boards].title(board, card)
    tasks = {id: task for wave in waves for id, task in wave.items()}
    positions = {id: position for position, id in enumerate(tasks)}
    roles = {id: words.short(task.title, 60) or id for id, task in tasks.items()}
    members = [
        MemberSpec(
            role=roles[id],
            prompt=_prompt(task, tasks),
            model=task.model,
            effort=task.effort,
            after=[positions[other] for other in task.depends if other in positions],
        )
        for id, task in tasks.items()
    ]
    order = [f"Wave {number}: {'; '.join(roles[id] for id in wave)}" for number, wave in enumerate(waves, 1)]
    return TeamSpec(
        name=words.short(f"{title} plan", 40),
        goal=f"Carry out the plan that the chat “{title}” made.",
        folder=chat.folder,
        members=members,
        briefing="\n".join(
            ["Work in waves. Assign a wave's tasks together, once the wave before has reported back.", *order]
        ),
    )
