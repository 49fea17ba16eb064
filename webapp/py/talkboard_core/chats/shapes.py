"""What the view draws of a chat."""

from typing import Literal

from talkboard_core.kernel import View

Kind = Literal["terminal", "editor", "agent"]
# `asleep` is a background agent with no process, which a message wakes. `unknown`: the bridge is away.
State = Literal["working", "waiting", "idle", "asleep", "ended", "unknown"]
Wait = Literal["permission", "question", "plan", "held", "dialog", "error"]


class ChatView(View, frozen=True):
    """Who a chat is and what it is doing."""

    session: str
    title: str
    name: str | None  # shown after an @
    model: str | None  # as people say it, such as "Sonnet 4.5"
    kind: Kind
    state: State
    wait: Wait | None  # set while the state is `waiting`
    detail: str | None  # its current step, what it waits on, or the start of its last reply
    since: int | None  # when the state began
    folder: str
    folder_label: str
    branch: str | None
    worktree: str | None
    address: str | None
    on_windows: bool
    unreachable: str | None  # why no message can be sent to it
