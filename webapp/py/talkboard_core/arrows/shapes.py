"""What the view draws of arrows and their conversations."""

from typing import Literal

from talkboard_core.kernel import View

NoteState = Literal["sending", "queued", "held", "delivered", "failed"]
ArrowState = Literal["sending", "queued", "held", "delivered", "failed", "ended", "connected"]
# `unknown`: it was sent, but the receiver's transcript is gone or not yet searched.
MessageState = Literal["read", "unread", "held", "refused", "failed", "unknown"]


class Alert(View, frozen=True):
    """Something that one of the two chats should be told. `action` labels the button that tells it."""

    id: str
    text: str
    action: str | None


class ArrowView(View, frozen=True):
    """`source` and `target` are card ids. `problem` says why a note failed or is held."""

    id: str
    source: str
    target: str
    reason: str
    state: ArrowState
    problem: str | None
    silent: bool  # nobody has been told to start; `start_arrow` does that
    alerts: list[Alert]
    count: int  # messages between the two, both ways


class Message(View, frozen=True, tag="message"):
    """What one chat sent the other. `text` is None until it has been read from disk."""

    id: str
    at: int
    sender: str  # a card id
    text: str | None
    state: MessageState
    problem: str | None
    before_arrow: bool


class NoteView(View, frozen=True, tag="note"):
    """What talkboard sent to the card `to`. `route` is set if a real model carried it."""

    id: str
    at: int
    to: str
    text: str
    state: NoteState
    problem: str | None
    route: str | None
    reworded: str | None  # what that model sent, if it differs
    can_resend: bool


class Conversation(View, frozen=True):
    """A stretch of entries, oldest first. `earlier` more messages come before it, and `later` after."""

    entries: list[Message | NoteView]
    earlier: int
    later: int
    complete: bool  # false while older history is still being searched


class NoteDrafts(View, frozen=True):
    """The notes as they would be sent, below a `header` line that cannot be edited."""

    header: str
    source: str
    target: str
    opener: str | None  # the title of the chat that is told to speak first
    source_problem: str | None  # why that chat cannot be told
    target_problem: str | None
    problem: str | None  # why this arrow cannot be drawn at all
