"""The bus with a clock: waiting for events, acks and replies, and telling windows when Claude listens."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from .bus import envelope
from .bus.envelope import Command
from .bus.ring import CLAUDE, HOOK, Batch, Ring
from .bus.windows import Window, Windows
from .data import Json, Refusal, clamp, now_ms

MAX_WAIT_MS = 100_000
MAX_READ = 200
ACK_SECONDS = 5
REPLY_GRACE_SECONDS = 0.15
_PONG = "lip.pong"

Watcher = Callable[[Window, Json], bool]


class Exchange:
    """One chat's events and commands. It has no timer running unless something is due."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self.ring = Ring()
        self.windows = Windows()
        self.commands_sent = 0
        self.listening = False
        self._on_change = on_change
        self._changed = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None
        self._watchers: list[Watcher] = []
        self._open_waits = 0
        self._listening_until = 0
        self._reported: Counter[str] = Counter()

    def changed(self) -> None:
        """Do what has fallen due, and wake everyone who waits."""
        now = now_ms()
        for window in self.windows.sweep(now):
            closed = {"windowId": window.id, "unique": window.unique.name}
            self.ring.add(envelope.up(window.sender, "session.closed", closed, now), now)
        listening = self._open_waits > 0 or now < self._listening_until
        if listening != self.listening:
            self.listening = listening
            for window in self.windows.open.values():
                if window.streams:
                    self.windows.post(envelope.down("host", self.listening_command(), now), window.id)
        if self._timer:
            self._timer.cancel()
        due = [at for at in (self.windows.next_expiry(), self._listening_until) if at and at > now]
        self._timer = (
            asyncio.get_running_loop().call_later((min(due) - now) / 1000, self.changed) if due else None
        )
        self._changed.set()
        self._changed = asyncio.Event()
        self._on_change()

    def listening_command(self) -> Command:
        """What tells a window whether Claude is listening."""
        return Command("session.listening", {"on": self.listening, "at": now_ms()})

    async def until(self, condition: Callable[[], object], seconds: float) -> bool:
        """Wait for `condition` to hold, and return whether it does."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._changed.wait()
        return bool(condition())

    def publish(self, window: Window, event: Json) -> None:
        """Put an event in the ring, unless it is a pong or an ack that someone is waiting for."""
        consumed = [watcher(window, event) for watcher in self._watchers]
        if event["type"] != _PONG and not any(consumed):
            self.ring.add(event, now_ms())
        self.changed()

    def raise_event(self, window: Window, kind: str, data: Json) -> None:
        """Publish the host's own event in a window's name."""
        self.publish(window, envelope.up(window.sender, kind, data, now_ms()))

    @contextmanager
    def _watching(self, watcher: Watcher) -> Iterator[None]:
        self._watchers.append(watcher)
        try:
            yield
        finally:
            self._watchers.remove(watcher)

    def post(self, command: Command, sender: str = "host") -> Json:
        """Send a command down: `{id, delivered, queued}`."""
        result = self.windows.post(envelope.down(sender, command, now_ms()), command.to)
        self.commands_sent += 1
        self.changed()
        return result

    async def post_all(self, commands: Sequence[Command], sender: str) -> list[Json]:
        """Send commands in order, then wait for the acks that were asked for."""
        results: list[Json] = []
        awaited: dict[str, Json] = {}
        acks: dict[str, Any] = {}
        for command in commands:
            try:
                if not envelope.TYPE.fullmatch(command.type) and sender == "claude":
                    raise Refusal("bad type")
                result = self.post(command, sender)
            except Refusal as refusal:
                results.append({"type": command.type, **refusal.body})
                continue
            results.append(result)
            if command.ack:
                result["ack"] = None
                if result["delivered"]:
                    awaited[result["id"]] = result

        def take_ack(window: Window, event: Json) -> bool:
            result = awaited.get(event.get("re", ""))
            if event["type"] != "lip.ack" or result is None or window.id not in result["delivered"]:
                return False
            acks.setdefault(result["id"], event["data"])
            return True

        with self._watching(take_ack):
            await self.until(lambda: len(acks) == len(awaited), ACK_SECONDS)
        for command_id, result in awaited.items():
            result["ack"] = acks.get(command_id, {"ok": False, "error": "timeout"})
        return results

    async def ask(self, command: Command, reply_type: str, timeout_ms: int) -> Json:
        """Send a command and return its answer: an event with its `re`, failing that one with none."""
        sent = self.post(command, "claude")
        if not sent["delivered"]:
            raise Refusal("no connected window", queued=sent["queued"])
        replies: dict[str | None, tuple[int, Json]] = {}

        def note_reply(window: Window, event: Json) -> bool:
            addressed = event.get("re") in (None, sent["id"]) and window.id in sent["delivered"]
            if addressed and event["type"] == reply_type:
                replies.setdefault(event.get("re"), (self.ring.seq + 1, event))
            return False

        with self._watching(note_reply):
            if not await self.until(lambda: replies, clamp(timeout_ms, 0, MAX_WAIT_MS) / 1000):
                raise Refusal(f"no reply within {timeout_ms} ms", replyType=reply_type)
            await self.until(lambda: sent["id"] in replies, REPLY_GRACE_SECONDS)
        seq, reply = replies.get(sent["id"]) or replies[None]
        if reply_type != _PONG:  # which has no place in the ring
            self.ring.skip(HOOK, [seq])  # the model has it now
        return reply

    async def wait(self, cursor: str, wait_ms: int, types: Sequence[str] = ()) -> None:
        """Wait until `read` has something to return. Nothing is taken, so a cancelled wait loses nothing."""
        by_claude = cursor == CLAUDE
        if by_claude:
            self._listening_until = max(self._listening_until, now_ms() + (8000 if wait_ms > 0 else 3000))
        self._open_waits += by_claude
        self.changed()
        try:
            await self.until(lambda: self.ring.has(cursor, types), clamp(wait_ms, 0, MAX_WAIT_MS) / 1000)
        finally:
            self._open_waits -= by_claude
            self.changed()

    def read(self, cursor: str, most: int, types: Sequence[str] = ()) -> Batch:
        """Take unread events from a cursor."""
        self._on_change()
        return self.ring.read(cursor, clamp(most, 1, MAX_READ), types)

    def report(self, batch: Batch) -> Json:
        """A read as its caller sees it."""
        return {
            "events": batch.events,
            "cursor": batch.cursor,
            "pending": batch.pending,
            **({"lost": batch.lost} if batch.lost else {}),
            "windows": [window.brief() for window in self.windows.open.values()],
        }

    def news_of_drops(self) -> Json:
        """`{dropped: {cause: count}}` for commands dropped since this was last asked, or nothing."""
        fresh = self.windows.dropped - self._reported
        self._reported += fresh
        return {"dropped": dict(fresh)} if fresh else {}

    def describe_windows(self) -> list[Json]:
        """Every open window, in full."""
        return [
            {
                **window.brief(),
                "ready": window.ready,
                **({"viewport": window.viewport} if window.viewport else {}),
                "opened": window.opened,
                "lastSeen": window.last_seen,
                "listening": self.listening,
            }
            for window in self.windows.open.values()
        ]
