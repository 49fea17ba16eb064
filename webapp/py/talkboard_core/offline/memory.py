"""The stream's last word on everything, kept in the browser and played back at a start with no bridge."""

from contextlib import suppress

import msgspec

from talkboard_core.kernel import Core, Service
from talkboard_wire import codec
from talkboard_wire.base import Event
from talkboard_wire.documents import Document
from talkboard_wire.files import Registered, SmallFile
from talkboard_wire.plans import PlanState
from talkboard_wire.session import Hello, Synced

PREFIX = "memory/1/"
SAVE_AFTER = 1000


class _Index(msgspec.Struct):
    """The other keys are `parts`, each a run of the stream's frames, so that a change rewrites little."""

    at: int
    hello: Hello
    parts: list[str]


class Memory(Service):
    """While the stream is down, `since` is when the bridge was last heard from, if ever."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.since: int | None = None
        self._parts: dict[str, dict[str, Event]] = {}
        self._changed: set[str] = set()
        self._streaming = self._synced = self._saving = False
        core.on(Hello, self._hello)
        core.on(Registered, lambda event: self._note("registry", event.path, event, bool(event.data)))
        core.on(SmallFile, lambda event: self._note("files", event.path, event, bool(event.data)))
        core.on(PlanState, lambda event: self._note("plans", event.id, event, True))
        core.on(Document, lambda event: self._note(f"document/{event.name}", "", event, bool(event.data)))
        core.on(Synced, self._sync)
        core.on_loss(self._lost)

    def _hello(self, _: Hello) -> None:
        self._streaming, self._synced = True, False
        self._changed |= self._parts.keys()
        self._parts = {}

    def _note(self, part: str, key: str, event: Event, exists: bool) -> None:
        events = self._parts.setdefault(part, {})
        if exists:
            events[key] = event
        else:
            events.pop(key, None)
        self._changed.add(part)
        self._save_soon()

    def _sync(self, _: Synced) -> None:
        self._synced, self.since = True, None
        self._save_soon()

    def _save_soon(self) -> None:
        if self._synced and not self._saving:
            self._saving = True
            self.core.spawn(self._save_later())

    async def _save_later(self) -> None:
        await self.core.sleep(SAVE_AFTER)
        self._saving = False
        self._save()

    def _save(self) -> None:
        """Only a whole state is stored: never that of a stream that is still opening."""
        if not self._synced or not (hello := self.core.hello.get()):
            return
        for part in self._changed:
            frames = b"".join(map(codec.frame, self._parts.get(part, {}).values()))
            self.core.cache_put(PREFIX + part, frames or None)
        self._changed.clear()
        parts = [part for part, events in self._parts.items() if events]
        self.core.cache_put(PREFIX + "index", _Index(self.core.now, hello, parts))

    def _lost(self) -> None:
        if self._synced:
            self._save()
            self.since = self.core.now
        self._streaming = self._synced = False
        if not self.core.ready.get():
            self.core.spawn(self._recall())

    async def _recall(self) -> None:
        core = self.core
        index = await core.cache_get(PREFIX + "index", _Index)
        reads = [core.spawn(core.cache_get(PREFIX + part, bytes)) for part in (index.parts if index else ())]
        parts = [await read for read in reads]
        if self._streaming or core.ready.get():
            return
        if index:
            core.hello.set(index.hello)
            events: list[Event] = [index.hello]
            for frames in parts:
                with suppress(msgspec.MsgspecError):  # stored by a build with other events
                    events += codec.Frames().feed(frames or b"")
            for event in events:
                core.dispatch(event)
            core.dispatch(Synced())
            self._streaming = self._synced = False  # as this service, too, took that for a stream
            self.since = index.at
        core.ready.set(True)
