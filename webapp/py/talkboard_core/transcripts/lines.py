"""The bodies of messages between chats, read from disk when someone wants to see them."""

from collections import OrderedDict
from typing import NamedTuple

from talkboard_core.kernel import Core, Refused, Service, Table
from talkboard_core.transcripts import mail
from talkboard_core.transcripts.follow import Transcript, Transcripts
from talkboard_core.transcripts.records import Record, parse
from talkboard_wire.files import Read

KEPT_CHARACTERS = 24_000_000
BATCH_BYTES = 4 * 1024 * 1024


class Source(NamedTuple):
    """Where a body is. `id` is the id of the call that sent it, or else the message's own."""

    id: str
    session: str
    offset: int
    length: int


class Bodies(Service):
    """A bounded store of bodies by id."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._texts: Table[str, str] = Table()
        self._sizes: OrderedDict[str, int] = OrderedDict()
        self._size = 0
        self._wanted: dict[str, Source] = {}
        self._asked: set[str] = set()
        core[Transcripts].listeners.append(self._appended)

    def get(self, source: Source) -> str | None:
        """A body. One that is not at hand is None, and is fetched."""
        text = self._texts.get(source.id)
        if text is None and source.id not in self._asked and self._path(source):
            if not self._wanted:
                self.core.spawn(self._fetch())
            self._wanted[source.id] = source
            self._asked.add(source.id)
        return text

    def _path(self, source: Source) -> str | None:
        transcript = self.core[Transcripts].peek(source.session)
        return transcript.file.path if transcript and self.core.live.get() and transcript.file else None

    def _appended(self, transcript: Transcript, offset: int, record: Record) -> None:
        """Keep what has just been said, so that an open conversation shows it without another read."""
        for block in record.blocks:
            if block.name == "SendMessage" and block.id:
                self._keep(block.id, mail.sent_text(record, block.id))

    async def _fetch(self) -> None:
        wanted, self._wanted = list(self._wanted.values()), {}
        while wanted:
            batch: list[Source] = [wanted.pop()]
            size = batch[0].length
            while wanted and (size := size + wanted[-1].length) <= BATCH_BYTES:
                batch.append(wanted.pop())
            ranges = [(self._path(s) or "", s.offset, s.offset + s.length) for s in batch]
            try:
                lines = await self.core.call(Read(ranges))
            except Refused:
                lines = []
            for source, line in zip(batch, lines, strict=False):
                record = parse(line) or Record()
                self._keep(
                    source.id,
                    mail.received_text(record) if record.peer else mail.sent_text(record, source.id),
                )
            self._asked -= {source.id for source in batch}

    def _keep(self, id: str, text: str) -> None:
        self._size += len(text) - self._sizes.pop(id, 0)
        self._sizes[id] = len(text)
        self._texts.set(id, text)
        while self._size > KEPT_CHARACTERS and len(self._sizes) > 1:
            # Forgotten quietly: a conversation that shows it has its own reference.
            oldest, size = self._sizes.popitem(last=False)
            self._size -= size
            self._texts.evict(oldest)
