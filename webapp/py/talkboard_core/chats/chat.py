"""A chat, put together from the registry, its job file, its transcripts and what boards remember of it."""

from collections import Counter

import msgspec

from talkboard_core.chats.folders import Folders
from talkboard_core.chats.jobs import Job, Jobs
from talkboard_core.chats.registry import MAX_SEATS, Entry, Registry, Seat
from talkboard_core.chats.shapes import ChatView, Kind
from talkboard_core.chats.status import Status, status
from talkboard_core.kernel import Core, Service, Table, memo
from talkboard_core.talking.mods import Mods
from talkboard_core.transcripts import words
from talkboard_core.transcripts.follow import Transcripts
from talkboard_core.transcripts.now import Now
from talkboard_core.transcripts.records import milliseconds
from talkboard_core.transcripts.transcript import Transcript


class Past(msgspec.Struct, frozen=True):
    """What a board stores of a chat, to show and match it when Claude Code's files no longer do."""

    title: str = ""
    name: str | None = None
    folder: str = ""
    kind: Kind = "terminal"
    earlier: tuple[str, ...] = ()  # its former sessions, oldest first
    seats: tuple[Seat, ...] = ()
    cleared: int = 0  # when it last left a conversation, by `/clear` or for an earlier one


class Chat(msgspec.Struct, frozen=True):
    """A chat, by its present session. Every property is reactive, and depends on no more than it needs."""

    core: Core
    session: str

    @property
    def entry(self) -> Entry | None:
        """Its live process."""
        return self.core[Registry].live(self.session)

    @property
    def job(self) -> Job | None:
        return self.core[Jobs].by_session.get(self.session)

    @property
    def past(self) -> Past:
        return self.core[Chats].pasts.get(self.session) or Past()

    @property
    def sessions(self) -> tuple[str, ...]:
        """Every session that it has been, oldest first."""
        return (*self.past.earlier, self.session)

    @memo
    def parted(self, session: str) -> int | None:
        """When a former session was resumed beside this one. What it did from then on is another chat's."""
        if session == self.session:
            return None
        own, other = (self.core[Registry].sessions.get(each) for each in (self.session, session))
        if not (own and other):
            return None
        at = other.entry.since
        return at if any(seat.since < at < (seat.until or at + 1) for seat in own.seats) else None

    @property
    def transcripts(self) -> list[Transcript]:
        """Those of `sessions`. Outside topics and reactions, only the ones that are being followed."""
        return [found for session in self.sessions if (found := self.core[Transcripts].find(session))]

    @property
    def transcript(self) -> Transcript | None:
        """The present one, or the one before while a chat sent to the background has written none."""
        transcripts = self.transcripts
        return next((t for t in reversed(transcripts) if t.end), transcripts[-1] if transcripts else None)

    @property
    @memo
    def now(self) -> Now:
        transcript = self.transcript
        return (
            msgspec.structs.replace(transcript.now, calls=dict(transcript.now.calls)) if transcript else Now()
        )

    @property
    @memo
    def name(self) -> str | None:
        presence, job = self.core[Registry].sessions.get(self.session), self.job
        if presence and (presence.ended is None or not (job and job.name)):
            return presence.entry.name
        return (job.name if job else None) or self.past.name

    @property
    @memo
    def title(self) -> str:
        transcript, entry, job = self.transcript, self.entry, self.job
        facts = transcript.facts if transcript else None
        if facts and (title := facts.value("custom_title")):
            return title
        if entry and entry.name and entry.name_source == "user":
            return entry.name
        if transcript and not transcript.complete and self.past.title:
            return self.past.title  # a better title may yet turn up in its history
        found = (facts.title if facts else None) or (job and (job.name or job.intent))
        return words.short(found or (entry and entry.name) or self.past.title or self.name or "Untitled chat")

    @property
    @memo
    def folder(self) -> str:
        presence, job = self.core[Registry].sessions.get(self.session), self.job
        known = (presence and presence.entry.cwd) or (job and (job.worktree_path or job.cwd))
        return known or self.past.folder or self.now.cwd or ""

    @property
    @memo
    def kind(self) -> Kind:
        presence = self.core[Registry].sessions.get(self.session)
        if self.job and not self.entry:
            return "agent"
        if not presence:
            return self.past.kind
        entry = presence.entry
        return (
            "agent" if entry.kind == "bg" else "terminal" if entry.entrypoint in (None, "cli") else "editor"
        )

    @property
    @memo
    def address(self) -> str | None:
        return self.entry.address if self.entry else None

    @property
    @memo
    def seats(self) -> tuple[Seat, ...]:
        """The names and addresses that it has had, oldest first."""
        seen = [
            seat
            for session in self.sessions
            if (presence := self.core[Registry].sessions.get(session))
            for seat in presence.seats
            if not (parted := self.parted(session)) or seat.since < parted
        ]
        seats = {(seat.since, seat.name, seat.address): seat for seat in (*self.past.seats, *seen)}
        return tuple(sorted(seats.values(), key=lambda seat: seat.since)[-MAX_SEATS:])

    @property
    @memo
    def ended(self) -> int | None:
        """When it ended (0 if that is unknown). None while it runs or sleeps."""
        presence, job = self.core[Registry].sessions.get(self.session), self.job
        if self.entry or (job and not job.never_ran):
            return None
        return (presence and presence.ended) or (milliseconds(job.updated_at) if job else 0)

    @property
    @memo
    def asleep(self) -> bool:
        return not self.entry and self.ended is None

    @property
    @memo
    def on_windows(self) -> bool:
        presence = self.core[Registry].sessions.get(self.session)
        return bool(presence and presence.on_windows)

    @property
    @memo
    def unreachable(self) -> str | None:
        """Why no message can be sent to it. A sleeping agent can be woken for one."""
        if self.ended is not None:
            return "It has ended."
        if self.on_windows:
            return "It runs on Windows, where messages from WSL cannot reach it."
        if self.entry and not self.address:
            return "It has no inbox: its Claude Code is too old, or has messaging turned off."
        return None

    @property
    @memo
    def view(self) -> ChatView:
        entry, now, folders = self.entry, self.now, self.core[Folders]
        report = self.core[Mods].report(self.session) if entry and entry.status == "waiting" else None
        state = status(entry, self.job, now, report.requests[0] if report and report.requests else None)
        if not self.core.live.get() and state.state != "ended":
            state = Status("unknown", now.reply)
        return ChatView(
            session=self.session,
            title=self.title,
            name=self.name,
            model=words.model_label(now.model) if now.model else None,
            kind=self.kind,
            state=state.state,
            wait=state.wait,
            detail=state.detail,
            since=(entry.status_updated_at or entry.started_at if entry else self.ended) or now.at or None,
            folder=self.folder,
            folder_label=folders.label(self.folder),
            branch=now.branch,
            worktree=folders.worktree(self.folder) or folders.worktree(now.cwd or ""),
            address=self.address,
            on_windows=self.on_windows,
            unreachable=self.unreachable,
        )


class Chats(Service):
    """All chats."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.pasts: Table[str, Past] = Table()  # of the chats that have a card, kept up by the boards

    def get(self, session: str) -> Chat:
        """The chat whose present session this is. It need not be known."""
        return Chat(self.core, session)

    @memo
    def present(self) -> list[str]:
        """The sessions of all chats that run or sleep."""
        jobs = self.core[Jobs].by_session
        sleeping = (session for session in jobs.keys() if self.get(session).ended is None)
        return sorted({*self.core[Registry].running.keys(), *sleeping})

    @memo
    def namesakes(self) -> set[str]:
        """The names, in lower case, that more than one of those chats has."""
        names = Counter(name.casefold() for session in self.present() if (name := self.get(session).name))
        return {name for name, count in names.items() if count > 1}
