"""Claude Code's files, as raw bytes, and the machine's folders."""

from talkboard_wire.base import Call, Data, Event

INLINE_BYTES = 256 * 1024
GLIMPSE_BYTES = 32 * 1024
READ_BYTES = 32 * 1024 * 1024  # the most that one `Read` may ask for
LINE_BYTES = 24 * 1024 * 1024  # a longer line is skipped


class Root(Data, frozen=True):
    """A folder whose files are served: `c0`, `c1`, … for config folders, `win`, and `lets`."""

    id: str
    folder: str
    exists: bool


class Registered(Event, frozen=True):
    """A registry file (`sessions/<pid>.json`) or its process changed. `data` is None once it is gone.

    Only whole JSON is sent. `alive` is false for a dead pid, a reused one and a zombie.
    The bridge's own `claude -p` runs, the relay among them, are never sent.
    """

    path: str
    data: bytes | None
    alive: bool
    at: int


class Journal(Event, frozen=True):
    """Earlier registry changes, oldest first, without those of the status and its times alone."""

    entries: list[Registered]


class SmallFile(Event, frozen=True):
    """The whole of a job's `jobs/<id>/state.json`, less its secret fields, or of `lets/status/<pid>.json`."""

    path: str
    data: bytes | None


class Grew(Event, frozen=True):
    """A followed session's transcript was found, grew, shrank or moved. `path` is None if there is none.

    `identity` changes when the file is replaced, and stays when it is moved. `tail` is the file's last
    bytes: all that is new since this stream's previous event, or none if that is over `INLINE_BYTES`.
    The first event for a file has all of it, or its last `GLIMPSE_BYTES` if it is larger than that.
    A file that was replaced while nobody followed it may have its old identity.
    """

    session: str
    path: str | None
    identity: str = ""
    size: int = 0
    modified: int = 0
    tail: bytes = b""


class FileStat(Data, frozen=True):
    """A file's size, which is None once it is gone."""

    path: str
    size: int | None
    modified: int


class SideFiles(Event, frozen=True):
    """Files below a followed session's own folder (subagents, workflows): all at first, then changes."""

    session: str
    files: list[FileStat]


class Follow(Call[None], frozen=True):
    """Start and stop getting `Grew` and `SideFiles` for these session ids on this stream."""

    stream: str
    start: list[str]
    stop: list[str] = []


class Read(Call[list[bytes]], frozen=True):
    """Byte ranges, as (path, start, end). One past the end of its file comes back short."""

    ranges: list[tuple[str, int, int]]


class Found(Data, frozen=True):
    """Lines as (offset, bytes without the newline). Lines that start before `end` have been looked at."""

    lines: list[tuple[int, bytes]]
    end: int


class Grep(Call[Found], frozen=True):
    """The finished lines that *start* in [start, end) and contain one of `needles`, in file order.

    `start` may be inside a line. A line whose first 256 bytes contain one of `unless` is left out.
    The answer stops early, after a whole line, once it holds `limit` bytes, and before an unfinished line.
    """

    path: str
    start: int
    end: int
    needles: list[bytes]
    unless: list[bytes] = []
    limit: int = 2 * 1024 * 1024


class ListTranscripts(Call[list[FileStat]], frozen=True):
    """The `*.jsonl` files in the project folders whose names start with `prefix`, newest first."""

    prefix: str
    limit: int = 500


class Folder(Data, frozen=True):
    """What a typed folder comes to, after `~` and links. `problem` says why it cannot be used.

    `checkout` is the top of the git work tree that it is in, and `main_checkout` that of the
    repository's main work tree: they differ in a linked worktree.
    """

    folder: str
    problem: str | None = None
    checkout: str | None = None
    main_checkout: str | None = None
    children: list[str] = []


class Look(Call[list[Folder]], frozen=True):
    """Resolve folders and, if `children`, list the names of the folders in them."""

    folders: list[str]
    children: bool = False
