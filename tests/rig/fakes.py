"""Stand-in chats for tests that need no CLI: a sleeping process, its registry file and a transcript."""

import subprocess
from pathlib import Path

from rig.records import VERSION, Json, Transcript, dumps, new_id, now, slug, stamp


def registry_entry(chat: Transcript, **fields: object) -> Json:
    """The contents of `sessions/<pid>.json`. A field set to None is left out."""
    at = chat.clock()
    entry = {
        "pid": chat.pid,
        "sessionId": chat.session_id,
        "cwd": chat.cwd,
        "startedAt": at,
        "procStart": chat.proc_start,
        "version": VERSION,
        "peerProtocol": 1,
        "kind": "interactive",
        "entrypoint": "cli",
        "messagingSocketPath": chat.address.removeprefix("uds:"),
        "name": chat.name,
        "nameSource": "user",
        "nameSince": at,
        "status": "idle",
        "updatedAt": at,
        "statusUpdatedAt": at,
    }
    return {key: value for key, value in (entry | fields).items() if value is not None}


def job_state(chat: Transcript, **fields: object) -> Json:
    """The contents of `jobs/<id>/state.json`, for an agent that has finished its task."""
    state = {
        "state": "done",
        "detail": "finished the task",
        "tempo": "idle",
        "inFlight": {"tasks": 0, "queued": 0, "kinds": []},
        "output": {"result": "task finished"},
        "linkScanPath": str(chat.path),
        "template": "bg",
        "respawnFlags": ["--name", chat.name],
        "intent": "Do the task",
        "name": chat.name,
        "nameSource": "user",
        "sessionId": chat.session_id,
        "resumeSessionId": chat.session_id,
        "daemonShort": chat.session_id[:8],
        "cliVersion": VERSION,
        "cwd": chat.cwd,
        "providerEnv": {"CLAUDE_BG_SESSION_CREDENTIAL": "env-key"},
        "backend": "daemon",
        "createdAt": stamp(chat.clock()),
        "updatedAt": stamp(chat.clock()),
    }
    return state | fields


class FakeChat(Transcript):
    """A `Transcript` on disk with a live process. Its inbox is a dummy: nothing can be sent to it.

    `background=True` makes it an agent with a job file, and `titled=False` leaves it with no transcript
    yet. Other keywords go into its registry file.
    """

    def __init__(self, config, cwd, name, *, session_id=None, background=False, titled=True, **entry):
        super().__init__(name=name, session_id=session_id or new_id(), cwd=str(cwd))
        self.config = Path(config)
        self.path = self._transcript_path()
        self.job = self.session_id[:8] if background else None
        self.state = {}
        if titled:
            self.title(name)
        if background:
            self.update_job()
        self.resume(**entry)

    @property
    def address(self) -> str:
        return f"uds:{self.config}/no-inbox/{self.pid}.sock"

    def _transcript_path(self) -> Path:
        return self.config / "projects" / slug(self.cwd) / f"{self.session_id}.jsonl"

    @property
    def registry_file(self) -> Path:
        return self.config / "sessions" / f"{self.pid}.json"

    def resume(self, **entry: object) -> None:
        """Start a new process for this session. It ends when the tests do, as its input closes."""
        self.process = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
        self.pid = self.process.pid
        stat = Path(f"/proc/{self.pid}/stat")
        self.proc_start = stat.read_text().rpartition(")")[2].split()[19] if stat.exists() else None
        self.entry = registry_entry(self, **({"kind": "bg", "jobId": self.job} if self.job else {}))
        inbox = Path(self.entry["messagingSocketPath"])
        for folder in (inbox.parent, self.registry_file.parent):
            folder.mkdir(parents=True, exist_ok=True)
        inbox.touch()
        self.update(**entry)

    def update(self, **fields: object) -> None:
        """Rewrite its registry file in place. None removes a field."""
        entry = self.entry | {"updatedAt": now()} | fields
        self.entry = {key: value for key, value in entry.items() if value is not None}
        self.registry_file.write_bytes(dumps(self.entry))

    def update_job(self, **fields: object) -> None:
        """Replace its job file, by a rename as the CLI does."""
        self.state = (self.state or job_state(self)) | {"updatedAt": stamp(now())} | fields
        draft = self.config / "jobs" / self.job / "state.json.tmp.1"
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(dumps(self.state))
        draft.replace(draft.with_name("state.json"))

    def status(self, status: str, waiting_for: str | None = None) -> None:
        """`idle`, `busy`, `shell`, or `waiting` on `permission prompt` or `input needed`."""
        self.update(status=status, statusUpdatedAt=now(), waitingFor=waiting_for)

    def rename(self, name: str) -> None:
        """`/rename`."""
        self.name = name
        self.title(name)
        self.update(name=name, nameSource="user", nameSince=now())
        if self.job:
            self.update_job(name=name)

    def clear(self) -> None:
        """`/clear`: the same process goes on with a new session."""
        self.session_id, self.leaf = new_id(), None
        self.path = self._transcript_path()
        self.update(sessionId=self.session_id, sessionSince=now())
        self.title(self.name)
        self.user("<command-name>/clear</command-name>\n<command-message>clear</command-message>")
        if self.job:
            self.update_job(resumeSessionId=self.session_id, linkScanPath=str(self.path))

    def kill(self) -> None:
        """`kill -9`: the registry file stays."""
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()

    def close(self) -> None:
        """`/exit`, or an agent going to sleep."""
        self.registry_file.unlink(missing_ok=True)
        self.kill()
