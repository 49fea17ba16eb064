"""The text of one transcript's messages: read in slices, kept in the browser, and brought up to date."""

import msgspec

from talkboard_core.kernel import Core, Refused, Service, Signal, Value, resource
from talkboard_core.reading.conversation import source_of
from talkboard_core.reading.entries import entries_of
from talkboard_core.reading.pages import RETRY, File
from talkboard_core.reading.rewinds import RESULT, Rewinds, Span
from talkboard_core.reading.shapes import ChatEntry
from talkboard_core.reading.voices import attributed
from talkboard_core.search.segments import Said, Segment
from talkboard_core.transcripts.follow import Transcripts
from talkboard_core.transcripts.records import ECHOES, Record, parse
from talkboard_core.transcripts.seals import Seals
from talkboard_wire.files import Grep

NEEDLES = [b'"text"', b'"user"', b"queued_command", b'"ExitPlanMode"', b'"AskUserQuestion"']
UNLESS = [*ECHOES, RESULT, b'"tool_result"', b'"isSidechain":true']
SLICE, SLICE_ANSWER = 8 * 1024 * 1024, 96 * 1024  # a few milliseconds' work for the core
MESSAGE_CHARACTERS = 200_000
OPEN_SEGMENT = 24 * 1024  # a smaller one takes in the next messages
KEPT_BYTES = 96 * 1024 * 1024  # of all extracts together
REWINDABLE = 300  # how many prompts back a rewind is noticed
SEAL_BYTES = 256
LAG = 10_000  # how long new messages wait while nobody searches
_WHO = {"prompt": "You", "reply": "Claude", "plan": "Claude", "question": "Claude"}


class _Index(msgspec.Struct):
    """Segments `first` up to `next` hold the messages before `end`; earlier ones were dropped for room."""

    end: int = 0
    seal: int = 0  # a checksum of the bytes just before `end`
    first: int = 0
    next: int = 0
    prompts: dict[str, int] = {}  # the latest ones' offsets, by their parents
    rewound: list[Span] = []


class Extracts(Service):
    """Keeps all extracts within one bound."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.open: set[Extract] = set()
        self.searches = Value(0)

    def make_room(self) -> None:
        """The largest gives up its oldest messages."""
        while sum(extract.size for extract in self.open) > KEPT_BYTES:
            max(self.open, key=lambda extract: extract.size).drop_oldest()


class Extract:
    """What it shows is reactive."""

    def __init__(self, core: Core, session: str) -> None:
        self.session = session
        self.size = 0
        self._core = core
        self._index = _Index()
        self._segments: list[Segment] = []
        self._changed = Signal()
        self._busy = Value(True)
        self._reached = Value(0)
        self._checked: File | None = None
        self._closed = False
        self._stop = core.react(self._keep_up)
        core[Extracts].open.add(self)
        core.spawn(self._restore())

    def close(self) -> None:
        self._closed = True
        self._stop()
        self._core[Extracts].open.discard(self)

    @property
    def segments(self) -> list[Segment]:
        self._changed.read()
        return self._segments

    @property
    def rewound(self) -> list[Span]:
        self._changed.read()
        return self._index.rewound

    @property
    def trimmed(self) -> bool:
        self._changed.read()
        return self._index.first > 0

    @property
    def reached(self) -> int:
        """How much of the transcript it covers."""
        return self._reached.get()

    def drop_oldest(self) -> None:
        self.size -= self._segments.pop(0).size
        self._core.cache_put(self._key(self._index.first), None)
        self._index.first += 1
        self._core.cache_put(self._key("index"), self._index)
        self._changed.changed()

    def _key(self, part: int | str) -> str:
        return f"search/1/{self.session}/{part}"

    async def _restore(self) -> None:
        """The cache may have lost any part, and then all is read again."""
        core = self._core
        if index := await core.cache_get(self._key("index"), _Index):
            asked = [
                core.spawn(core.cache_get(self._key(n), Segment)) for n in range(index.first, index.next)
            ]
            segments = [segment for each in asked if (segment := await each)]
            # A last segment that was stored after the index has messages that would be read twice.
            if len(segments) == len(asked) and all(s.places[-1][0] < index.end for s in segments[-1:]):
                self._adopt(index, segments)
        self._busy.set(False)

    def _adopt(self, index: _Index, segments: list[Segment]) -> None:
        self._index, self._segments, self.size = index, segments, sum(segment.size for segment in segments)
        self._reached.set(index.end)
        self._changed.changed()
        self._core[Extracts].make_room()

    def _keep_up(self) -> None:
        transcript = self._core[Transcripts].get(self.session)
        if self._busy.get() or not self._core.live.get() or not transcript.file:
            return
        source = source_of(transcript)
        if source.file != self._checked or source.end > self.reached:
            self._busy.set(True)
            self._core.spawn(self._read(source.file, source.end))

    async def _read(self, file: File, end: int) -> None:
        try:
            if file != self._checked:
                await self._check(file, end)
            start = self._index.end
            while self._index.end < end and not self._closed:
                await self._slice(file, end)
            if self._index.end > start:
                self._index.seal = await self._seal(file)
                self._core.cache_put(self._key("index"), self._index)
            await self._core.sleep(200)
            await self._core.until(self._core[Extracts].searches.get, LAG)
        except Refused:
            await self._core.sleep(RETRY)
        finally:
            self._busy.set(False)

    async def _seal(self, file: File) -> int:
        end = self._index.end
        return await self._core[Seals].checksum(file.path, max(0, end - SEAL_BYTES), end)

    async def _check(self, file: File, end: int) -> None:
        """Start again unless this is still the file that was read."""
        index = self._index
        if index.end and (index.end > end or await self._seal(file) != index.seal):
            for number in range(index.first, index.next):
                self._core.cache_put(self._key(number), None)
            self._adopt(_Index(), [])
        self._checked = file
        for span in self._index.rewound:
            self._core[Rewinds].add(file, span)

    async def _slice(self, file: File, end: int) -> None:
        start = self._index.end
        call = Grep(file.path, start, min(end, start + SLICE), NEEDLES, UNLESS, SLICE_ANSWER)
        found = await self._core[Transcripts].scan(call)
        if self._closed:
            return
        messages = []
        for offset, line in found.lines:
            if (record := parse(line)) and not record.is_sidechain:
                entries = [attributed(self._core, entry) for entry in entries_of(record)]
                messages += [said for entry in entries if (said := _said(offset, entry))]
                if record.type == "user" and any(entry.kind == "prompt" for entry in entries):
                    self._prompted(file, offset, record)
        self._index.end = found.end if found.end > start else end
        self._reached.set(self._index.end)
        if messages:
            self._add(messages)

    def _prompted(self, file: File, offset: int, record: Record) -> None:
        """A second prompt with the same parent is a rewind."""
        prompts = self._index.prompts
        if not (parent := record.parent_uuid):
            return
        if parent in prompts:
            self._index.rewound.append(span := Span(prompts[parent], offset))
            self._core[Rewinds].add(file, span)
        prompts[parent] = offset
        if len(prompts) > REWINDABLE:
            del prompts[next(iter(prompts))]

    def _add(self, messages: list[Said]) -> None:
        if self._segments and len(self._segments[-1].folded) < OPEN_SEGMENT:
            last = self._segments.pop()
            messages, self.size = last.messages() + messages, self.size - last.size
        else:
            self._index.next += 1
        self._segments.append(segment := Segment.of(messages))
        self.size += segment.size
        self._core.cache_put(self._key(self._index.next - 1), segment)
        self._changed.changed()
        self._core[Extracts].make_room()


def _said(offset: int, entry: ChatEntry) -> Said | None:
    who = entry.label or "Another chat" if entry.kind == "peer" else _WHO.get(entry.kind)
    text = entry.text[:MESSAGE_CHARACTERS] or " ".join(asked.question for asked in entry.questions)
    return Said(offset, entry.at, who, " ".join(text.split())) if who and text else None


@resource
def extract(core: Core, session: str) -> Extract:
    return Extract(core, session)
