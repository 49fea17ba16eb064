"""Each chat's newest entries, kept in the browser for when the bridge is away."""

from contextlib import suppress

import msgspec
from msgspec.structs import replace

from talkboard_core.chats.chat import Chat, Chats
from talkboard_core.kernel import Core, Refused, Service, Table
from talkboard_core.reading.conversation import conversation
from talkboard_core.reading.shapes import ChatEntry, ChatLog
from talkboard_core.transcripts.follow import Transcripts
from talkboard_wire.files import Grew

KEEP_AFTER = 4000  # a busy chat is stored no more often than this
REST = 500  # and this much less often for each that was just stored
PATIENCE = 20_000


class _Kept(msgspec.Struct):
    size: int
    modified: int
    entries: list[ChatEntry]


def _key(session: str) -> str:
    return f"recent/1/{session}"


async def recent_entries(core: Core, session: str) -> list[ChatEntry]:
    """A chat's newest entries, oldest first: from its transcript, or else as they were last stored."""
    chat = core[Chats].get(session)
    log = await core.until(lambda: not core.live.get() or _read(chat), PATIENCE)
    if isinstance(log, ChatLog) and not log.problem:
        return log.entries
    kept = await core.cache_get(_key(session), _Kept)
    return kept.entries if kept else []


def _read(chat: Chat) -> ChatLog | None:
    log = conversation(chat, None)
    return None if log.loading else log


def _at_rest(entry: ChatEntry) -> ChatEntry:
    return replace(entry, state="open") if entry.state in ("running", "waiting", "asking") else entry


class Recents(Service):
    """Stores the newest entries of every followed chat, a little after it changes."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._recalled: Table[str, list[ChatEntry]] = Table()
        self._asked: set[str] = set()
        self._changed: dict[str, tuple[int, int]] = {}
        self._keeping = False
        core.on(Grew, self._grew)

    def recalled(self, session: str) -> list[ChatEntry] | None:
        """What was stored, or None until that has been looked up."""
        if session not in self._asked:
            self._asked.add(session)
            self.core.spawn(self._recall(session))
        return self._recalled.get(session)

    def keep(self, session: str, entries: list[ChatEntry], size: int = 0, modified: int = 0) -> None:
        resting = [_at_rest(entry) for entry in entries]
        self.core.cache_put(_key(session), _Kept(size, modified, resting))
        if session in self._asked:
            self._recalled.set(session, resting)

    async def _recall(self, session: str) -> None:
        kept = await self.core.cache_get(_key(session), _Kept)
        self._recalled.set(session, kept.entries if kept else [])

    def _grew(self, event: Grew) -> None:
        if event.path:
            self._changed[event.session] = event.size, event.modified
            if not self._keeping:
                self._keeping = True
                self.core.spawn(self._keep_all())

    async def _keep_all(self) -> None:
        try:
            changed: dict[str, tuple[int, int]] = {}
            while self._changed:
                await self.core.sleep(KEEP_AFTER + REST * min(len(changed), 30))
                changed, self._changed = self._changed, {}
                for session, (size, modified) in changed.items():
                    with suppress(Refused):
                        await self._keep_one(session, size, modified)
        finally:
            self._keeping = False

    async def _keep_one(self, session: str, size: int, modified: int) -> None:
        kept = await self.core.cache_get(_key(session), _Kept)
        if self.core[Transcripts].peek(session) and not (
            kept and (kept.size, kept.modified) == (size, modified)
        ):
            entries = await recent_entries(self.core, session)
            if entries and self.core.live.get():
                self.keep(session, entries, size, modified)
