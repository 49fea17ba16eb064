"""What the view draws of a chat's conversation."""

from typing import Literal

from talkboard_core.kernel import View

EntryKind = Literal[
    "prompt",
    "command",  # `/name …` or `!…`
    "output",  # of such a command
    "reply",
    "peer",  # a message from another chat
    "tool",
    "question",
    "plan",
    "error",
    "mark",  # a compaction, an interruption or the like; `text` is what it opens to
]
# `open` has no result and is not known to run. `asking` waits for the user, and nothing else shows it.
CallState = Literal["open", "running", "waiting", "asking", "done", "failed", "declined"]


class LineAt(View, frozen=True):
    """Where a record is."""

    path: str
    start: int
    end: int


class Choice(View, frozen=True):
    label: str
    description: str = ""


class Asked(View, frozen=True):
    """One question of an `AskUserQuestion` call."""

    question: str
    options: list[Choice] = []


class ChatEntry(View, frozen=True):
    """One thing in a conversation. `label` is a sender, a tool's name or a mark's words."""

    id: str
    kind: EntryKind
    at: int
    text: str = ""
    label: str = ""
    line: LineAt | None = None
    clipped: bool = False  # `whole_text` has the rest
    images: int = 0
    queued: Literal["waiting", "read"] | None = None  # typed while the chat was busy
    final: bool = False  # a reply that ends its turn
    call: str | None = None
    state: CallState | None = None
    result: LineAt | None = None
    questions: list[Asked] = []
    answers: dict[str, str] = {}


class ChatLog(View, frozen=True):
    """A stretch of a conversation, oldest first. `anchor` is the entry that was asked for, or the nearest."""

    entries: list[ChatEntry]
    earlier: bool = False
    later: bool = False
    loading: bool = False
    anchor: str | None = None
    problem: str | None = None


class ToolPart(View, frozen=True):
    """An input, an output or a diff. `language` is a hint for highlighting."""

    name: str
    text: str
    language: str | None = None
    left_out: int = 0  # characters


class ToolDetail(View, frozen=True):
    parts: list[ToolPart]
    images: list[str]  # data URLs
