"""The registry's recent past, so that a `/clear` or an exit is not missed while no tab is open."""

import json
from collections import deque
from collections.abc import Collection
from contextlib import suppress

import msgspec

from talkboard.clock import now
from talkboard.context import Context
from talkboard.disk import write_atomically
from talkboard.failure import cause_of
from talkboard_wire.files import Journal, Registered

ENTRIES = 1000
ENTRY_BYTES = 8 * 1024  # real ones have about 700
HEADER = b'{"version":1}\n'
FLEETING = ("status", "waitingFor", "statusUpdatedAt", "updatedAt", "promptedAt")


class RegistryJournal:
    """The last `ENTRIES` changes. The file is appended to, and rewritten when it holds twice as many."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._file = context.settings.data / "journal.jsonl"
        self._entries: deque[Registered] = deque(maxlen=ENTRIES)
        self._lines: int | None = None  # in the file; None if it must be written anew
        self._load()
        latest = {entry.path: entry for entry in self._entries}
        self._latest = {path: entry for path, entry in latest.items() if entry.data is not None}

    def event(self) -> Journal:
        """The journal, for a stream that opens."""
        return Journal(list(self._entries))

    def note(self, change: Registered) -> None:
        """Add a change, unless it is one of the status alone."""
        latest = self._latest.get(change.path)
        if len(change.data or b"") > ENTRY_BYTES or (latest and _lasting(latest) == _lasting(change)):
            return
        if change.data is None:
            self._latest.pop(change.path, None)
        else:
            self._latest[change.path] = change
        self._entries.append(change)
        try:
            self._write(change)
            self._context.trouble("journal", None)
        except OSError as error:
            self._lines = None
            self._context.trouble("journal", f"Could not write {self._file}: {cause_of(error)}.")

    def close_all_but(self, present: Collection[str]) -> None:
        """Note the end of the files that went while the bridge was not running."""
        for path in [path for path in self._latest if path not in present]:
            self.note(Registered(path, None, False, now()))

    def _load(self) -> None:
        try:
            lines = self._file.read_bytes().splitlines(keepends=True)
        except OSError:
            return
        if lines[:1] != [HEADER]:
            return
        decoder = msgspec.json.Decoder(Registered)
        for line in lines[1:][-ENTRIES:]:
            with suppress(ValueError, msgspec.DecodeError):
                self._entries.append(decoder.decode(line))
        self._lines = len(lines) if lines[-1].endswith(b"\n") else None

    def _write(self, change: Registered) -> None:
        encoder = msgspec.json.Encoder()
        if self._lines is None or self._lines >= 2 * ENTRIES or not self._file.exists():
            write_atomically(self._file, HEADER + encoder.encode_lines(self._entries), sync=False)
            self._lines = len(self._entries)
        else:
            with self._file.open("ab") as file:
                file.write(encoder.encode_lines([change]))
            self._lines += 1


def _lasting(change: Registered) -> object:
    try:
        fields = dict(json.loads(change.data or b"{}"))
    except (ValueError, TypeError):  # a damaged journal
        return None
    return change.alive, change.data is None, {name: fields[name] for name in fields.keys() - FLEETING}
