"""Actions: the plans that act on chats, and how each is shown from its start until it is dismissed."""

from typing import Any, Literal, NamedTuple

import msgspec

from talkboard_core.agents.commands import confirmation, given_up
from talkboard_core.agents.ledger import Outcome, ledger, record
from talkboard_core.agents.shapes import Activities, Activity
from talkboard_core.boards.service import Boards
from talkboard_core.documents import put
from talkboard_core.kernel import Core, intent, memo, topic
from talkboard_core.plans import Plans
from talkboard_core.plans.service import STOPPED, UNDER_WAY
from talkboard_wire.base import Verb
from talkboard_wire.plans import PlanState, Resume, Step

KIND = "agents"
SECOND = 1000

Name = Literal[
    "start",
    "open",
    "interrupt",
    "end",
    "wake",
    "restart",
    "delete",
    "compact",
    "rename",
    "ultracode",
    "hand_off",
    "stop_team",
    "delete_team",
]


class Words(NamedTuple):
    """What an action says while it runs, when it is done and when it fails. `{}` is its subject."""

    running: str
    done: str
    failed: str
    stays: int = 10 * SECOND  # once it is done


WORDS: dict[str, Words] = {
    "start": Words("Starting {}…", "Started {}", "Could not start {}.", 0),
    "open": Words("Opening in {}…", "Opened in {}", "Could not open it in {}."),
    "interrupt": Words("Interrupting…", "Interrupted", "Not interrupted."),
    "end": Words("Ending…", "Ended", "Not ended."),
    "wake": Words("Waking…", "Woken", "Not woken."),
    "restart": Words("Restarting…", "Restarted", "Not restarted."),
    "delete": Words("Deleting…", "Deleted {}", "Not deleted."),
    "compact": Words("Compacting…", "", "Not compacted.", 600 * SECOND),
    "rename": Words("Renaming…", "", "Not renamed."),
    "ultracode": Words("Turning ultracode {}…", "", "Ultracode was not switched."),
    "hand_off": Words("Starting {}…", "Handed off to {}", "Not handed off.", 600 * SECOND),
    "stop_team": Words("Stopping the team {}…", "Stopped the team {}", "Not all of the team {} stopped."),
    "delete_team": Words(
        "Deleting the team {}…", "Deleted the team {}", "Not all of the team {} was deleted."
    ),
}
COMMANDS = ("compact", "rename", "ultracode")  # these end when their chat shows it, not when their plan does


class Action(msgspec.Struct, frozen=True):
    """A plan's `about`. `card` is empty for an action on no card. `removes` is `step=card` pairs."""

    name: Name
    board: str
    card: str = ""
    subject: str = ""
    command: str = ""
    handoff: str = ""
    removes: str = ""
    kind: str = KIND


def in_order(**verbs: Verb | None) -> list[Step[Any]]:
    """Steps that each need the one before. A None is left out."""
    ids = [id for id, verb in verbs.items() if verb]
    return [Step(id, verbs[id], ids[at - 1 : at] if at else []) for at, id in enumerate(ids)]


async def begin(core: Core, action: Action, steps: list[Step[Any]], plan: str | None = None) -> str:
    """Submit an action, and give its plan's id."""
    plan = plan or core.new_id()
    await core[Plans].submit(plan, steps, msgspec.structs.asdict(action))
    return plan


@memo
def actions(core: Core) -> dict[str, Action]:
    """Every action of the last week, oldest first, by its plan."""
    plans = sorted(
        (plan for plan in core[Plans].all() if plan.about.get("kind") == KIND), key=lambda p: p.created
    )
    return {plan.id: msgspec.convert(plan.about, Action) for plan in plans if plan.about.get("name") in WORDS}


@memo
def outcome(core: Core, plan_id: str, action: Action) -> Outcome | None:
    """How a command ended. A result that comes after the wait was given up still counts."""
    kept, plan = ledger(core).outcomes.get(plan_id), core[Plans].get(plan_id)
    if (kept and kept.succeeded) or not plan or any(step.progress != "done" for step in plan.steps):
        return kept
    chat = core[Boards].chat(action.board, action.card)
    return confirmation(chat, plan, action.name, action.subject) or kept or given_up(chat, plan)


@memo
def activity_of(core: Core, plan_id: str, action: Action) -> Activity | None:
    """What an action shows, unless it has been dismissed or has been done for long enough."""
    plan = core[Plans].get(plan_id)
    if not plan or plan_id in ledger(core).dismissed:
        return None
    words, steps = WORDS[action.name], {step.id: step for step in plan.steps}
    progress = {step.progress for step in plan.steps}
    writing = "write" in steps and steps["write"].progress != "done"
    handoff = action.handoff if action.handoff and not writing else None
    if can_go_on(plan):
        text = f"{words.running.format(action.subject)} {STOPPED}"
        return Activity(plan_id, "cut", text, handoff=handoff)
    if progress & set(UNDER_WAY):
        text = "Writing the handoff…" if writing else words.running.format(action.subject)
        return Activity(plan_id, "running", text)
    if progress != {"done"}:
        return Activity(plan_id, "failed", _failure(plan, action), _by_hand(plan), handoff)
    if list(steps) == ["write"]:
        return Activity(plan_id, "review", "The handoff is ready for you to review.", handoff=handoff)
    text, at = words.done.format(action.subject), max(step.ended or 0 for step in plan.steps)
    if action.name in COMMANDS:
        if not (ended := outcome(core, plan_id, action)):
            return Activity(plan_id, "running", words.running.format(action.subject))
        if not ended.succeeded:
            return Activity(plan_id, "failed", f"{words.failed} {ended.text}")
        text, at = ended.text, ended.at
    if core.passed(at + (600 * SECOND if action.command else words.stays)):
        return None
    return Activity(plan_id, "done", text, action.command or None, handoff)


def can_go_on(plan: PlanState) -> bool:
    """Whether a plan was cut between its steps. One that was cut inside a step has failed."""
    cut = [step for step in plan.steps if step.progress == "cut"]
    return bool(cut) and not any(step.started for step in cut)


def _failure(plan: PlanState, action: Action) -> str:
    failed = [step for step in plan.steps if step.progress in ("failed", "cut")]
    lead = WORDS[action.name].failed.format(action.subject)
    if [step.id for step in failed] == ["terminal"]:
        lead = "The agent started, but its terminal did not open."
    return " ".join([lead, *dict.fromkeys(step.problem or STOPPED for step in failed)])


def _by_hand(plan: PlanState) -> str | None:
    return next((step.result["command"] for step in plan.steps if "command" in step.result), None)


@memo
def shown(core: Core, board: str) -> list[tuple[Action, Activity]]:
    """A board's actions that show, oldest first. Doing the same to a card again replaces the earlier try."""
    latest = {
        (action.card or plan, action.name): (plan, action)
        for plan, action in actions(core).items()
        if action.board == board
    }
    order = {plan: at for at, plan in enumerate(actions(core))}
    tries = sorted(latest.values(), key=lambda item: order[item[0]])
    return [(action, activity) for plan, action in tries if (activity := activity_of(core, plan, action))]


@topic
def activities(core: Core, board: str) -> Activities:
    """A card shows what runs, or else its newest."""
    cards, on_cards, on_board = set(core[Boards].card_ids(board)), {}, []
    for action, activity in sorted(shown(core, board), key=lambda item: item[1].progress == "running"):
        if action.card in cards:
            on_cards[action.card] = activity
        elif not action.card or action.name == "delete":
            on_board.append(activity)
    return Activities(on_cards, on_board)


@intent
def dismiss_activity(core: Core, activity: str) -> None:
    record(core, put("dismissed", activity, value=core.now))


@intent
async def resume_activity(core: Core, activity: str) -> None:
    """Run the steps that a stopped bridge never began."""
    await core.call(Resume(activity))
