"""One stream's place in the transcripts that it follows."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from talkboard.files.transcripts import Transcript, Transcripts
from talkboard_wire.base import Event
from talkboard_wire.files import FileStat, Grew, SideFiles

SESSION = re.compile(r"[A-Za-z0-9_-]{1,200}")


class Follower:
    """Changes merge until the stream takes them, so a slow reader costs no memory."""

    def __init__(self, transcripts: Transcripts, wake: Callable[[], None]) -> None:
        self._transcripts = transcripts
        self._wake = wake
        self._followed: dict[str, Transcript] = {}
        self._told: dict[str, Grew] = {}
        self._grown: dict[str, None] = {}
        self._side: dict[str, set[str]] = {}
        self._closed = False

    def follow(self, start: list[str], stop: list[str]) -> None:
        """Stop some sessions and start others. Starting one anew sends its present state again."""
        for session in stop:
            if transcript := self._followed.pop(session, None):
                self._transcripts.leave(transcript, self)
                for pending in (self._told, self._grown, self._side):
                    pending.pop(session, None)
        for session in [] if self._closed else filter(SESSION.fullmatch, start):
            transcript = self._followed[session] = self._transcripts.join(session, self)
            self._told.pop(session, None)
            self.grew(session)
            if transcript.side and transcript.side.files:
                self.side_changed(session, list(transcript.side.files))

    def close(self) -> None:
        """Stop all."""
        self._closed = True
        self.follow([], list(self._followed))

    def grew(self, session: str) -> None:
        """A transcript may have changed."""
        self._grown[session] = None
        self._wake()

    def side_changed(self, session: str, paths: list[str]) -> None:
        """Side files have changed."""
        self._side.setdefault(session, set()).update(paths)
        self._wake()

    def take(self) -> Event | None:
        """The next event that is due. Live changes go before first looks, which are large."""
        while self._grown:
            session = next((each for each in self._grown if each in self._told), next(iter(self._grown)))
            del self._grown[session]
            transcript = self._followed[session]
            if not transcript.searching and (event := transcript.since(self._told.get(session))):
                self._told[session] = replace(event, tail=b"")
                return event
        if not self._side:
            return None
        session, paths = self._side.popitem()
        side = self._followed[session].side
        files = side.files if side else {}
        return SideFiles(session, [files.get(path, FileStat(path, None, 0)) for path in sorted(paths)])
