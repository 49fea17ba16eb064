"""Looking for a prompt in a transcript."""

import re

from talkboard_core.kernel import Core, Refused, Value, resource
from talkboard_core.reading.pages import RETRY
from talkboard_core.transcripts.follow import Transcript, Transcripts
from talkboard_core.transcripts.records import ECHOES, Record, parse, text_of
from talkboard_wire.files import Grep

MARK_CHARACTERS = 200


def mark_of(prompt: str) -> str:
    """What a prompt is recognised by."""
    return prompt[-MARK_CHARACTERS:]


def _visible(text: str) -> str:
    """Claude Code trims a prompt, and may drop its invisible characters."""
    return "".join(filter(str.isprintable, "".join(text.split())))


def is_prompt(record: Record, mark: str) -> bool:
    """Whether this record is the prompt with this mark, alone or after one that had been waiting."""
    if record.is_sidechain or record.is_meta or record.is_compact_summary or record.peer:
        return False
    queued = record.attachment.prompt if record.attachment else None
    text = text_of(queued or (record.blocks if record.type == "user" else None))
    if len(mark) == MARK_CHARACTERS:
        return _visible(mark) in _visible(text[-4 * MARK_CHARACTERS :])
    return bool(text) and (text.endswith("\n" + mark) or _visible(text) == _visible(mark))


class Search:
    """`offsets` are those of the prompts with one mark, in the part of a transcript before `end`."""

    def __init__(self, core: Core, session: str, start: int, mark: str) -> None:
        self.offsets: Value[tuple[int, ...]] = Value(())
        self.end = Value(start)
        self._core, self._session, self._mark = core, session, mark
        # Plain letters and digits are the same in the file, however it escapes the rest.
        self._needle = max(re.findall("[A-Za-z0-9]+", mark), key=len, default="user").encode()
        self._busy = Value(False)
        self.close = core.react(self._keep_up)

    @property
    def complete(self) -> bool:
        """Whether all that has been written has been searched."""
        return self._transcript.loaded and self.end.get() >= self._transcript.end

    @property
    def _transcript(self) -> Transcript:
        return self._core[Transcripts].get(self._session)

    def _keep_up(self) -> None:
        end, path = self._transcript.end, self._transcript.file and self._transcript.path
        if path and end > self.end.get() and self._core.live.get() and not self._busy.get():
            self._busy.set(True)
            self._core.spawn(self._search(path, end))

    async def _search(self, path: str, end: int) -> None:
        start = self.end.get()
        try:
            found = await self._core.call(Grep(path, start, end, [self._needle], ECHOES))
            records = ((offset, parse(line)) for offset, line in found.lines)
            seen = [offset for offset, record in records if record and is_prompt(record, self._mark)]
            self.offsets.set((*self.offsets.get(), *seen))
            self.end.set(found.end if found.end > start else end)
        except Refused:
            await self._core.sleep(RETRY)
        finally:
            self._busy.set(False)


@resource
def search(core: Core, session: str, start: int, mark: str) -> Search:
    """A search that goes on, as the transcript grows, for as long as something reads it."""
    return Search(core, session, start, mark)
