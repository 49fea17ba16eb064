"""A chat's own conversation, over all of its sessions, with what it is in the middle of."""

from itertools import zip_longest

from msgspec.structs import replace

from talkboard_core.chats.chat import Chat
from talkboard_core.kernel import memo
from talkboard_core.reading.entries import unguarded
from talkboard_core.reading.pages import File
from talkboard_core.reading.rows import Row
from talkboard_core.reading.shapes import CallState, ChatEntry, ChatLog
from talkboard_core.reading.walk import Source
from talkboard_core.reading.window import window
from talkboard_core.talking.mods import Mods
from talkboard_core.transcripts.transcript import Transcript

_ASKED_BY: dict[str | None, str] = {"question": "AskUserQuestion", "plan": "ExitPlanMode"}
_NOT_TYPED = ("<", "[Cross-session")


def own_transcripts(chat: Chat) -> list[Transcript]:
    """Oldest first, without one whose history the next has copied, as one sent to the background does."""
    written = [transcript for transcript in chat.transcripts if transcript.file and transcript.end]
    starts = [transcript.started for transcript in written]
    return [t for t, start, after in zip_longest(written, starts, starts[1:]) if not start or start != after]


def source_of(transcript: Transcript) -> Source:
    return Source(File(transcript.path or "", transcript.generation), transcript.end)


@memo
def conversation(chat: Chat, around: str | None) -> ChatLog:
    """The newest entries, or those around one."""
    log, rows = window(chat.core, [source_of(transcript) for transcript in own_transcripts(chat)], around)
    if chat.core.live.get() and not all(transcript.loaded for transcript in chat.transcripts):
        return replace(log, loading=True)
    if log.later:
        return log
    entries, states = log.entries, _open_calls(chat)
    if states:
        entries = [
            replace(entry, state=states[entry.call]) if entry.call in states else entry for entry in entries
        ]
    if chat.view.state in ("working", "waiting"):
        entries = [*entries, *_queued(rows)]
    elif entries and entries[-1].kind == "reply" and chat.core.live.get():
        entries = [*entries[:-1], replace(entries[-1], final=True)]
    return replace(log, entries=entries)


def asking_state(chat: Chat) -> CallState:
    """The state of the call that a chat waits on: the mod's panel may already show it."""
    report = chat.core[Mods].report(chat.session)
    return "waiting" if report and report.requests else "asking"


def _open_calls(chat: Chat) -> dict[str | None, CallState]:
    """Of several calls, the first is asked about. What a subagent asks is not in this transcript."""
    view, calls = chat.view, chat.now.calls
    if view.state == "working":
        return dict.fromkeys(calls, "running")
    if view.wait == "permission":
        asked = [id for id, call in calls.items() if call.tool not in ("Agent", "Task")]
    else:
        asked = [id for id, call in calls.items() if call.tool == _ASKED_BY.get(view.wait)]
    return dict.fromkeys(asked[:1], asking_state(chat))


def _queued(rows: list[Row]) -> list[ChatEntry]:
    """What was typed while the chat was busy, and has not reached the model."""
    queue: list[ChatEntry] = []
    for row in rows:
        match row.queue:
            case ("enqueue", text, at):
                queue.append(
                    ChatEntry(f"queued-{row.offset}", "prompt", at, unguarded(text), queued="waiting")
                )
            case ("popAll", _, _):
                queue = []
            case (_, text, _) if queue:
                queue.remove(next((each for each in queue if each.text == unguarded(text)), queue[0]))
    return [entry for entry in queue if entry.text and not entry.text.startswith(_NOT_TYPED)]
