"""Which chats have the board's mod, and what it reports."""

from talkboard_core.kernel import Core, Service, Table, Value
from talkboard_wire.mod import ModChat, ModReport, ModSetup
from talkboard_wire.session import Hello

CONNECTS_WITHIN = 3000


class Mods(Service):
    """All of it is reactive, and empty while the bridge is away."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.answering = Value(False)  # the user has turned on answering from the board
        self._reports: Table[str, ModReport] = Table()
        self._present: Table[str, bool] = Table()
        self._connected = Value(0)
        core.on(Hello, lambda _: self._connected.set(core.now))
        core.on(ModChat, self._hear)
        core.on(ModSetup, lambda setup: self.answering.set(setup.answering))
        core.on_loss(self._forget)

    def has(self, session: str) -> bool:
        """Whether the mod's verbs reach this chat now."""
        return self._present.get(session) is not None

    def report(self, session: str) -> ModReport | None:
        """Its status, suggestion, context size, cost and open requests."""
        return self._reports.get(session)

    def overdue(self, started: int) -> bool:
        """Whether a chat that started then would have connected by now, if it had the mod."""
        return self.core.passed(max(started, self._connected.get()) + CONNECTS_WITHIN)

    def _hear(self, chat: ModChat) -> None:
        self._reports.set(chat.session, chat.report)
        self._present.set(chat.session, True if chat.report else None)

    def _forget(self) -> None:
        for session, _ in self._reports.items():
            self._hear(ModChat(session, None))
