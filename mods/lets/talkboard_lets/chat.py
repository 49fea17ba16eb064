"""Which Claude Code chat this engine belongs to."""

import os
from functools import cached_property
from pathlib import Path

from .data import Refusal
from .home import read_json


class Chat:
    """A chat is known by its process, since `/clear` changes its session id and tells no server."""

    def __init__(self) -> None:
        self._registry = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser() / "sessions"
        self._first_session = os.environ.get("CLAUDE_CODE_SESSION_ID")
        self._parent = os.getppid()

    def _session_of(self, pid: int) -> str | None:
        try:
            session = read_json(self._registry / f"{pid}.json").get("sessionId")
        except Refusal:  # Claude Code is writing it
            return None
        return session if isinstance(session, str) else None

    @cached_property
    def pid(self) -> int:
        """The chat's process: the parent, unless a launcher stands between."""
        if not self._first_session or self._session_of(self._parent):
            return self._parent
        import psutil

        ancestors = (process.pid for process in psutil.Process().parents())
        return next((pid for pid in ancestors if self._session_of(pid) == self._first_session), self._parent)

    @property
    def session_id(self) -> str | None:
        """The chat's session at this moment."""
        return self._session_of(self.pid) or self._first_session
