"""Documents: bytes that the bridge stores for the core and does not read.

A name is one or two segments of `[a-z0-9_-]`, such as `boards/4f2a`. It is stored as `documents/<name>.json`.
"""

from talkboard_wire.base import Call, Data, Event

SHELF = "shelf/"  # documents below this are never pushed, only loaded when asked for
DOCUMENT_BYTES = 16 * 1024 * 1024


class Document(Event, frozen=True):
    """A stored document. `data` and `etag` are None if there is none; `problem`, if it cannot be read."""

    name: str
    data: bytes | None
    etag: str | None
    problem: str | None = None


class Load(Call[Document], frozen=True):
    """Read one document."""

    name: str


class Saved(Data, frozen=True):
    """Whether a save won, and the document as it is now."""

    won: bool
    now: Document


class Save(Call[Saved], frozen=True):
    """Replace a document if it still has `etag` (None: if it does not exist). No `data` deletes it."""

    name: str
    data: bytes | None
    etag: str | None


class ForeignBoards(Call[list[Document]], frozen=True):
    """The board files of let-them-talk, read from its data folder and named by their files' stems."""
