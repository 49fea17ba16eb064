"""What the view draws of boards and cards."""

from talkboard_core.arrows.shapes import ArrowView
from talkboard_core.chats.shapes import ChatView
from talkboard_core.kernel import View

CARD_WIDTH, CARD_HEIGHT = 280, 132  # the view draws every card at this size


class CardView(View, frozen=True):
    """A chat's place on a board. `id` stays when the chat's session id changes."""

    id: str
    x: int
    y: int
    title: str  # the name given on the board, else the chat's own title
    renamed: bool
    chat: ChatView


class BoardView(View, frozen=True):
    """`problem` says why the board cannot be read or saved. `undo` and `redo` name the edit, if any."""

    id: str
    name: str
    folder: str
    problem: str | None
    cards: dict[str, CardView]
    arrows: dict[str, ArrowView]
    undo: str | None
    redo: str | None


class BoardRow(View, frozen=True):
    id: str
    name: str
    folder: str
    label: str  # the folder, with ~ for the home folder
    cards: int
    problem: str | None


class FolderChats(View, frozen=True):
    """The chats of one folder."""

    folder: str
    label: str
    chats: list[ChatView]


class Overview(View, frozen=True):
    """`troubles` are whole sentences about the machine, such as a missing `claude`."""

    boards: list[BoardRow]
    troubles: list[str]
    version: str


class Listing(View, frozen=True):
    """One step of browsing for a folder."""

    folder: str
    label: str
    parent: str | None
    children: list[str]  # whole paths


class LogLine(View, frozen=True):
    id: str
    at: int
    text: str


class Place(View, frozen=True):
    x: float
    y: float
