"""The bodies of messages between chats: read from disk when wanted, or else from the browser's cache."""

from collections import OrderedDict, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from talkboard_core.kernel import Core, Refused, Service, Table
from talkboard_core.transcripts import mail
from talkboard_core.transcripts.follow import Transcripts
from talkboard_core.transcripts.records import Record, parse
from talkboard_core.transcripts.transcript import Transcript
from talkboard_wire.files import Read

KEPT_CHARACTERS = 24_000_000
BATCH_BYTES = 4 * 1024 * 1024
PAGE_BYTES = 2 * 1024 * 1024  # the bodies from this much of a transcript share a key in the cache
STORE_AFTER = 500


class Source(NamedTuple):
    """Where a body is. `id` is the id of the call that sent it, or else the message's own."""

    id: str
    session: str
    offset: int
    length: int


def _by_page(sources: Iterable[Source]) -> dict[str, list[Source]]:
    pages = defaultdict(list)
    for source in sources:
        pages[f"bodies/1/{source.session}/{source.offset // PAGE_BYTES}"].append(source)
    return pages


class Bodies(Service):
    """A bounded store of bodies by id."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._texts: Table[str, str] = Table()
        self._sizes: OrderedDict[str, int] = OrderedDict()
        self._size = 0
        self._wanted: list[Source] = []
        self._asked: set[str] = set()
        self._stored: set[Source] = set()
        self._unstored: set[Source] = set()
        self._storing = False
        core[Transcripts].listeners.append(self._appended)

    def get(self, source: Source) -> str | None:
        """A body. One that is not at hand is None, and is fetched."""
        text = self._texts.get(source.id)
        if text is None:
            self._path(source)  # so that the caller asks again when the file comes within reach
            self.core.again.read()
            if source.id not in self._asked:
                if not self._wanted:
                    self.core.spawn(self._fetch())
                self._wanted.append(source)
                self._asked.add(source.id)
        return text

    def store(self, sources: Iterable[Source]) -> None:
        """Copy these bodies to the browser's cache, in the background."""
        self._unstored.update(source for source in sources if source not in self._stored)
        if self._unstored and not self._storing:
            self._storing = True
            self.core.spawn(self._store())

    def _path(self, source: Source) -> str | None:
        transcript = self.core[Transcripts].peek(source.session)
        return transcript.file.path if transcript and self.core.live.get() and transcript.file else None

    def _appended(self, transcript: Transcript, offset: int, record: Record) -> None:
        """Keep what has just been said, so that an open conversation shows it without another read."""
        for block in record.blocks:
            if block.name == "SendMessage" and block.id:
                self._keep(block.id, mail.sent_text(record, block.id))

    async def _fetch(self) -> None:
        wanted, self._wanted = self._wanted, []
        missing = wanted
        try:
            # The bridge is asked again at the end, as it may have come back meanwhile.
            for look in (self._read, self._recall, self._read):
                found = await look(missing)
                for id, text in found.items():
                    self._keep(id, text)
                missing = [source for source in missing if source.id not in found]
        finally:
            self._asked -= {source.id for source in wanted}

    async def _read(self, sources: list[Source]) -> dict[str, str]:
        """The bodies that the bridge can give now."""
        wanted = [(source, path) for source in sources if (path := self._path(source))]
        found: dict[str, str] = {}
        while wanted:
            batch = [wanted.pop()]
            size = batch[0][0].length
            while wanted and (size := size + wanted[-1][0].length) <= BATCH_BYTES:
                batch.append(wanted.pop())
            try:
                lines = await self.core.call(
                    Read([(path, s.offset, s.offset + s.length) for s, path in batch])
                )
            except Refused:
                continue
            for (source, _), line in zip(batch, lines, strict=True):
                record = parse(line) or Record()
                # The file may have been cut or replaced since the offset was taken.
                if record.peer and source.id in (record.peer.msg_id, record.uuid, str(source.offset)):
                    found[source.id] = mail.received_text(record)
                elif any(block.id == source.id for block in record.blocks):
                    found[source.id] = mail.sent_text(record, source.id)
        return found

    async def _recall(self, sources: list[Source]) -> dict[str, str]:
        """The bodies that the cache has."""
        found: dict[str, str] = {}
        for key, wanted in _by_page(sources).items():
            page = await self.core.cache_get(key, dict[str, str]) or {}
            found |= {source.id: page[source.id] for source in wanted if source.id in page}
        return found

    async def _store(self) -> None:
        try:
            while self._unstored:
                await self.core.sleep(STORE_AFTER)
                sources, self._unstored = self._unstored, set()
                for key, wanted in _by_page(sources).items():
                    await self._store_page(key, wanted)
        finally:
            self._storing = False

    async def _store_page(self, key: str, sources: list[Source]) -> None:
        page = await self.core.cache_get(key, dict[str, str]) or {}
        missing = [source for source in sources if source.id not in page]
        found = {source.id: text for source in missing if (text := self._texts.get(source.id))}
        read = await self._read([source for source in missing if source.id not in found])
        found |= {id: text for id, text in read.items() if text}
        if found:
            page |= found
            self.core.cache_put(key, page)
        self._stored.update(source for source in sources if source.id in page)

    def _keep(self, id: str, text: str) -> None:
        self._size += len(text) - self._sizes.pop(id, 0)
        self._sizes[id] = len(text)
        self._texts.set(id, text)
        while self._size > KEPT_CHARACTERS and len(self._sizes) > 1:
            # Forgotten quietly: a conversation that shows it has its own reference.
            oldest, size = self._sizes.popitem(last=False)
            self._size -= size
            self._texts.evict(oldest)
