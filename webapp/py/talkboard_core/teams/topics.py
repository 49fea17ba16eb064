"""How far a team's launch is, and where each agent is with its assignment."""

from typing import Literal

from talkboard_core.arrows.traffic import flow
from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chat
from talkboard_core.kernel import Core, memo, topic
from talkboard_core.plans import Plans
from talkboard_core.teams.briefs import MASTER, seats_of
from talkboard_core.teams.document import Team, stored
from talkboard_core.teams.shapes import Assignment, SeatView, Start, TeamView
from talkboard_core.transcripts import words
from talkboard_core.transcripts.lines import Bodies

SUBMITTED_WITHIN = 10_000
STOPPED = "talkboard stopped during the launch."
STARTS: dict[str, Start] = {"waiting": "waiting", "running": "starting", "done": "started"}


def start_of(core: Core, team: Team, seat: str) -> tuple[Start, str | None]:
    """How far a seat's start is, and why it failed."""
    if team.seats[seat].card:
        return "started", None
    if step := core[Plans].step(team.seats[seat].plan, seat):
        start = STARTS.get(step.progress, "failed")
        return start, (step.problem or STOPPED) if start == "failed" else None
    return ("failed", "It was not started.") if core.passed(team.at + SUBMITTED_WITHIN) else ("waiting", None)


@memo
def assignment_of(master: Chat, member: Chat) -> tuple[Assignment, str | None]:
    """Going by the last message between the two, with the start of the agent's last report."""
    orders = [passed for passed in flow(master, member) if passed.state not in ("failed", "refused")]
    reports = [passed for passed in flow(member, master) if passed.state not in ("failed", "refused")]
    text = master.core[Bodies].get(reports[-1].body) if reports else None
    result = words.preview(text) if text else None
    if not orders:
        return "waiting", result
    return "reported" if reports and reports[-1].at >= orders[-1].at else "working", result


@memo
def team_view(core: Core, id: str) -> TeamView | None:
    if not (team := stored(core).teams.get(id)):
        return None
    boards, seats = core[Boards], []
    shown, master = set(boards.card_ids(team.board)), team.seats[MASTER].card
    for seat, role in seats_of(team.spec).items():
        card = card if (card := team.seats[seat].card) in shown else None
        standing: tuple[Assignment | None, str | None] = (None, None)
        if card and seat != MASTER:
            member = boards.chat(team.board, card)
            standing = assignment_of(boards.chat(team.board, master), member) if master else ("waiting", None)
        start, problem = start_of(core, team, seat)
        seats.append(
            SeatView(seat, team.seats[seat].name, role, seat == MASTER, start, problem, card, *standing)
        )
    starts = {seat.start for seat in seats}
    launch: Literal["running", "failed"] | None = None
    if starts & {"waiting", "starting"}:
        launch = "running"
    elif "failed" in starts and not team.dismissed:
        launch = "failed"
    return TeamView(id, team.name, team.spec.worktrees, seats, launch)


@topic
def teams(core: Core, board: str) -> list[TeamView]:
    ids = (id for id, team in stored(core).teams.items() if team.board == board)
    return [view for id in ids if (view := team_view(core, id))]


@memo
def team_sessions(core: Core, board: str) -> dict[str, list[str]]:
    """The present sessions of each team's master and agents, by the team's id in `teams`."""
    return {
        id: [core[Boards].chat(board, seat.card).session for seat in team.seats.values() if seat.card]
        for id, team in stored(core).teams.items()
        if team.board == board
    }
