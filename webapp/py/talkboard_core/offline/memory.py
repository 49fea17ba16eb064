"""The last known state of the machine, for a start with no bridge."""

from talkboard_core.kernel import Core, Service


class Memory(Service):
    """`since` is when the core last heard from the bridge."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.since: int | None = None
        core.on_loss(self._lost)

    def _lost(self) -> None:
        self.since = self.since or self.core.now
        self.core.ready.set(True)
