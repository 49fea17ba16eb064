"""The mods that are connected: one to a chat."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from talkboard.failure import Failure
from talkboard_wire.base import Data, Event
from talkboard_wire.mod import Answer, ModChat, ModReport

SILENCE_SECONDS = 15  # a mod that has no call open for this long has gone


class Outcome(Data, frozen=True):
    """That a mod took an order, or how it ended."""

    id: str
    finished: bool
    problem: str | None = None


@dataclass
class Link:
    """One loaded mod. `instance` is its own random id, which outlasts a change of session."""

    instance: str
    session: str
    report: ModReport
    orders: list[dict[str, Any]] = field(default_factory=list)  # not fetched yet
    listeners: dict[str, Callable[[Outcome], Awaitable[None]]] = field(default_factory=dict)  # by order
    answers: dict[str, Answer] = field(default_factory=dict)  # by nonce, while the request is listed
    gone: bool = False
    expiry: asyncio.TimerHandle | None = None
    _change: asyncio.Event = field(default_factory=asyncio.Event)

    def changed(self) -> None:
        """Wake whatever waits in `until`."""
        self._change.set()
        self._change.clear()

    async def until(self, ready: Callable[[], object]) -> None:
        """Wait until `ready` is true or the mod has gone."""
        while not (self.gone or ready()):
            await self._change.wait()

    def lists(self, nonce: str) -> bool:
        """Whether the chat still waits on this request."""
        return any(request.nonce == nonce for request in self.report.requests)


class Links:
    """Keeps the links, and tells every stream of each change."""

    def __init__(self, publish: Callable[[Event], None]) -> None:
        self._publish = publish
        self.by_instance: dict[str, Link] = {}
        self.by_session: dict[str, Link] = {}

    def present(self) -> list[Event]:
        """What a new stream is told."""
        return [ModChat(link.session, link.report) for link in self.by_session.values()]

    def of(self, session: str) -> Link:
        """The mod of a session. Fails if it has none."""
        if link := self.by_session.get(session):
            return link
        raise Failure("This chat has ended, or does not have talkboard's mod.")

    def hear(self, instance: str, session: str, report: ModReport) -> Link | None:
        """Take a report. None if another mod already speaks for that session."""
        link = self.by_instance.get(instance)
        if self.by_session.get(session, link) is not link:
            if link:
                self.drop(link)
            return None
        news = link is None or (link.session, link.report) != (session, report)
        if link is None:
            link = self.by_instance[instance] = Link(instance, session, report)
            self.expect(link)
        elif link.session != session:
            self._leave_session(link)
        link.session, link.report = session, report
        link.answers = {nonce: answer for nonce, answer in link.answers.items() if link.lists(nonce)}
        self.by_session[session] = link
        link.changed()
        if news:
            self._publish(ModChat(session, report))
        return link

    def keep(self, link: Link) -> None:
        """The mod has a call open, so its connection tells whether it lives."""
        if link.expiry:
            link.expiry.cancel()

    def expect(self, link: Link) -> None:
        """Drop the mod unless it calls again soon."""
        self.keep(link)
        link.expiry = asyncio.get_running_loop().call_later(SILENCE_SECONDS, self.drop, link)

    def drop(self, link: Link) -> None:
        """Forget a mod that has gone."""
        self.keep(link)
        if not link.gone:
            link.gone = True
            link.changed()
            del self.by_instance[link.instance]
            self._leave_session(link)

    def _leave_session(self, link: Link) -> None:
        del self.by_session[link.session]
        self._publish(ModChat(link.session, None))
