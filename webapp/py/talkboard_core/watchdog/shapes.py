"""What the view draws of trouble between two chats."""

from typing import Literal

from talkboard_core.kernel import View


class Flag(View, frozen=True):
    """`text` is whole sentences. `action` labels the button that sends notes to set it right.

    A collision has `files`, and the `reason` to connect its chats with unless an arrow joins them.
    """

    id: str
    kind: Literal["runaway", "unread", "deadlock", "collision"]
    source: str
    target: str
    text: str
    at: int
    action: str | None = None
    reason: str | None = None
    files: list[str] = []


class EditedFile(View, frozen=True):
    path: str
    label: str  # from the chat's folder, where it is in that
    at: int


class EditedFiles(View, frozen=True):
    """Newest first. `complete` is false while history is still being read."""

    files: list[EditedFile]
    complete: bool
