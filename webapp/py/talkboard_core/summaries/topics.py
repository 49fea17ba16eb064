"""The TL;DRs of an open chat's latest replies."""

import re

from talkboard_core.chats.chat import Chats
from talkboard_core.kernel import Away, Core, Refused, Service, Table, Value, View, intent, topic
from talkboard_core.reading.conversation import conversation
from talkboard_core.reading.details import whole_text
from talkboard_core.reading.shapes import ChatEntry
from talkboard_wire.summaries import REPLY_CHARACTERS, Summarise

LONG_REPLY = 280
LATEST = 3
KEPT = 300
_QUESTION_END = re.compile(r"[?？؟][\s*_`\"'”)]*$")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_OPTION = re.compile(r"\s*(?:[-*•]|\d+[.)])\s")


class Summary(View, frozen=True):
    """A TL;DR, or why there is none."""

    text: str | None = None
    problem: str | None = None


def closing_question(reply: str) -> str | None:
    """The reply's last paragraph from its first question on, with any list of choices under it."""
    lines = reply.rstrip().split("\n")
    last = len(lines) - 1
    while last and (not lines[last].strip() or _OPTION.match(lines[last])):
        last -= 1
    choices = lines[last + 1 :]
    sentences = _SENTENCE_BREAK.split(lines[last])
    first = next((at for at, sentence in enumerate(sentences) if _QUESTION_END.search(sentence)), None)
    if first is not None:
        return "\n".join([lines[last][lines[last].index(sentences[first]) :], *choices])
    return "\n".join(lines[last:]) if any(map(_QUESTION_END.search, choices)) else None


class Summaries(Service):
    """Summaries by their entries' ids and lengths, since a reply can grow."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.made: Table[tuple[str, int], Summary] = Table()
        self._busy = Value(False)

    def get(self, entry: ChatEntry, *, make: bool) -> Summary | None:
        """One is made at a time, so that other requests always find a free connection."""
        key = entry.id, len(entry.text)
        found = self.made.get(key)
        if not found and make and self.core.live.get() and not self._busy.get():
            self._busy.set(True)
            self.core.spawn(self._make(key, entry))
        return found

    async def _make(self, key: tuple[str, int], entry: ChatEntry) -> None:
        try:
            text = (
                await whole_text(self.core, entry.line, entry.id)
                if entry.clipped and entry.line
                else entry.text
            )
            question = closing_question(text)
            summary = await self.core.call(Summarise(text[-REPLY_CHARACTERS:]))
            self.made.set(
                key, Summary(f"{summary}\n\n{question}" if question and question not in summary else summary)
            )
        except Away:
            await self.core.sleep(2000)
        except Refused as error:
            self.made.set(key, Summary(problem=str(error)))
        finally:
            self._busy.set(False)
        for old in self.made.keys()[:-KEPT]:
            self.made.set(old, None)


@topic
def summaries(core: Core, session: str) -> dict[str, Summary]:
    """TL;DRs by entry. Watching this is what has them made, for the latest few finished replies."""
    entries = conversation(core[Chats].get(session), None).entries
    replies = [entry for entry in reversed(entries) if entry.kind == "reply" and entry.final]
    return {
        entry.id: summary
        for age, entry in enumerate(replies)
        if len(entry.text) >= LONG_REPLY and (summary := core[Summaries].get(entry, make=age < LATEST))
    }


@intent
def retry_summaries(core: Core) -> None:
    """Forget the failures, so that they are tried again."""
    made = core[Summaries].made
    for key, summary in made.items():
        if summary.problem:
            made.set(key, None)
