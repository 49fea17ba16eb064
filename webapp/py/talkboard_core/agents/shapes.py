"""What the view draws of the work done on agents, and what it asks for."""

from typing import Literal

from talkboard_core.kernel import View
from talkboard_wire.agents import Editor, Effort, Mode

Ultracode = Literal["on", "off", "unknown"]
Control = Literal[
    "interrupt",
    "end",
    "wake",
    "restart",
    "rename",
    "delete",
    "screen",
    "terminal",
    "editor",
    "compact",
    "hand_off",
    "ultracode",
]


class NewAgent(View, frozen=True):
    """An empty name or model, and an effort or mode of None, leave the choice to the user's settings."""

    prompt: str
    folder: str
    name: str
    model: str
    effort: Effort | None
    mode: Mode | None
    ultracode: bool
    place: Literal["background", "terminal", "editor"]


class Launched(View, frozen=True):
    """How a start ended. `activity` shows the same above the board until it is dismissed."""

    activity: str
    card: str | None
    problem: str | None
    command: str | None


class Activity(View, frozen=True):
    """One action, from its start until it is dismissed. `review`: a handoff waits for the user.

    `command` is a shell command to copy. `handoff` is set once there is a handoff to read.
    """

    id: str
    progress: Literal["running", "review", "done", "failed", "cut"]
    text: str
    command: str | None = None
    handoff: str | None = None


class Activities(View, frozen=True):
    """What shows on each card, and what shows above the board for want of one."""

    cards: dict[str, Activity]
    board: list[Activity]


class Controls(View, frozen=True):
    """`offered` has the controls that apply to a chat, each with why it is disabled, or None."""

    offered: dict[Control, str | None]
    ultracode: Ultracode
    restarts: bool  # compact, rename and ultracode go by stopping and waking it
    resume_command: str
    worktree: str | None  # which deleting the agent removes
    mode: Mode | None
    arrows: int


class EditorChoice(View, frozen=True):
    id: Editor
    label: str
    installed: bool


class HandoffRow(View, frozen=True):
    """A handoff that a chat wrote or, if `received`, was started from."""

    id: str
    at: int
    received: bool
    other: str  # the title of the chat that wrote it
    started: bool
    mode: Mode
