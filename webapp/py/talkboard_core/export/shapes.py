"""What an export holds. `webapp/js/viewer/format.ts` checks the same shape."""

from typing import Literal

from talkboard_core.arrows.shapes import Message, NoteView
from talkboard_core.boards.shapes import BoardView
from talkboard_core.kernel import View
from talkboard_core.timeline.topics import Moment


class SavedLine(View, frozen=True):
    """Something that the user or a chat said, or a step that the chat took."""

    id: str
    at: int
    role: Literal["user", "chat", "step"]
    who: str
    text: str


class SavedThread(View, frozen=True):
    """The whole conversation of two cards. `said` is what the user sent to both."""

    source: str
    target: str
    entries: list[Message | NoteView]
    said: list[SavedLine]


class SavedChat(View, frozen=True):
    """A card's own newest messages. `cut` says that there were earlier ones."""

    card: str
    lines: list[SavedLine]
    cut: bool


class Snapshot(View, frozen=True):
    """A board as it was at the time `at`."""

    at: int
    board: BoardView
    threads: list[SavedThread]
    chats: list[SavedChat]
    timeline: list[Moment]
    format: Literal["talkboard-snapshot"] = "talkboard-snapshot"
    version: Literal[1] = 1


class Tally(View, frozen=True):
    """What is in an export, and in how many places each kind of thing was masked."""

    cards: int
    arrows: int
    messages: int
    notes: int
    own_messages: int
    secrets: int
    passwords: int
    homes: int
    sockets: int


class Exported(View, frozen=True):
    """A file's name, and its text: a snapshot's JSON, which is safe inside HTML, or Markdown."""

    name: str
    text: str
    tally: Tally
