"""Which files are counted for a chat, and whose turn it is to be read."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from talkboard_core.chats.chat import Chat
from talkboard_core.kernel import Core, Refused, Service, Table, memo, resource
from talkboard_core.spend.book import LATELY, Book, Extent
from talkboard_core.spend.replies import Claims
from talkboard_core.subagents.sides import Sides
from talkboard_core.transcripts.follow import Transcripts
from talkboard_wire.files import FileStat, Grep, ListTranscripts

SETTLE = 300  # a change is drawn before it is counted, and a burst is read in one go
MAX_BESIDE = 20_000


class _Queue:
    """Books that are read one slice at a time, in turns, for as long as they are `due`."""

    def __init__(
        self, core: Core, due: Callable[[Book], bool], read: Callable[[Book], Awaitable[None]], pause: int = 0
    ) -> None:
        self._core, self._due, self._read, self._pause = core, due, read, pause
        self._books: dict[Book, None] = {}
        self._running = False

    def offer(self, book: Book) -> None:
        if self._due(book):
            self._books[book] = None
            if not self._running:
                self._running = True
                self._core.spawn(self._run())

    async def _run(self) -> None:
        try:
            await self._core.sleep(self._pause)
            while self._books:
                del self._books[book := next(iter(self._books))]
                with suppress(Refused):  # it is offered again when its file changes, or in a while
                    await self._read(book)
        finally:
            self._running = False


class _Whole:
    """Has all of a book's history counted, for as long as it is held."""

    def __init__(self, book: Book) -> None:
        self._book = book
        book.whole.set(True)

    def close(self) -> None:
        self._book.whole.set(False)


class Counting(Service):
    """A file is counted while a topic reads its book. At most two calls are under way for all of them."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._claims = Claims()
        self._beside: Table[str, list[FileStat]] = Table()  # by session; see `Trail.agents_beside`
        self._asked_beside: set[str] = set()
        self._appends = _Queue(core, lambda book: book.behind, self._read_on, SETTLE)
        self._history = _Queue(core, lambda book: book.wants_history, self._read_back)

    @resource
    def book(self, session: str, side: str) -> Book:
        """The book of a session's own transcript or, given a path, of one of its subagents'."""
        locate = partial(self._side_extent, session, side) if side else partial(self._extent, session)
        return Book(self.core, side or session, self._claims, locate, self._offer)

    @memo
    def recent(self, chat: Chat) -> list[Book]:
        """The books of a chat's present session, and of its subagents that wrote lately."""
        transcript = chat.transcript
        session = transcript.session if transcript else chat.session
        sides = self._sides(session).values()
        fresh = [file.path for file in sides if file.modified > self.core.now - LATELY]
        return [self.book(session, side) for side in ("", *fresh)]

    @memo
    def whole(self, chat: Chat) -> list[Book]:
        """The books of all of a chat's sessions and subagents, to be counted back to their starts."""
        books = [self.book(s, side) for s in chat.sessions for side in ("", *self._sides(s))]
        for book in books:
            self._whole(book)
        return books

    @memo
    def listed(self, chat: Chat) -> bool:
        """Whether `whole` has all of a chat's files."""
        found = [self._found_beside(session) for session in chat.sessions]
        return all(found) and all(transcript.loaded for transcript in chat.transcripts)

    @resource
    def _whole(self, book: Book) -> _Whole:
        return _Whole(book)

    @memo
    def _extent(self, session: str) -> Extent | None:
        transcript = self.core[Transcripts].find(session)
        if not transcript or not (file := transcript.file) or not file.path:
            return None
        return Extent(file.path, transcript.end, transcript.generation, tuple(transcript.now.calls))

    @memo
    def _sides(self, session: str) -> dict[str, FileStat]:
        """The files of a session's subagents, by path."""
        files = (*self.core[Sides].of[session].values(), *(self._beside.get(session) or ()))
        return {file.path: file for file in files if file.path.endswith(".jsonl")}

    @memo
    def _side_extent(self, session: str, path: str) -> Extent | None:
        file = self._sides(session).get(path)
        return Extent(path, file.size) if file and file.size else None

    def _found_beside(self, session: str) -> bool:
        if not self.book(session, "").trail.agents_beside or self._beside.get(session) is not None:
            return True
        self.core.again.read()
        if self.core.live.get() and session not in self._asked_beside and (extent := self._extent(session)):
            self._asked_beside.add(session)
            self.core.spawn(self._look_beside(session, extent.path.rpartition("/")[0]))
        return False

    async def _look_beside(self, session: str, folder: str) -> None:
        """Such a subagent's file is known by the session id in its first line."""
        try:
            listed = await self.core.call(ListTranscripts(folder.rpartition("/")[2], MAX_BESIDE))
            own = [
                file
                for file in listed
                if file.path.startswith(f"{folder}/agent-")
                and (await self.core.call(Grep(file.path, 0, 1, [session.encode()]))).lines
            ]
            self._beside.set(session, own)
        finally:
            self._asked_beside.discard(session)

    def _offer(self, book: Book) -> None:
        self._appends.offer(book)
        self._history.offer(book)

    async def _read_on(self, book: Book) -> None:
        await book.read_on()
        self._offer(book)

    async def _read_back(self, book: Book) -> None:
        await book.read_back()
        self._offer(book)
