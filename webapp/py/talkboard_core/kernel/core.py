"""The core: events in, effects out. It opens nothing and reads no clock."""

import heapq
import traceback
from collections import defaultdict, deque
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any, TypeVar, cast

import msgspec

from talkboard_core.kernel.effects import CacheGet, CachePut, Effect, Fault, Post, WakeAt
from talkboard_core.kernel.errors import Away, Refused
from talkboard_core.kernel.reactive import Derived, Signal, Value, untracked
from talkboard_core.kernel.tabs import Tabs
from talkboard_core.kernel.tasks import Promise, Tasks
from talkboard_wire import codec
from talkboard_wire.base import Call, Event
from talkboard_wire.session import Hello, Synced

T = TypeVar("T")
E = TypeVar("E", bound=Event)
S = TypeVar("S", bound="Service")

MAX_STEPS = 200_000  # work caused by one event; more is a loop of reactions
FIRST_RETRY, LAST_RETRY = 1000, 60_000


class Service:
    """A feature's state. Each subclass is made once, as the core starts, and is found as `core[Class]`."""

    def __init__(self, core: "Core") -> None:
        self.core = core


class Core:
    """Set `now`, call one of the event methods, then carry out what `effects` returns."""

    def __init__(self, now: int, new_id: Callable[[], str], services: Iterable[type[Service]] = ()) -> None:
        self.now = now
        self.new_id = new_id  # 32 random hex digits
        self.hello: Value[Hello | None] = Value(None)
        self.live = Value(False)  # the stream is open and in sync
        self.ready = Value(False)  # there is something to show, live or remembered
        self.again = Signal()  # changes a while after a call has failed, for those who should then try again
        self._retry_at, self._retry_after = 0, FIRST_RETRY
        self._retry: Promise[None] | None = None
        self._effects: list[Effect] = []
        self._services: dict[type[Service], Service] = {}
        self._handlers: defaultdict[type[Event], list[Callable[[Any], object]]] = defaultdict(list)
        self._frames: codec.Frames | None = None
        self._tasks = Tasks()
        self._tabs = Tabs(self)
        self._reactions: deque[Callable[[], object]] = deque()
        self._last_reactions: deque[Callable[[], object]] = deque()
        self._afterwards: deque[Callable[[], object]] = deque()
        self._ids = count(1)
        self._asked: dict[int, Promise[tuple[int, bytes]]] = {}
        self._deadlines: list[int] = []
        self._alarms: dict[int, Signal] = {}
        self._wake_at: int | None = None
        self._on_loss: list[Callable[[], object]] = []
        for service in services:
            self[service]

    def __getitem__(self, service: type[S]) -> S:
        if service not in self._services:
            with untracked():
                self._services[service] = service(self)
        return cast("S", self._services[service])

    # Events

    def opened(self) -> None:
        """The push stream opened."""
        self._frames = codec.Frames()

    def streamed(self, chunk: bytes) -> None:
        """Bytes arrived on the push stream."""
        for event in self._frames.feed(chunk) if self._frames else ():
            if isinstance(event, Hello):
                self.hello.set(event)
            self.dispatch(event)
            if isinstance(event, Synced):
                self.live.set(True)
                self.ready.set(True)

    def lost(self) -> None:
        """The push stream ended, or could not be opened."""
        self._frames = None
        self.live.set(False)
        for handler in self._on_loss:
            self._guarded(handler)

    def replied(self, id: int, status: int, body: bytes) -> None:
        """A `Post` or `CacheGet` was answered. Status 0 means that the bridge was not reached."""
        self._asked.pop(id).resolve((status, body))

    def received(self, tab: int, json: bytes) -> None:
        """A tab sent messages."""
        self._guarded(lambda: self._tabs.receive(tab, json))

    def closed(self, tab: int) -> None:
        """A tab went away."""
        self._tabs.close(tab)

    def tick(self) -> None:
        """The time asked for by `WakeAt` has come."""
        self._wake_at = None

    def effects(self) -> list[Effect]:
        """Do all that follows from the events so far, and say what the world is to do."""
        while self._deadlines and self._deadlines[0] <= self.now:
            if alarm := self._alarms.pop(heapq.heappop(self._deadlines), None):
                alarm.changed()
        self._settle()
        while self._deadlines and self._deadlines[0] not in self._alarms:
            heapq.heappop(self._deadlines)
        if self._deadlines and self._deadlines[0] != self._wake_at:
            self._wake_at = self._deadlines[0]
            self._effects.append(WakeAt(self._wake_at))
        effects, self._effects = [*self._tabs.flush(), *self._effects], []
        return effects

    def _settle(self) -> None:
        for _ in range(MAX_STEPS):
            if self._tasks.ready:
                self._tasks.step()
            elif queue := self._reactions or self._last_reactions or self._afterwards:
                self._guarded(queue.popleft())
            else:
                return
        self._effects.append(Fault("reactions keep waking each other"))

    # For features

    def on(self, kind: type[E], handler: Callable[[E], object]) -> None:
        """Call `handler` with each event of this kind."""
        self._handlers[kind].append(handler)

    def on_loss(self, handler: Callable[[], object]) -> None:
        """Call `handler` whenever the stream ends or cannot be opened."""
        self._on_loss.append(handler)

    def dispatch(self, event: Event) -> None:
        """Hand an event to those who listen for it."""
        for handler in self._handlers[type(event)]:
            self._guarded(partial(handler, event))

    def react(self, reaction: Callable[[], object], *, last: bool = False) -> Callable[[], None]:
        """Run `reaction` soon, and again whenever what it read changes. Returns what stops that."""
        queue = self._last_reactions if last else self._reactions
        derived = Derived(lambda: self._guarded(reaction), lambda: queue.append(derived.refresh))
        queue.append(derived.refresh)
        return derived.close

    def when_settled(self, action: Callable[[], object]) -> None:
        """Run `action` once, after the reactions that are due."""
        self._afterwards.append(action)

    @contextmanager
    def holding(self, get: Callable[[], T]) -> Iterator[T]:
        """Keep a `resource` for the length of a `with` block."""
        holder = Derived(get)
        try:
            with untracked():
                held = holder.get()
            yield held
        finally:
            holder.close()

    def passed(self, deadline: int) -> bool:
        """Whether a time has come. Whoever asks too early is woken when it does."""
        if self.now < deadline:
            if deadline not in self._alarms:
                self._alarms[deadline] = Signal(partial(self._alarms.pop, deadline, None))
                heapq.heappush(self._deadlines, deadline)
            self._alarms[deadline].read()
        return self.now >= deadline

    def spawn(self, coroutine: Coroutine[Any, Any, T]) -> Promise[T]:
        """Run a coroutine in the background. `Refused` ends it quietly; other errors are reported."""
        outcome = self._tasks.start(coroutine)
        outcome.then(lambda: outcome.error and self.explain(outcome.error))
        return outcome

    async def until(self, probe: Callable[[], T | None], timeout: int | None = None) -> T | None:
        """Wait until `probe` gives something true, and return that; None after `timeout` milliseconds."""
        outcome: Promise[T | None] = Promise()
        deadline = None if timeout is None else self.now + timeout

        def check() -> None:
            try:
                if found := probe():
                    outcome.resolve(found)
                elif deadline is not None and self.passed(deadline):
                    outcome.resolve(None)
            except Exception as error:
                outcome.reject(error)

        stop = self.react(check)
        try:
            return await outcome
        finally:
            stop()

    async def sleep(self, milliseconds: int) -> None:
        await self.until(lambda: None, milliseconds)

    async def call(self, call: Call[T]) -> T:
        """Ask the bridge. Raises `Away` if it is not there, and `Refused` with its reason if it says no."""
        if self._frames is None:
            raise Away
        route, body = f"/api/{codec.tag(type(call))}", msgspec.msgpack.encode(call)
        status, reply = await self._ask(lambda id: Post(id, route, body))
        if status != 200:
            self._failed()
            raise Refused(reply.decode(errors="replace")) if status else Away()
        return cast("T", codec.reply_decoder(type(call)).decode(reply))

    async def cache_get(self, key: str, kind: type[T]) -> T | None:
        """What `cache_put` stored, if it is still there and still has this shape."""
        status, data = await self._ask(lambda id: CacheGet(id, key))
        try:
            return msgspec.msgpack.decode(data, type=kind) if status == 200 else None
        except msgspec.MsgspecError:
            return None

    def cache_put(self, key: str, value: object) -> None:
        """Store a value in the browser, or with None delete it. Put the format's version in the key."""
        self._effects.append(CachePut(key, None if value is None else msgspec.msgpack.encode(value)))

    def require_live(self) -> None:
        """Refuse while the bridge is away: nothing that acts on a chat is kept for later."""
        if not self.live.get():
            raise Away

    def explain(self, error: Exception) -> str:
        """What to tell the user about an error. One that is a bug is also reported."""
        if isinstance(error, Refused):
            return str(error)
        self._effects.append(Fault("".join(traceback.format_exception(error))))
        return f"Something went wrong in talkboard: {type(error).__name__}: {error}"

    def _failed(self) -> None:
        """Have `again` change: soon, or later and later while calls keep failing."""
        if self._retry and not self._retry.done:
            return
        repeated = self.now < self._retry_at + self._retry_after
        self._retry_after = min(2 * self._retry_after, LAST_RETRY) if repeated else FIRST_RETRY
        self._retry_at = self.now + self._retry_after
        self._retry = self.spawn(self.sleep(self._retry_after))
        self._retry.then(self.again.changed)

    def _ask(self, effect: Callable[[int], Effect]) -> Promise[tuple[int, bytes]]:
        id = next(self._ids)
        self._asked[id] = Promise()
        self._effects.append(effect(id))
        return self._asked[id]

    def _guarded(self, action: Callable[[], object]) -> None:
        try:
            action()
        except Exception as error:
            self.explain(error)
