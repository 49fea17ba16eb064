"""One chat's engine: its parts, and what happens when a window opens or speaks."""

import logging
import os
from collections import deque
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from . import registry
from .browser import Browser
from .bus import envelope
from .bus.envelope import Command
from .bus.windows import Window
from .chat import Chat
from .companion import Companion
from .data import Json, Refusal, encode, now_ms
from .exchange import Exchange
from .home import read_config
from .host import Host
from .manifest import Unique
from .sessions import Sessions
from .status import StatusFile

if TYPE_CHECKING:
    from .runner import Runner
    from .store import Store

SAVED_ON_BOARD = 20

log = logging.getLogger(__name__)


class Engine:
    """Holds the state that the tools and the host's routes share."""

    def __init__(self, home: Path, project: Path) -> None:
        self.home = home
        self.project = project
        self.chat = Chat()
        self.status = StatusFile(home, self._describe)
        self.exchange = Exchange(self.status.touch)
        self.companion = Companion(home)
        self.sessions = Sessions(home, project)
        self.browser = Browser(home)
        self.host = Host(self)
        self.uploads: deque[Json] = deque(maxlen=50)
        self.plan: Json | None = None

    @cached_property
    def runner(self) -> "Runner":
        """Runs programs in a sandbox."""
        from .runner import Runner

        return Runner(self.home)

    @cached_property
    def store(self) -> "Store":
        """Installs uniques."""
        from .store import Store

        return Store(self.home)

    @property
    def handoff(self) -> str:
        """What a window does once it is sent to Claude: `close` or `stay`."""
        try:
            return read_config(self.home).handoff
        except Refusal:  # with unreadable settings, keep the person's work on screen
            return "stay"

    def find(self, name: str) -> Unique:
        """The valid unique called `name`."""
        return registry.find(self.home, self.project, name)

    async def open_window(self, unique: Unique, window_id: str | None = None) -> Window:
        """Make a window, and have its unique served."""
        if "entry" not in unique.manifest:
            raise Refusal(f"{unique.name} has only a native pane, and this engine shows web pages")
        await self.host.origin_of(unique)
        window = self.exchange.windows.create(unique, window_id, now_ms())
        self.exchange.changed()
        return window

    async def url_of(self, window: Window, args: Json | None = None) -> str:
        """The address that shows a window. Arguments cannot displace its id and token."""
        fragment = {"w": window.id, "t": window.token}
        for key, value in (args or {}).items():
            fragment.setdefault(key, value if isinstance(value, str) else encode(value).decode())
        return f"{await self.host.origin_of(window.unique)}/u/{window.unique.name}/#{urlencode(fragment)}"

    def resume(self, window: Window, record: Json) -> Json:
        """Tie a window to a saved session, and queue the command that restores it."""
        window.session = record["id"]
        restore = window.unique.session_type("restore")
        data = {"session": {"id": record["id"], "resumed": True}, **_without_session(record["data"])}
        self.exchange.post(Command(restore, data, to=window.id))
        return {**{key: record.get(key) for key in ("id", "at", "label", "summary")}, "restore": restore}

    def receive(self, window: Window, raw: Any) -> None:
        """Take one event from a page."""
        now = now_ms()
        event = envelope.from_page(raw, window.sender, now)
        self.exchange.windows.touch(window, now)
        if isinstance(data := event["data"], dict):
            self._act_on(window, event["type"], data)
            for role in ("export", "snapshot"):
                if event["type"] == window.unique.session_type(role):
                    data = _without_session(data)
                    event["data"] = {"session": self._save(window, role, data), **data}
                    break
        self.exchange.publish(window, event)

    def _act_on(self, window: Window, kind: str, data: Json) -> None:
        try:
            if kind == "lip.ready":
                viewport = data.get("viewport")
                window.ready = True
                window.viewport = viewport if len(encode(viewport)) < 100 else None
            elif kind == "entity.profile":
                self.companion.observe(data, window.counters)
            elif kind == "entity.secret":
                self.companion.found_secret(data.get("name"))
            elif kind == "chat.message" and "attachments" in data:
                listed = data["attachments"] if isinstance(data["attachments"], list) else []
                data["attachments"] = [item for item in listed if self._is_upload(window, item)]
        except (Refusal, OSError) as error:  # the event still reaches Claude
            log.warning("%s was not recorded: %s", kind, error)

    def _is_upload(self, window: Window, attachment: Any) -> bool:
        """Claude reads what is attached, so a page may attach only what it uploaded."""
        with suppress(TypeError, KeyError, ValueError, OSError):
            path = Path(attachment["path"])
            return path.parent == self.home / "uploads" / window.unique.name and path.is_file()
        return False

    def _save(self, window: Window, role: str, data: Json) -> Json:
        """Save a window's content. Only an export that is safely on disk closes it."""
        try:
            record = self.sessions.save(window, role, data, self.chat.session_id)
        except (Refusal, OSError) as error:
            self.toast(window, f"This session was not saved: {error}", "error")
            return {"saved": False, "handoff": False, "error": str(error)}
        if role == "snapshot":
            return {"id": record["id"], "saved": True}
        closes = self.handoff == "close"
        if closes:
            farewell = {
                "reason": "handoff",
                "text": "Sent to Claude. The answer is in your chat.",
                "ms": 1400,
            }
            self.exchange.post(Command("session.close", farewell, to=window.id))
        return {"id": record["id"], "handoff": closes, "saved": True, "summary": record["summary"]}

    def toast(self, window: Window, text: str, level: str) -> None:
        """Tell the person something in a window."""
        self.exchange.post(Command("ui.toast", {"text": text, "level": level, "ttl": 12_000}, to=window.id))

    def _describe(self) -> Json:
        unread = self.exchange.ring.unread_by_sender()
        saved = [record for record in self.sessions.newest() if record.get("project") == str(self.project)]
        if saved:
            self.host.reserve()  # the board may ask to resume one
        return {
            "pid": os.getpid(),
            "chatPid": self.chat.pid,
            "sessionId": self.chat.session_id,
            "cwd": str(self.project),
            "windows": [
                {**window.brief(), "title": window.unique.manifest["title"], "unread": unread[window.sender]}
                for window in self.exchange.windows.open.values()
            ],
            "plan": self.plan,
            "saved": [
                {key: record.get(key) for key in ("id", "unique", "label", "summary", "at", "sessionId")}
                for record in saved[:SAVED_ON_BOARD]
            ],
        }

    def close(self) -> None:
        """Leave nothing behind."""
        if "runner" in vars(self):
            self.runner.close()
        if "store" in vars(self):
            self.store.close()
        self.browser.close()
        self.status.close()
        self.host.close()


def _without_session(data: Json) -> Json:
    return {key: value for key, value in data.items() if key != "session"}
