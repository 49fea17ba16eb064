"""The conversation with open tabs: what each one watches, and the intents that it sends."""

import inspect
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import msgspec

from talkboard_core.kernel import lenient
from talkboard_core.kernel.doors import INTENTS, TOPICS
from talkboard_core.kernel.effects import Tell
from talkboard_core.kernel.patches import diff

if TYPE_CHECKING:
    from talkboard_core.kernel.core import Core


class Watch(msgspec.Struct, tag="watch", tag_field="op"):
    """Answered by `{op: "patch", key, changes}` on each change, or `{op: "broken", key, message}`."""

    key: str
    topic: str
    args: dict[str, Any] = {}


class Unwatch(msgspec.Struct, tag="unwatch", tag_field="op"):
    key: str


class Do(msgspec.Struct, tag="do", tag_field="op"):
    """Answered by `{op: "done", id, value}` or `{op: "failed", id, message}`, after the patches it caused."""

    id: int
    intent: str
    args: dict[str, Any] = {}


_messages = msgspec.json.Decoder(list[Watch | Unwatch | Do])
_UNSENT = object()


class Tabs:
    """Keeps every tab's topics up to date."""

    def __init__(self, core: "Core") -> None:
        self._core = core
        self._watches: dict[tuple[int, str], Callable[[], None]] = {}
        self._patches: defaultdict[int, list[dict[str, Any]]] = defaultdict(list)
        self._answers: defaultdict[int, list[dict[str, Any]]] = defaultdict(list)

    def receive(self, tab: int, json: bytes) -> None:
        """Act on a tab's array of messages."""
        for message in lenient.decode(_messages, json):
            if isinstance(message, Do):
                self._core.spawn(self._do(tab, message))
                continue
            if stop := self._watches.pop((tab, message.key), None):
                # Later, so that what the next topic also needs is not thrown away in between.
                self._core.when_settled(stop)
            if isinstance(message, Watch):
                self._watches[tab, message.key] = self._watch(tab, message)

    def close(self, tab: int) -> None:
        for key in [key for key in self._watches if key[0] == tab]:
            self._watches.pop(key)()

    def flush(self) -> list[Tell]:
        """What there is to say, as one message for each tab."""
        told = [
            Tell(tab, msgspec.json.encode(self._patches[tab] + self._answers[tab]).decode())
            for tab in self._patches.keys() | self._answers.keys()
        ]
        self._patches.clear()
        self._answers.clear()
        return told

    def _watch(self, tab: int, watch: Watch) -> Callable[[], None]:
        sent: Any = _UNSENT

        def update() -> None:
            nonlocal sent
            if not self._core.ready.get() or self._watches.get((tab, watch.key)) is not stop:
                return
            try:
                value = TOPICS[watch.topic](self._core, watch.args)
            except Exception as error:
                sent = _UNSENT
                message = self._core.explain(error)
                self._patches[tab].append({"op": "broken", "key": watch.key, "message": message})
                return
            if changes := diff(sent, value):
                self._patches[tab].append({"op": "patch", "key": watch.key, "changes": changes})
            sent = value

        stop = self._core.react(update, last=True)
        return stop

    async def _do(self, tab: int, do: Do) -> None:
        try:
            await self._core.until(self._core.ready.get)
            value = INTENTS[do.intent](self._core, do.args)
            if inspect.isawaitable(value):
                value = await value
            answer = {"op": "done", "id": do.id, "value": value}
        except Exception as error:
            answer = {"op": "failed", "id": do.id, "message": self._core.explain(error)}
        self._answers[tab].append(answer)
