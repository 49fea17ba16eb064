"""Finding a `/clear` that the registry does not report, as happens in some versions of Claude Code."""

from talkboard_core.chats.registry import Registry
from talkboard_core.kernel import Core, Service, memo
from talkboard_core.transcripts.follow import Transcripts
from talkboard_wire.files import ListTranscripts

LAG = 3000  # a transcript is written within this time of a change of status
CANDIDATES = 8


class UnreportedClears(Service):
    """The sign is a status that goes on changing while the transcript stands still."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._looked: dict[str, int] = {}
        core.react(self._look)

    def _look(self) -> None:
        for session in self._alone() if self.core.live.get() else ():
            changed = self._changed_unwritten(session)
            if changed and changed != self._looked.get(session) and self.core.passed(changed + LAG):
                self._looked[session] = changed
                self.core.spawn(self._search(session, changed))

    @memo
    def _alone(self) -> list[str]:
        """The chats that share their folder with no other. For the rest it would be a guess."""
        registry = self.core[Registry]
        folders: dict[str | None, list[str]] = {}
        for session in registry.running.keys():
            folders.setdefault(self._folder(session), []).append(session)
        return [sessions[0] for sessions in folders.values() if len(sessions) == 1]

    @memo
    def _folder(self, session: str) -> str | None:
        entry = self.core[Registry].live(session)
        return entry.cwd if entry else None

    @memo
    def _changed_unwritten(self, session: str) -> int | None:
        entry, file = self.core[Registry].live(session), self.core[Transcripts].get(session).file
        changed = entry.status_updated_at if entry else None
        return changed if changed and file and changed > file.modified + LAG else None

    async def _search(self, session: str, changed: int) -> None:
        """Look for a transcript that `/clear` began in this process's time, and that moved at `changed`."""
        registry, transcripts = self.core[Registry], self.core[Transcripts]
        own = transcripts.peek(session)
        if not (own and own.file and own.file.path):
            return
        folder, left = own.file.path.rpartition("/")[0], own.file.modified - LAG
        found: list[tuple[int, str]] = []
        for file in await self.core.call(ListTranscripts(folder.rpartition("/")[2], CANDIDATES)):
            place, _, name = file.path.removesuffix(".jsonl").rpartition("/")
            if place == folder and file.modified >= changed - LAG and not registry.sessions.get(name):
                found += [(at, name)] if (at := await self._cleared_at(name)) >= left else []
        entry = registry.live(session)
        if entry and (since := [(at, name) for at, name in found if at >= entry.since]):
            registry.correct(entry, min(since)[1], min(since)[0])

    async def _cleared_at(self, session: str) -> int:
        with self.core.holding(lambda: self.core[Transcripts].get(session)) as transcript:
            await self.core.until(lambda: transcript.complete, 30_000)
            return transcript.facts.started.at if transcript.facts.cleared and transcript.facts.started else 0
