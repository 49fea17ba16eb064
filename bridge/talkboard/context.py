"""All that a feature of the bridge may use. Each feature is a package with an `install(context)`."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any, Protocol, TypeVar

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from talkboard.chats import Chats
from talkboard.claude import Claude
from talkboard.settings import Settings
from talkboard_wire.base import Call, Event, Verb
from talkboard_wire.session import Trouble, Troubles

SomeCall = TypeVar("SomeCall", bound=Call[Any])
SomeVerb = TypeVar("SomeVerb", bound=Verb)
Result = dict[str, Any]
Hook = Callable[[], Awaitable[None]]

log = logging.getLogger("talkboard")


class StepRun(Protocol):
    """What the handler of a verb knows of its step."""

    @property
    def plan(self) -> str:
        """The id of the plan."""

    @property
    def id(self) -> str:
        """The id of the step, within its plan."""

    def result_of(self, step: str) -> Result:
        """The result of another step of the plan. Fails unless that step is done."""

    async def add(self, result: Result) -> None:
        """Merge into this step's result, while it runs or at any time after: on disk, then pushed."""


class Context:
    """One for each run of the bridge. Use it from the event loop only."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.chats = Chats()
        self.claude = Claude(settings, self.chats)
        self.calls: dict[type[Call[Any]], Callable[[Any], Awaitable[Any]]] = {}
        self.verbs: dict[type[Verb], Callable[[Any, StepRun], Awaitable[Result]]] = {}
        self.replays: list[Callable[[], Iterable[Event]]] = [lambda: [self.troubles()]]
        self.subscribers: list[Callable[[Event], None]] = []
        self.local_routes: list[Route] = []
        self._start_hooks: list[Hook] = []
        self._stop_hooks: list[Hook] = []
        self._troubles: dict[str, str] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

    def call(self, kind: type[SomeCall], handler: Callable[[SomeCall], Awaitable[Any]]) -> None:
        """Answer `POST /api/<tag>`. The handler returns the declared reply, or raises a `Failure`."""
        self.calls[kind] = handler

    def verb(self, kind: type[SomeVerb], handler: Callable[[SomeVerb, StepRun], Awaitable[Result]]) -> None:
        """Run the steps that have this verb. The handler returns a result, or raises a `Failure`."""
        self.verbs[kind] = handler

    def local_route(self, method: str, path: str, endpoint: Callable[[Request], Awaitable[Response]]) -> None:
        """Serve a route on the private Unix socket."""
        self.local_routes.append(Route(path, endpoint, methods=[method]))

    def publish(self, event: Event) -> None:
        """Push an event on every open stream."""
        for subscriber in self.subscribers:
            subscriber(event)

    def replay(self, present: Callable[[], Iterable[Event]]) -> None:
        """Send what `present` returns on each stream that opens, before `Synced`."""
        self.replays.append(present)

    def trouble(self, id: str, message: str | None) -> None:
        """Show what is wrong with the machine and what to do about it, or with None, take that back."""
        if self._troubles.get(id) == message:
            return
        if message is None:
            del self._troubles[id]
        else:
            self._troubles[id] = message
        self.publish(self.troubles())

    def troubles(self) -> Troubles:
        """All that is wrong now."""
        return Troubles([Trouble(id, message) for id, message in self._troubles.items()])

    def on_start(self, hook: Hook) -> None:
        """Await `hook` before the first request is answered. Anything slow belongs in `spawn`."""
        self._start_hooks.append(hook)

    def on_stop(self, hook: Hook) -> None:
        """Await `hook` when the bridge stops, after spawned tasks and running steps were cancelled."""
        self._stop_hooks.append(hook)

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Run a task in the background until it ends or the bridge stops. An error in it is logged."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)
        return task

    async def start(self) -> None:
        """Run the start hooks."""
        for hook in self._start_hooks:
            await hook()

    async def stop(self) -> None:
        """Cancel what was spawned and run the stop hooks."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for hook in reversed(self._stop_hooks):
            try:
                await hook()
            except Exception:
                log.exception("A part of the bridge did not stop cleanly.")

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed.", exc_info=error)
