"""The ring of events, and the named cursors that read it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..data import KIB, MIB, Json, Refusal, decode, encode
from .envelope import MAX_LABEL, matches

CLAUDE = "claude"
HOOK = "hook"
MAX_CURSORS = 64
READ_BYTES = 64 * KIB
COALESCE_MS = 400
COALESCED = ("graph.changed", "entity.profile", "session.focus", "session.blur")


@dataclass(slots=True)
class Entry:
    """An event, kept encoded so that the limit on bytes is a limit on memory."""

    seq: int
    kind: str
    sender: str
    at: int
    raw: bytes
    read: bool = False


@dataclass
class Cursor:
    """What one reader has yet to see, oldest first, and how much fell off before it looked."""

    unread: dict[int, Entry] = field(default_factory=dict)
    lost: int = 0


@dataclass(frozen=True)
class Batch:
    """The outcome of one read."""

    events: list[Json]
    seqs: list[int]
    cursor: int
    pending: int
    lost: int


class Ring:
    """Each event reaches each cursor once, or is counted in that cursor's `lost`."""

    def __init__(self, max_events: int = 2000, max_bytes: int = 16 * MIB) -> None:
        self.max_events = max_events
        self.max_bytes = max_bytes
        self.entries: dict[int, Entry] = {}
        self.cursors = {CLAUDE: Cursor(), HOOK: Cursor()}
        self.seq = 0
        self.size = 0
        self.overflowed = 0
        self.coalesced = 0

    def add(self, event: Json, now: int) -> None:
        """Append an event, in place of a very recent one that it makes obsolete."""
        self.seq += 1
        entry = Entry(self.seq, event["type"], event["from"], now, encode(event))
        if entry.kind in COALESCED:
            self._coalesce(entry)
        self.entries[entry.seq] = entry
        self.size += len(entry.raw)
        for cursor in self.cursors.values():
            cursor.unread[entry.seq] = entry
        while len(self.entries) > self.max_events or self.size > self.max_bytes:
            self.overflowed += 1
            for cursor in self._remove(next(iter(self.entries))):
                cursor.lost += 1

    def _coalesce(self, new: Entry) -> None:
        for old in reversed(self.entries.values()):
            if new.at - old.at >= COALESCE_MS:
                return
            if (old.kind, old.sender) == (new.kind, new.sender):
                if not old.read:
                    self._remove(old.seq)
                    self.coalesced += 1
                return

    def _remove(self, seq: int) -> list[Cursor]:
        """Drop an entry, and return the cursors that had not read it."""
        self.size -= len(self.entries.pop(seq).raw)
        return [cursor for cursor in self.cursors.values() if cursor.unread.pop(seq, None)]

    def cursor(self, name: str) -> Cursor:
        """The cursor called `name`. A new one starts at the oldest event."""
        if name not in self.cursors:
            if len(self.cursors) >= MAX_CURSORS or len(name) > MAX_LABEL:
                raise Refusal(
                    f"at most {MAX_CURSORS} cursors, with names of {MAX_LABEL} characters: reuse one"
                )
            self.cursors[name] = Cursor(dict(self.entries), self.overflowed)
        return self.cursors[name]

    def has(self, name: str, types: Sequence[str] = ()) -> bool:
        """Whether a read would return an event."""
        return any(matches(entry.kind, types) for entry in self.cursor(name).unread.values())

    def read(self, name: str, most: int, types: Sequence[str] = ()) -> Batch:
        """Take the oldest unread events that match `types`. The others stay unread."""
        cursor = self.cursor(name)
        taken: list[Entry] = []
        room = READ_BYTES
        for entry in cursor.unread.values():
            if matches(entry.kind, types):
                room -= len(entry.raw)
                if len(taken) >= most or (taken and room < 0):
                    break
                taken.append(entry)
                entry.read = True
        seqs = [entry.seq for entry in taken]
        self.skip(name, seqs)
        if name == CLAUDE:  # the hook speaks to the same model
            self.skip(HOOK, seqs)
        lost, cursor.lost = cursor.lost, 0
        return Batch(
            [decode(entry.raw) for entry in taken], seqs, self.position(name), len(cursor.unread), lost
        )

    def skip(self, name: str, seqs: Sequence[int]) -> None:
        """Count these events as read on a cursor."""
        for seq in seqs:
            self.cursors[name].unread.pop(seq, None)

    def position(self, name: str) -> int:
        """The sequence number up to which a cursor has nothing left."""
        return next(iter(self.cursors[name].unread), self.seq + 1) - 1

    def unread_by_sender(self) -> Counter[str]:
        """How many of each window's events the model has not seen, leaving out mere signs of life."""
        return Counter(
            entry.sender for entry in self.cursors[HOOK].unread.values() if not is_routine(entry.kind)
        )


def is_routine(kind: str) -> bool:
    """Whether an event only says that a window is there, and asks nothing of anyone."""
    return kind in ("lip.ready", "session.opened", "session.focus", "session.blur", "entity.profile")
