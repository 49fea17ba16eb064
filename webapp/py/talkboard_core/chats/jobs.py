"""Background agents' job files, which outlive their processes."""

from typing import Any

import msgspec

from talkboard_core.kernel import Core, Service, Table, lenient
from talkboard_core.transcripts.records import Part
from talkboard_wire.files import SmallFile
from talkboard_wire.session import Hello, Synced


class Job(Part):
    """`session_id` is what wakes it; `session` is its present conversation, which `/clear` changes."""

    session_id: str
    id: str = ""
    resume_session_id: str | None = None
    moved_from_session_id: str | None = None
    cwd: str | None = None
    worktree_path: str | None = None
    name: str | None = None
    intent: str | None = None
    state: str | None = None
    tempo: str | None = None
    detail: str | None = None
    needs: str | None = None
    suggested_reply: str | None = None
    link_scan_path: str | None = None
    created_at: str | None = None
    updated_at: str | None = None
    output: dict[str, Any] | None = None
    in_flight: dict[str, Any] | None = None
    fan: list[dict[str, Any]] | None = None

    @property
    def session(self) -> str:
        return self.resume_session_id or self.session_id

    @property
    def never_ran(self) -> bool:
        return self.state == "failed" and not self.link_scan_path


_job = msgspec.json.Decoder(Job)


class Jobs(Service):
    """Jobs by their present session, and by each session that they have left."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.by_session: Table[str, Job] = Table()
        self.by_former_session: Table[str, Job] = Table()
        self._files: dict[str, Job] = {}
        self._unseen: set[str] = set()
        core.on(Hello, lambda _: self._unseen.update(self._files))
        core.on(SmallFile, self._file)
        core.on(Synced, self._synced)

    def _synced(self, _: Synced) -> None:
        for path in list(self._unseen):
            self._file(SmallFile(path, None))

    def _file(self, event: SmallFile) -> None:
        match event.path.split("/"):
            case [_, "jobs", id, "state.json"]:
                self._unseen.discard(event.path)
                job = lenient.attempt(_job, event.data) if event.data else None
                if event.data and not job:
                    return
                if before := self._files.pop(event.path, None):
                    self._index(before, None)
                if job:
                    job.id = id
                    self._files[event.path] = job
                    self._index(job, job)

    def _index(self, job: Job, value: Job | None) -> None:
        self.by_session.set(job.session, value)
        for former in {job.session_id, job.moved_from_session_id} - {job.session}:
            if former:
                self.by_former_session.set(former, value)
