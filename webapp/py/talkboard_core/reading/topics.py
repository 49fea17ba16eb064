"""What the view watches of a chat's conversation."""

from talkboard_core.chats.chat import Chats
from talkboard_core.kernel import Core, topic
from talkboard_core.reading.conversation import conversation
from talkboard_core.reading.recent import Recents
from talkboard_core.reading.shapes import ChatLog


@topic
def chat_log(core: Core, session: str, around: str | None = None) -> ChatLog:
    """A chat's newest entries, or those around the one with the id `around`."""
    log = conversation(core[Chats].get(session), around)
    if core.live.get() or log.entries:
        return log
    recalled = core[Recents].recalled(session)
    anchor = around if any(entry.id == around for entry in recalled or []) else None
    return ChatLog(recalled or [], earlier=True, loading=recalled is None, anchor=anchor)
