"""The chats' own messages, for an export that asks for them. Tool output and summaries stay out."""

from functools import partial

from talkboard_core.boards.service import Boards
from talkboard_core.export.gathering import check_size, when_read
from talkboard_core.export.shapes import SavedChat, SavedLine
from talkboard_core.kernel import Core, Refused
from talkboard_core.reading.conversation import own_transcripts, source_of
from talkboard_core.reading.shapes import ChatEntry
from talkboard_core.reading.window import window

NEWEST = 200


async def own_messages_of(core: Core, board: str) -> list[SavedChat]:
    """The newest entries of each card that has any."""
    chats, size = [], 0
    for card in core[Boards].card_ids(board):
        chat = await when_read(core, partial(_saved, core, board, card))
        check_size(size := size + sum(len(line.text) for line in chat.lines))
        chats.append(chat)
    return [chat for chat in chats if chat.lines]


def _saved(core: Core, board: str, card: str) -> SavedChat | None:
    chat, title = core[Boards].chat(board, card), core[Boards].title(board, card)
    if not all(transcript.loaded for transcript in chat.transcripts):
        return None
    log = window(core, [source_of(transcript) for transcript in own_transcripts(chat)], None, NEWEST).log
    if log.problem:
        raise Refused(f"The messages of {title} could not be read. {log.problem}")
    lines = [line for entry in log.entries if (line := _line(entry, title))]
    return None if log.loading else SavedChat(card, lines, log.earlier)


def _line(entry: ChatEntry, title: str) -> SavedLine | None:
    text = entry.text + "…" * entry.clipped
    line = partial(SavedLine, entry.id, entry.at)
    match entry.kind:
        case "prompt" | "command":
            return line("user", "The user", text or "(an image)")
        case "reply" | "plan" | "error":
            return line("chat", title, text)
        case "question":
            return line("chat", title, "\n\n".join(asked.question for asked in entry.questions))
        case "peer":
            return line("user", entry.label or "Another chat", text)
        case "tool":
            return line("step", title, f"{entry.label} {text}".strip())
        case "mark":
            return line("step", title, entry.label)
    return None
