"""What each running lets engine says of itself."""

import msgspec

from talkboard_core.chats.chat import Chat
from talkboard_core.kernel import Core, Service, Table, lenient, memo
from talkboard_core.transcripts.records import Part
from talkboard_wire.agents import Effort
from talkboard_wire.files import SmallFile
from talkboard_wire.session import Hello

PREFIX = "lets/status/"


class OpenWindow(Part):
    id: str
    unique: str
    title: str = ""
    unread: int = 0
    connected: bool = False


class SavedSession(Part):
    """`session_id` is the chat's session in which it was saved. Its file may have been edited."""

    id: str
    unique: str
    at: int = 0
    label: object = None
    summary: object = None
    session_id: object = None


class Task(Part):
    title: str
    model: str
    effort: Effort | None = None
    kind: str = ""
    rationale: str = ""
    depends: list[str] = []


class RouterPlan(Part):
    at: int
    waves: list[list[str]]
    tasks: dict[str, Task]


class Engine(Part):
    """A status file. `saved` has the newest sessions of the chat's folder, whoever saved them."""

    pid: int
    chat_pid: int
    windows: list[OpenWindow] = []
    saved: list[SavedSession] = []
    plan: RouterPlan | None = None


_engine = msgspec.json.Decoder(Engine)


class Engines(Service):
    """Empty while the bridge is away, as no window could be opened then."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._files: Table[str, Engine] = Table()
        core.on(SmallFile, self._changed)
        core.on(Hello, lambda _: self._forget())
        core.on_loss(self._forget)

    def of(self, chat: Chat) -> Engine | None:
        """A chat's engine. It goes by the process, which stays through `/clear`."""
        entry = chat.entry
        return self._by_chat().get(entry.pid) if entry and not chat.on_windows else None

    @memo
    def _by_chat(self) -> dict[int, Engine]:
        return {engine.chat_pid: engine for engine in self._files.values()}

    def _changed(self, event: SmallFile) -> None:
        if event.path.startswith(PREFIX):
            self._files.set(event.path, lenient.attempt(_engine, event.data) if event.data else None)

    def _forget(self) -> None:
        for path in self._files.keys():
            self._files.set(path, None)
