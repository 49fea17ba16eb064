"""What the view draws of teams, and how it describes one."""

from typing import Literal

from talkboard_core.kernel import View
from talkboard_wire.agents import Effort, Mode

MOST_MEMBERS = 16

Start = Literal["waiting", "starting", "started", "failed"]
Assignment = Literal["waiting", "working", "reported"]


class MemberSpec(View, frozen=True):
    """`role` also gives the agent its name. `after` are the positions of those whose work it builds on."""

    role: str
    prompt: str
    model: str = ""
    effort: Effort | None = None
    after: list[int] = []


class TeamSpec(View, frozen=True):
    """`model` and `effort` are the master's, and `briefing` is further text for it alone."""

    name: str
    goal: str
    folder: str
    members: list[MemberSpec]
    model: str = ""
    effort: Effort | None = None
    mode: Mode | None = None
    worktrees: bool = False
    briefing: str = ""


class SeatView(View, frozen=True):
    """The master or one agent. `result` is the start of what it last sent the master."""

    id: str
    name: str
    role: str
    master: bool
    start: Start
    problem: str | None
    card: str | None
    assignment: Assignment | None
    result: str | None


class TeamView(View, frozen=True):
    """The master's seat comes first. `launch` is set while the launch has something to show."""

    id: str
    name: str
    worktrees: bool
    seats: list[SeatView]
    launch: Literal["running", "failed"] | None
