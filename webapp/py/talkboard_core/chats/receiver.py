"""The chat that something was sent to, and whether it can still read it."""

from typing import NamedTuple

from talkboard_core.chats.chat import Chat, Chats
from talkboard_core.chats.lineage import lineage
from talkboard_core.kernel import Core, memo
from talkboard_core.transcripts.follow import Transcripts

RESTED = 30_000  # a chat takes what is in its queue as soon as it is idle
ENDED = "The chat ended before it read this."
DISCARDED = "The chat is idle and has not read this, so it was taken out of its queue."


class Receiver(NamedTuple):
    """`sessions` runs from the one that was sent to, since a queue outlives `/clear`.

    `known` says that no other session follows these, and that their ends have been read as they are now.
    """

    chat: Chat
    sessions: tuple[str, ...]
    known: bool


@memo
def receiver(core: Core, session: str) -> Receiver:
    line = lineage(core, session)
    transcripts = [core[Transcripts].find(each) for each in line.sessions]
    known = core.live.get() and not line.undecided and all(each.current for each in transcripts if each)
    return Receiver(core[Chats].get(line.sessions[-1]), line.sessions, known)


def at_work(chat: Chat) -> bool:
    """Whether it is in a turn, so that what arrives has to wait."""
    return bool(chat.entry and chat.entry.status in ("busy", "waiting"))


def why_lost(chat: Chat, arrived: int, *, held: bool = False) -> str | None:
    """Why a chat will never read what reached its process at that time and is not in its transcript.

    Its queue ends with the process, and Escape takes a prompt out of it. What is `held` is in no queue yet.
    """
    entry = chat.entry
    if not entry or (entry.started_at or 0) > arrived:
        return ENDED
    if held or entry.status not in ("idle", "shell"):
        return None
    since = max(arrived, entry.status_updated_at or 0, chat.now.at)
    return DISCARDED if chat.core.passed(since + RESTED) else None
