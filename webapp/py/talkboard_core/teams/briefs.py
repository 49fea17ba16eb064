"""What a team's agents and its master are told, and the steps that start them."""

import re
from collections.abc import Collection
from graphlib import CycleError, TopologicalSorter
from typing import Any

from talkboard_core.agents.names import quoted, unused
from talkboard_core.kernel import Refused
from talkboard_core.teams.shapes import MOST_MEMBERS, TeamSpec
from talkboard_wire.agents import PROMPT_CHARACTERS, Depending, Late, StartAgent
from talkboard_wire.plans import Step

MASTER = "master"
NAME_CHARACTERS = 40


def seat_of(position: int) -> str:
    """The id of an agent's seat, which is also that of the step that starts it."""
    return f"agent-{position + 1}"


def seats_of(spec: TeamSpec) -> dict[str, str]:
    """Each seat's role, the master's first."""
    return {MASTER: "Master"} | {seat_of(at): member.role.strip() for at, member in enumerate(spec.members)}


def check_size(spec: TeamSpec, *, fewest: int) -> None:
    """Refuse a team or a template that is too large to keep."""
    if not fewest <= (count := len(spec.members)) <= MOST_MEMBERS:
        raise Refused(f"A team has 1 to {MOST_MEMBERS} agents besides its master, not {count}.")
    size = len(spec.goal) + len(spec.briefing) + sum(len(one.prompt) + len(one.role) for one in spec.members)
    if size > (most := PROMPT_CHARACTERS // 2):
        raise Refused(f"The team's texts have {size:,} characters in all, and the most is {most:,}.")


def check(spec: TeamSpec) -> None:
    """Refuse a team that cannot start."""
    count = len(spec.members)
    if not spec.goal.strip():
        raise Refused("Say what the team is to do.")
    check_size(spec, fewest=1)
    for number, member in enumerate(spec.members, 1):
        if not member.role.strip():
            raise Refused(f"Agent {number} needs a role.")
        if any(not 0 <= other < count for other in member.after):
            raise Refused(f"Agent {number} comes after an agent that is not in the team.")
    try:
        TopologicalSorter({at: member.after for at, member in enumerate(spec.members)}).prepare()
    except CycleError as error:
        roles = " → ".join(spec.members[at].role.strip() for at in error.args[1])
        raise Refused(f"These agents would wait for each other for ever: {roles}.") from None


def choose_names(spec: TeamSpec, used: set[str]) -> dict[str, str]:
    """A name for each seat that is not among those `used`."""
    wanted = {seat: _slug(role) or seat for seat, role in seats_of(spec).items()}
    wanted[MASTER] = f"{_slug(spec.name) or 'team'}-master"
    return {seat: unused(name, used) for seat, name in wanted.items()}


def _slug(text: str) -> str:
    """Letters, digits and hyphens, so that no name reads as an address or a reference."""
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")[:NAME_CHARACTERS].strip("-")


def launch_steps(
    spec: TeamSpec, names: dict[str, str], starting: Collection[str], running: Collection[str] = ()
) -> list[Step[Any]]:
    """Start the seats in `starting`: the agents side by side, and the master once they run or have failed."""
    steps: list[Step[Any]] = [
        Step(
            seat,
            StartAgent(
                spec.folder,
                [_agent_brief(spec, names, at)],
                names[seat],
                member.model.strip() or None,
                member.effort,
                spec.mode,
                "worktree" if spec.worktrees else "shared",
            ),
        )
        for at, member in enumerate(spec.members)
        if (seat := seat_of(at)) in starting
    ]
    if MASTER in starting:
        brief = _master_brief(spec, names, starting, running)
        model = spec.model.strip() or None
        master = StartAgent(spec.folder, brief, names[MASTER], model, spec.effort, spec.mode, "shared")
        steps.append(Step(MASTER, master, after=[step.id for step in steps]))
    return steps


def late_start_note(name: str) -> str:
    """Tells a master that an agent whose part it was given runs after all."""
    return (
        f"The user has started {quoted(name)} again from talkboard, and it now waits for its assignment. "
        "Send it what is left of its part, if anything is. Do not reply to this note."
    )


def _agent_brief(spec: TeamSpec, names: dict[str, str], position: int) -> str:
    member, master = spec.members[position], quoted(names[MASTER])
    place = (
        "You have a git worktree of your own. Commit your work there, and name your branch when you report."
        if spec.worktrees
        else "The whole team edits this one folder, so change only the files that your part needs."
    )
    paragraphs = [
        f"You are {quoted(names[seat_of(position)])}, one agent of a team. Your role: {member.role.strip()}",
        f"The team's goal:\n{spec.goal.strip()}",
        member.prompt.strip() and f"Your part:\n{member.prompt.strip()}",
        place,
        f"Do not begin yet. The team's master is the chat {master}, which is about to start and will send "
        "you your assignment as a message. I want you to act on its messages. When you have finished, or "
        f"cannot go on, send {master} one message with SendMessage that gives your result. Send no "
        'acknowledgements. For now, answer only "Ready." and end your turn.',
    ]
    return "\n\n".join(filter(None, paragraphs))


def _master_brief(
    spec: TeamSpec, names: dict[str, str], starting: Collection[str], running: Collection[str]
) -> list[Late]:
    waits, missing = "It is running and waits for you.", "It did not start, so do its part yourself."
    pieces: list[Late] = [
        f"You are {quoted(names[MASTER])}, the master of a team of agents. The team's goal:\n"
        f"{spec.goal.strip()}\n\nThe agents are separate chats, and each knows the goal and its own part:"
    ]
    for at, member in enumerate(spec.members):
        seat = seat_of(at)
        earlier = ", ".join(quoted(names[seat_of(other)]) for other in member.after)
        lines = [
            f"\n\n## {quoted(names[seat])}: {member.role.strip()}",
            member.prompt.strip(),
            earlier and f"Its work comes after that of {earlier}: pass on their results with its assignment.",
        ]
        pieces.append("\n".join(filter(None, lines)) + "\n")
        pieces.append(
            Depending(seat, waits, missing) if seat in starting else waits if seat in running else missing
        )
    place = (
        "Each agent works in a git worktree of its own and will name its branch. Bring their work together."
        if spec.worktrees
        else "You all edit one folder, so never have two agents change the same file at once."
    )
    closing = [
        "## How to lead\nNo agent begins until you send it its assignment with SendMessage, addressed by "
        "the name above. Send all that can begin now, then end your turn: each agent's result arrives as a "
        "message, so do not poll or sleep. Check each result, send follow-up work only where it is needed, "
        "and send no acknowledgements. When the goal is met, tell me what was done and what was not.",
        place,
        spec.briefing.strip(),
    ]
    return [*pieces, "\n\n" + "\n\n".join(filter(None, closing))]
