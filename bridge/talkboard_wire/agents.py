"""Starting, steering and opening agents.

A *job* is the eight hex digits that name a background agent. A *session* is a chat's full id.
"""

import re
from typing import Literal

from talkboard_wire.base import Call, Data, Verb

PROMPT_CHARACTERS = 500_000
TEXT_LEAD = "Prompt: "  # it has to be visible: the CLI removes invisible characters and white space first

_UNSEEN = r"(?:[^!-~\w]|[\u115f\u1160\u3164\uffa0])*+"
_COMMAND = re.compile(rf"{_UNSEEN}(?:/(?![^\s/]+/)|(?:exit|quit|:w?q!?){_UNSEEN}$)")

Effort = Literal["low", "medium", "high", "xhigh", "max"]
Mode = Literal["manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"]
Editor = Literal["vscode", "insiders", "vscodium", "cursor", "windsurf"]
# Where an agent edits a git repository. `default` leaves that to the user's own settings.
Isolation = Literal["default", "shared", "worktree"]


def as_text(prompt: str) -> str:
    """A prompt that the CLI will not run as a command: `/model x` would change the user's default."""
    return TEXT_LEAD + prompt if _COMMAND.match(prompt) else prompt


class ResultOf(Data, frozen=True, tag=True):
    """Stands for one text in the result of an earlier step of the same plan."""

    step: str
    key: str


class Depending(Data, frozen=True, tag=True):
    """Stands for `done` if an earlier step of the same plan succeeded, and for `otherwise` if not."""

    step: str
    done: str
    otherwise: str


Late = str | ResultOf | Depending  # a text that may be known only once the plan runs


class StartAgent(Verb, frozen=True):
    """Start a background agent with the board's mod, and wait until it runs. Result: `job`, `session`.

    The pieces of `prompt` are joined, and never run as a command. An option that is None is left to
    the user's own settings.
    """

    folder: str
    prompt: list[Late]
    name: str | None = None
    model: str | None = None
    effort: Effort | None = None
    mode: Mode | None = None
    isolation: Isolation = "default"
    ultracode: bool = False


class ResumeAgent(Verb, frozen=True):
    """Wake an ended chat or agent in the background, give it `text`, and wait until it runs.

    `text` may be a command such as `/compact`. It never leaves a copy running: it fails if the chat is live.
    `session` may be a job's first id or its present one. `folder` is used only if the chat has no job.
    Result: `job`, `session`.
    """

    session: str
    folder: str
    text: str = ""


class StopAgent(Verb, frozen=True):
    """End a background agent's process and wait until it is gone.

    With `only_if_quiet`, it fails unless the agent is idle, unattached and has nothing in flight.
    """

    job: str
    only_if_quiet: bool = False


class RestartAgent(Verb, frozen=True):
    """Give a background agent, running or not, a new process, and wait until that runs."""

    job: str


class DeleteAgent(Verb, frozen=True):
    """Remove a background agent and its worktree. It fails if that would lose work. Result: `said`."""

    job: str


class ReadScreen(Call[bytes], frozen=True):
    """What a running background agent has drawn, as raw terminal output."""

    job: str


class WriteHandoff(Verb, frozen=True):
    """Have a copy of a chat, which can change nothing, write a handoff. Result: `text`."""

    session: str
    folder: str
    focus: str = ""


class EndChat(Verb, frozen=True):
    """Signal a chat's process, if `pid` still is that of `session`, and wait up to 10 s until it is gone."""

    session: str
    pid: int
    signal: Literal["interrupt", "terminate"]


class OpenTerminal(Verb, frozen=True):
    """Open a terminal in `folder`, attached to the job `attach` or resuming the ended chat `resume`.

    Result, also if no terminal opens: `command`, which does the same by hand.
    """

    folder: str
    attach: Late | None = None
    resume: str | None = None


class OpenEditor(Verb, frozen=True):
    """Open `folder` in an editor and then, if one is given, a chat: `resume`, or a new one with `prompt`.

    Result, also if it does not open: `command`, which does the same by hand.
    """

    editor: Editor
    folder: str
    resume: str | None = None
    prompt: str | None = None


class AwaitChat(Verb, frozen=True):
    """Wait until a chat that was opened by the step `opened_by` has registered. Result: `session`.

    That is `session` if it is given, and otherwise the first new chat in `folder`, in an editor or not.
    """

    opened_by: str
    folder: str
    session: str | None = None
    in_editor: bool = True
    seconds: int = 60


class Launchers(Data, frozen=True):
    """The editors whose commands are on this machine, and the name of its terminal, if it has one."""

    editors: list[Editor]
    terminal: str | None


class FindLaunchers(Call[Launchers], frozen=True):
    """Look for editors and a terminal."""
