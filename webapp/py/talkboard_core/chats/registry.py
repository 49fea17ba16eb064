"""Claude Code's registry of running chats, now and as the bridge's journal remembers it."""

import msgspec

from talkboard_core.kernel import Core, Service, Table, lenient
from talkboard_core.transcripts.records import Part
from talkboard_wire.files import Journal, Registered
from talkboard_wire.session import Hello, Synced

MAX_SEATS = 20


class FormerName(Part):
    name: str
    until: int = 0


class Entry(Part):
    """A file of the registry."""

    pid: int
    session_id: str
    proc_start: str | int | None = None
    cwd: str | None = None
    started_at: int | None = None
    session_since: int | None = None
    version: str | None = None
    kind: str | None = None
    entrypoint: str | None = None
    job_id: str | None = None
    unwatched: bool | None = None
    name: str | None = None
    name_source: str | None = None
    name_since: int | None = None
    former_names: list[FormerName] | None = None
    status: str | None = None
    status_updated_at: int | None = None
    waiting_for: str | None = None
    messaging_socket_path: str | None = None

    @property
    def address(self) -> str | None:
        return f"uds:{self.messaging_socket_path}" if self.messaging_socket_path else None

    @property
    def since(self) -> int:
        """When this process took up this session."""
        return self.session_since or self.started_at or 0


class Seat(msgspec.Struct, frozen=True):
    """A stretch of time in which a chat answered to a name and an address."""

    name: str | None
    address: str | None
    since: int
    until: int | None = None


class Presence(msgspec.Struct, frozen=True):
    """A session's latest process. `ended` is None while that still has the session."""

    entry: Entry
    ended: int | None
    on_windows: bool
    seats: tuple[Seat, ...]


class Move(msgspec.Struct, frozen=True):
    """A process went on to another session, by `/clear` or by `/resume`."""

    to: str
    at: int


_entry = msgspec.json.Decoder(Entry)


class Registry(Service):
    """`sessions` has every session seen, ended ones too; `moves` is by the session that was left."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.sessions: Table[str, Presence] = Table()
        self.moves: Table[str, Move] = Table()
        self.running: Table[str, bool] = Table()
        self._files: dict[str, Entry] = {}  # of live processes
        self._presences: dict[str, Presence] = {}
        self._unseen: dict[str, int] = {}
        self._syncing = False
        self._corrections: dict[tuple[int, str], Move] = {}
        core.on(Hello, self._hello)
        core.on(Journal, self._journal)
        core.on(Registered, self._registered)
        core.on(Synced, self._synced)

    def live(self, session: str) -> Entry | None:
        """The entry of the process that has this session now."""
        presence = self.sessions.get(session)
        return presence.entry if presence and presence.ended is None else None

    def correct(self, entry: Entry, session: str, at: int) -> None:
        """Take a process to have gone on to `session`, although its file does not say so."""
        self._corrections[entry.pid, entry.session_id] = Move(session, at)
        for path in [path for path, known in self._files.items() if known == entry]:
            self._take(path, entry, at)

    def _hello(self, _: Hello) -> None:
        self._syncing, self._files, self._presences = True, {}, {}

    def _journal(self, journal: Journal) -> None:
        for event in journal.entries:
            self._registered(event)
            self._unseen[event.path] = event.at

    def _synced(self, _: Synced) -> None:
        for path, at in list(self._unseen.items()):
            self._registered(Registered(path, None, False, at))
        self._syncing = False
        for session in {*self._presences, *self.sessions.keys()}:
            self._publish(session)

    def _registered(self, event: Registered) -> None:
        self._unseen.pop(event.path, None)
        entry = lenient.attempt(_entry, event.data) if event.data and event.alive else None
        if event.data and event.alive and not entry:
            return  # the last good value holds
        self._take(event.path, entry, event.at)

    def _take(self, path: str, entry: Entry | None, at: int) -> None:
        while entry and (move := self._corrections.get((entry.pid, entry.session_id))):
            entry = msgspec.structs.replace(entry, session_id=move.to, session_since=move.at)
        before = self._files.pop(path, None)
        same_process = before and entry and before.proc_start == entry.proc_start
        if before and not (entry and same_process and before.session_id == entry.session_id):
            if entry and same_process:
                self.moves.set(before.session_id, Move(entry.session_id, entry.session_since or at))
            self._leave(before, at)
        if entry and entry.entrypoint != "sdk-cli":  # a `claude -p` run is no chat
            self._files[path] = entry
            self._sit(entry, path)

    def _sit(self, entry: Entry, path: str) -> None:
        known = self._presences.get(entry.session_id)
        seats = list(known.seats if known else ())
        if not known:
            since = entry.since
            for former in entry.former_names or ():
                seats.append(Seat(former.name, entry.address, since, since := former.until))
        if not seats or seats[-1] != Seat(entry.name, entry.address, seats[-1].since):
            since = max(entry.since, entry.name_since or 0) if seats else entry.since
            seats = [*_vacated(seats, since), Seat(entry.name, entry.address, since)]
        presence = Presence(entry, None, path.startswith("win/"), tuple(seats[-MAX_SEATS:]))
        self._presences[entry.session_id] = presence
        self._publish(entry.session_id)

    def _leave(self, entry: Entry, at: int) -> None:
        known = self._presences[entry.session_id]
        seats = tuple(_vacated(list(known.seats), at))
        self._presences[entry.session_id] = msgspec.structs.replace(known, ended=at, seats=seats)
        for path, other in self._files.items():
            if other.session_id == entry.session_id:  # it was open in two terminals
                self._sit(other, path)
        self._publish(entry.session_id)

    def _publish(self, session: str) -> None:
        if not self._syncing:
            presence = self._presences.get(session)
            self.sessions.set(session, presence)
            self.running.set(session, True if presence and presence.ended is None else None)


def _vacated(seats: list[Seat], at: int) -> list[Seat]:
    return [seat if seat.until is not None else msgspec.structs.replace(seat, until=at) for seat in seats]
