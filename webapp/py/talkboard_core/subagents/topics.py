"""What the view watches of subagents, and what it can ask a chat to do with one."""

from msgspec.structs import replace

from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chat, Chats
from talkboard_core.kernel import Core, Refused, intent, memo, topic
from talkboard_core.reading.conversation import asking_state
from talkboard_core.reading.shapes import ChatLog
from talkboard_core.reading.window import window
from talkboard_core.subagents.launches import TOOLS
from talkboard_core.subagents.roster import Member, roster
from talkboard_core.subagents.shapes import Ask, Steps, Subagent, Subagents
from talkboard_core.subagents.sides import Sides
from talkboard_core.subagents.sources import sources_of
from talkboard_core.talking.outbox import Outbox
from talkboard_core.transcripts import words

LATEST_STEPS = 3


@memo
def _member(chat: Chat, id: str) -> Member | None:
    return next((member for member in roster(chat).members if member.view.id == id), None)


@topic
def subagents(core: Core, session: str) -> Subagents:
    """All of a chat's subagents and workflows."""
    found = roster(core[Chats].get(session))
    return Subagents([member.view for member in found.members], found.searched)


@memo
def _may_have_some(chat: Chat) -> bool:
    if not chat.entry or not chat.core.live.get():
        return False
    calling = any(call.tool in TOOLS for call in chat.now.calls.values())
    return calling or any(chat.core[Sides].of[session].keys() for session in chat.sessions)


@memo
def _running(chat: Chat) -> list[Subagent]:
    if not _may_have_some(chat) or not (found := roster(chat)).searched:
        return []
    return [member.view for member in found.members if member.view.state == "running"]


@topic
def running_subagents(core: Core, board: str) -> dict[str, list[Subagent]]:
    """Those that run now, by card. Only the history of a chat that may have some is searched."""
    boards = core[Boards]
    return {card: found for card in boards.card_ids(board) if (found := _running(boards.chat(board, card)))}


@topic
def subagent_log(core: Core, session: str, id: str, around: str | None = None) -> ChatLog:
    """A subagent's own conversation, as `chat_log` gives a chat's."""
    chat = core[Chats].get(session)
    member = _member(chat, id)
    if (sources := sources_of(core, member) if member else []) is None:
        return ChatLog([], loading=core.live.get())
    log = window(core, sources, around).log
    if log.later or not member or member.view not in (running := _running(chat)):
        return log
    asks = chat.view.wait == "permission" and len(running) == 1
    state = asking_state(chat) if asks else "running"
    return replace(log, entries=[replace(e, state=state) if e.state == "open" else e for e in log.entries])


@topic
def subagent_steps(core: Core, session: str, id: str) -> Steps:
    """A subagent's latest steps, model and tokens."""
    member = _member(core[Chats].get(session), id)
    log, rows = window(core, (member and sources_of(core, member)) or [], newest=LATEST_STEPS)
    steps = [
        words.short(f"{entry.label} {entry.text}")
        for entry in log.entries
        if entry.kind in ("tool", "reply", "error")
    ]
    last = next((row for row in reversed(rows) if row.model), None)
    model = words.model_label(last.model) if last and last.model else None
    return Steps(steps[-LATEST_STEPS:], model, (last.tokens or None) if last else None)


@intent
async def ask_about_subagent(core: Core, board: str, card: str, id: str, to: Ask, text: str = "") -> None:
    """Ask the chat to pass `text` to a subagent, or to stop or resume a workflow. Only it can."""
    core.require_live()
    chat = core[Boards].chat(board, card)
    if not (member := await core.until(lambda: _member(chat, id), 5000)):
        raise Refused("That subagent is no longer in this chat's transcript.")
    launch, title = member.launch, member.view.title
    if to != member.view.ask:
        raise Refused(f"The chat cannot be asked to {to} “{title}” now.")
    if to == "tell" or not launch:
        if not text.strip():
            raise Refused("There is nothing to send.")
        request = (
            f"Pass the message below to your subagent “{title}”, word for word, with SendMessage "
            f'(to: "{member.agent}").\n\n{text}'
        )
    elif to == "stop":
        request = f'Stop the workflow “{title}” with TaskStop (task_id: "{launch.task_id}").'
    else:
        request = (
            f"Resume the workflow “{title}” with Workflow "
            f'(scriptPath: "{launch.script}", resumeFromRunId: "{launch.run}").'
        )
    await core[Outbox].send(board, [card], request, {})
