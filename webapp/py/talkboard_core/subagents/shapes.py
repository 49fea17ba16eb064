"""What the view draws of subagents and workflows."""

from typing import Literal

from talkboard_core.kernel import View

# `ended` is one whose files do not say how.
RunState = Literal["running", "done", "failed", "stopped", "ended"]
Ask = Literal["tell", "stop", "resume"]


class Subagent(View, frozen=True):
    """A subagent or, if `workflow` is its own id, a workflow. A workflow's agents follow it."""

    id: str
    title: str
    type: str | None = None
    state: RunState = "ended"
    model: str | None = None
    started: int | None = None
    took: int | None = None  # milliseconds
    tokens: int | None = None
    task: str = ""
    phase: str | None = None
    workflow: str | None = None
    ask: Ask | None = None  # what its chat can be asked to do with it


class Subagents(View, frozen=True):
    all: list[Subagent]
    complete: bool


class Steps(View, frozen=True):
    """What a subagent's own transcript adds. `latest` is oldest first."""

    latest: list[str]
    model: str | None
    tokens: int | None
