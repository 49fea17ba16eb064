"""The chats that once ran in a board's folder, found by their titles and first prompts."""

import re
from contextlib import suppress

import msgspec

from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chats
from talkboard_core.chats.folders import within
from talkboard_core.kernel import Core, Refused, Signal, Value, View, resource, topic
from talkboard_core.reading.rewinds import RESULT
from talkboard_core.reading.rows import name_of
from talkboard_core.search.text import fold, words_of
from talkboard_core.transcripts.facts import Facts
from talkboard_core.transcripts.follow import Transcripts
from talkboard_core.transcripts.history import OPENING
from talkboard_core.transcripts.records import ECHOES, parse
from talkboard_wire.files import FileStat, Grep, ListTranscripts

MAX_CHATS = 2000
TITLE_BYTES = 8 * 1024 * 1024  # titles are written again and again, so the end of a file has the latest
SHOWN = 8
BATCH = 25
_TITLES = [b'"custom-title"', b'"agent-name"', b'"ai-title"']
_SLUG_LENGTH = 200  # Claude Code cuts a longer folder's name, and adds a hash


class EndedChat(View, frozen=True):
    session: str
    title: str
    at: int


class EndedChats(View, frozen=True):
    chats: list[EndedChat]
    complete: bool


class _Label(msgspec.Struct, frozen=True, array_like=True):
    size: int
    modified: int
    folder: str
    title: str
    prompt: str


class Archive:
    """The labels of a folder's transcripts, by session. A file is read again only if it has changed."""

    def __init__(self, core: Core, folder: str) -> None:
        self._core, self._folder = core, folder
        self._labels: dict[str, _Label] = {}
        self._changed = Signal()
        self._closed = False
        self.complete = Value(False)
        core.spawn(self._read())

    def close(self) -> None:
        self._closed = True

    def labels(self) -> dict[str, _Label]:
        self._changed.read()
        return self._labels

    async def _read(self) -> None:
        core, key = self._core, f"ended/1/{self._folder}"
        known = await core.cache_get(key, dict[str, _Label]) or {}
        # Claude Code counts UTF-16 units, so an emoji becomes two dashes.
        slug = re.sub(r"[^A-Za-z0-9]", lambda found: "--" if found[0] > "\uffff" else "-", self._folder)
        try:
            listed = await core.call(ListTranscripts(slug[:_SLUG_LENGTH], MAX_CHATS))
            files = {name_of(f.path): f for f in reversed(listed) if not name_of(f.path).startswith("agent-")}
            self._labels = {session: label for session, label in known.items() if session in files}
            self._changed.changed()
            stale = [(s, f) for s, f in reversed(files.items()) if s not in known or known[s].size != f.size]
            for count, (session, file) in enumerate(stale, 1):
                if self._closed:
                    break
                with suppress(Refused):
                    self._labels[session] = await self._label(file)
                if count < BATCH or not count % BATCH:
                    self._changed.changed()
            if stale:
                core.cache_put(key, self._labels)
        finally:
            self._changed.changed()
            self.complete.set(True)

    async def _label(self, file: FileStat) -> _Label:
        scan = self._core[Transcripts].scan
        facts, folder, size, position = Facts(), "", file.size or 0, 0
        while not facts.first_prompt and position < min(size, OPENING):
            call = Grep(file.path, position, OPENING, [b'"user"'], [*ECHOES, RESULT], 8192)
            found = await scan(call)
            for offset, line in found.lines:
                if record := parse(line):
                    facts.add_opening(record, offset)
                    folder = folder or record.cwd or ""
            position = found.end if found.lines else size
        titles = await scan(Grep(file.path, max(0, size - TITLE_BYTES), size, _TITLES, ECHOES))
        for offset, line in titles.lines:
            if record := parse(line):
                facts.add(record, offset)
        prompt = facts.first_prompt.value if facts.first_prompt else ""
        return _Label(size, file.modified, folder, facts.title or "", prompt)


@resource
def _archive(core: Core, folder: str) -> Archive:
    return Archive(core, folder)


@topic
def ended_chats(core: Core, board: str, query: str) -> EndedChats:
    """Ended chats of the board's folder that have no card, newest first."""
    boards, words = core[Boards], words_of(query)
    if not (found := boards.get(board)) or not core.live.get():
        return EndedChats([], complete=True)
    archive = _archive(core, found.folder)
    taken = {session for card in boards.card_ids(board) for session in boards.chat(board, card).sessions}
    taken.update(core[Chats].present())
    chats = [
        EndedChat(session, label.title, label.modified)
        for session, label in archive.labels().items()
        if label.title and session not in taken and within(label.folder, found.folder)
        if all(
            word in fold(f"{label.title} {label.prompt}") or word in (session, session[:8]) for word in words
        )
    ]
    return EndedChats(sorted(chats, key=lambda chat: -chat.at)[:SHOWN], archive.complete.get())
