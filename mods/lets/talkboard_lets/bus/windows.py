"""Windows, and the commands that wait for each."""

import re
import secrets
from collections import Counter, deque
from dataclasses import dataclass, field
from typing import Any

from ..data import MIB, Json, Refusal, encode
from ..manifest import Unique

WINDOW_ID = re.compile(r"[A-Za-z0-9_-]{1,32}")
MAX_WINDOWS = 64
MAX_QUEUED = 1000
MAX_QUEUED_BYTES = 8 * MIB
MAX_ALL_QUEUED_BYTES = 32 * MIB
GRACE_MS = 30_000
NEVER_OPENED_MS = 30 * 60_000


@dataclass(frozen=True, slots=True)
class Parcel:
    """An encoded command, and the last moment at which it may be delivered."""

    raw: bytes
    expires: float


class Outbox:
    """A bounded queue of commands. Each one that it drops is counted in `dropped`, by cause."""

    def __init__(self, dropped: Counter[str]) -> None:
        self.dropped = dropped
        self.parcels: deque[Parcel] = deque()
        self.size = 0

    def put(self, parcel: Parcel) -> None:
        """Queue a command, at the cost of the oldest if there is no room."""
        self.parcels.append(parcel)
        self.size += len(parcel.raw)
        while len(self.parcels) > MAX_QUEUED or self.size > MAX_QUEUED_BYTES:
            self.drop_oldest("overflow")

    def drop_oldest(self, cause: str) -> None:
        """Give up on the command that has waited longest."""
        self.size -= len(self.parcels.popleft().raw)
        self.dropped[cause] += 1

    def take(self, now: int) -> list[Parcel]:
        """Empty the queue, and return what is still within its ttl."""
        fresh = [parcel for parcel in self.parcels if now <= parcel.expires]
        if len(fresh) < len(self.parcels):
            self.dropped["expired"] += len(self.parcels) - len(fresh)
        self.parcels.clear()
        self.size = 0
        return fresh


def parcel_of(command: Json) -> Parcel:
    """A command's envelope, ready to queue."""
    return Parcel(encode(command), command["ts"] + (command.get("ttl") or float("inf")))


@dataclass(eq=False)
class Window:
    """One page of a unique. A page shown in two tabs has two streams, and both get every command."""

    id: str
    unique: Unique
    opened: int
    last_seen: int
    backlog: Outbox
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    streams: list[Outbox] = field(default_factory=list)
    shown: bool = False
    ready: bool = False
    viewport: Any = None
    session: str | None = None
    counters: dict[str, float] = field(default_factory=dict)

    @property
    def sender(self) -> str:
        """The `from` of its events."""
        return f"unique:{self.unique.name}#{self.id}"

    @property
    def expires(self) -> int:
        """When it is forgotten, unless it has a stream by then."""
        return self.last_seen + (GRACE_MS if self.shown else NEVER_OPENED_MS)

    def brief(self) -> Json:
        """Its line in a list of windows."""
        return {"id": self.id, "unique": self.unique.name, "connected": bool(self.streams)}


class Windows:
    """The open windows. A forgotten one keeps its token for a while, so that a tab that slept can return."""

    def __init__(self) -> None:
        self.open: dict[str, Window] = {}
        self.forgotten: dict[str, Window] = {}
        self.dropped: Counter[str] = Counter()

    def create(self, unique: Unique, window_id: str | None, now: int) -> Window:
        """A new window, or the one that already has this id."""
        window_id = window_id or secrets.token_hex(6)
        if not WINDOW_ID.fullmatch(window_id):
            raise Refusal("a windowId is 1 to 32 letters, digits, dashes or underscores")
        window = self.open.get(window_id) or self.forgotten.get(window_id)
        if window and window.unique.folder != unique.folder:
            raise Refusal(f"the window {window_id} belongs to {window.unique.name} in {window.unique.folder}")
        window = window or Window(window_id, unique, now, now, Outbox(self.dropped))
        window.unique = unique
        self.touch(window, now)
        return window

    def touch(self, window: Window, now: int) -> None:
        """Note a sign of life, which brings back a forgotten window."""
        if window.id not in self.open:
            if len(self.open) >= MAX_WINDOWS:
                unseen = next((other for other in self.open.values() if not other.shown), None)
                if unseen is None:
                    raise Refusal(f"{MAX_WINDOWS} windows are open: close one first", 429)
                self._forget(unseen)
            self.forgotten.pop(window.id, None)
            self.open[window.id] = window
        window.last_seen = now

    def by_token(self, token: str) -> Window | None:
        """The window that this token was made for."""
        known = (*self.open.values(), *self.forgotten.values())
        return next((window for window in known if same_secret(window.token, token)), None)

    def targets(self, to: str | None) -> list[Window]:
        """The windows that a window id, `unique:<name>` or no address at all means."""
        return [
            window
            for window in self.open.values()
            if not to or to in (window.id, f"unique:{window.unique.name}", window.sender, window.sender[7:])
        ]

    def post(self, command: Json, to: str | None) -> Json:
        """Hand a command to each addressed window's streams, or keep it for when it has one."""
        parcel, windows = parcel_of(command), self.targets(to)
        if len(parcel.raw) > MAX_QUEUED_BYTES:
            raise Refusal(f"a command holds at most {MAX_QUEUED_BYTES // MIB} MiB", 413)
        for window in windows:
            for outbox in window.streams or [window.backlog]:
                outbox.put(parcel)
        outboxes = [outbox for window in self.open.values() for outbox in (window.backlog, *window.streams)]
        while sum(outbox.size for outbox in outboxes) > MAX_ALL_QUEUED_BYTES:
            max(outboxes, key=lambda outbox: outbox.size).drop_oldest("overflow")
        return {
            "id": command["id"],
            "delivered": [window.id for window in windows if window.streams],
            "queued": [window.id for window in windows if not window.streams],
        }

    def connect(self, window: Window, now: int) -> Outbox:
        """Open a stream, which starts with the window's backlog."""
        self.touch(window, now)
        stream, window.backlog = window.backlog, Outbox(self.dropped)
        window.streams.append(stream)
        window.shown = True
        return stream

    def disconnect(self, window: Window, stream: Outbox, now: int) -> None:
        """Close a stream. What the last one had not written yet waits for the next."""
        window.streams.remove(stream)
        window.last_seen = now
        if not window.streams:
            window.backlog, window.ready = stream, False

    def next_expiry(self) -> int | None:
        """When `sweep` next has work."""
        return min((window.expires for window in self.open.values() if not window.streams), default=None)

    def sweep(self, now: int) -> list[Window]:
        """Forget windows that have been away too long, and return those that had been shown."""
        gone = [window for window in self.open.values() if not window.streams and window.expires <= now]
        shown = [window for window in gone if window.shown]
        for window in gone:
            self._forget(window)
        return shown

    def _forget(self, window: Window) -> None:
        while window.backlog.parcels:
            window.backlog.drop_oldest("windowClosed")
        window.shown = False
        self.forgotten[window.id] = self.open.pop(window.id)
        if len(self.forgotten) > 4 * MAX_WINDOWS:
            del self.forgotten[next(iter(self.forgotten))]


def same_secret(known: str, offered: str) -> bool:
    """Compare secrets in constant time."""
    return offered.isascii() and secrets.compare_digest(known, offered)
