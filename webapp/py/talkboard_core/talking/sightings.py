"""Looking for a prompt in a transcript."""

import re

from talkboard_core.kernel import Core, Value, resource
from talkboard_core.transcripts.follow import Transcripts
from talkboard_core.transcripts.records import Record, parse, text_of
from talkboard_core.transcripts.trawl import Lines, Trawl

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
    text = text_of(record.given) if record.attachment or record.type == "user" else ""
    if len(mark) == MARK_CHARACTERS:
        return _visible(mark) in _visible(text[-4 * MARK_CHARACTERS :])
    return bool(text) and (text.endswith("\n" + mark) or _visible(text) == _visible(mark))


class Search:
    """`offsets` are those of the prompts with one mark that have been found so far."""

    def __init__(self, core: Core, session: str, start: int, mark: str) -> None:
        self.offsets: Value[tuple[int, ...]] = Value(())
        self._core, self._session, self._mark = core, session, mark
        # Plain letters and digits are the same in the file, however it escapes the rest.
        needle = max(re.findall("[A-Za-z0-9]+", mark), key=len, default="user").encode()
        self._trawl = Trawl(core, start, [needle], self._take)
        self.close = core.react(self.complete)

    def complete(self) -> bool:
        """Whether all that has been written has been searched."""
        transcript = self._core[Transcripts].get(self._session)
        if transcript.file and transcript.path:
            return self._trawl.reach(transcript.path, transcript.end)
        return transcript.loaded

    def _take(self, lines: Lines) -> None:
        seen = [at for at, line in lines if (record := parse(line)) and is_prompt(record, self._mark)]
        self.offsets.set((*self.offsets.get(), *seen))


@resource
def search(core: Core, session: str, start: int, mark: str) -> Search:
    """A search that goes on, as the transcript grows, for as long as something reads it."""
    return Search(core, session, start, mark)
