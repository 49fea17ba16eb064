"""Telling what the user typed on the board from a chat's imitation of it."""

from msgspec.structs import replace

from talkboard_core.documents import Documents
from talkboard_core.kernel import Core
from talkboard_core.reading.shapes import ChatEntry
from talkboard_core.talking.document import PREFIX, seal_of, stored
from talkboard_core.transcripts import mail


def attributed(core: Core, entry: ChatEntry) -> ChatEntry:
    """A message is the user's if this talkboard sent it: any chat can take the name and write the header."""
    if entry.kind != "peer" or not mail.HEADER.match(entry.text):
        return entry
    seal = seal_of(entry.text)
    threads = (stored(core, name).get() for name in core[Documents].names(PREFIX))
    if not any(thread and seal in thread.relayed for thread in threads):
        return entry
    return replace(
        entry, kind="prompt", text=entry.text.partition("\n")[2].strip(), label="Sent as a message"
    )
