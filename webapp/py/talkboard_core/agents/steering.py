"""What the user does to a chat that is already there."""

from typing import Any, Literal

from talkboard_core.agents.actions import Action, begin, in_order
from talkboard_core.agents.controls import job_of, require, resume_command
from talkboard_core.agents.editors import Editors
from talkboard_core.agents.names import typed_name
from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chat
from talkboard_core.kernel import Core, Refused, intent
from talkboard_core.talking.mods import Mods
from talkboard_wire import agents as verbs
from talkboard_wire.base import Verb
from talkboard_wire.mod import ModCommand, ModInterrupt
from talkboard_wire.plans import Step
from talkboard_wire.relay import Wake


def _ending(chat: Chat) -> Verb | None:
    """What ends a chat's process, if it has one."""
    if not (entry := chat.entry):
        return None
    if job := job_of(chat):
        return verbs.StopAgent(job.id)
    # A terminal chat takes SIGINT for Ctrl+C, which need not end it.
    return verbs.EndChat(chat.session, entry.pid, "interrupt" if chat.kind == "editor" else "terminate")


def _opening(chat: Chat, opener: Verb, *, end_first: bool) -> list[Step[Any]]:
    registered = verbs.AwaitChat("open", chat.folder, chat.session)
    return in_order(end=_ending(chat) if end_first else None, open=opener, registered=registered)


@intent
async def steer_chat(
    core: Core,
    board: str,
    card: str,
    action: Literal["interrupt", "end", "wake", "restart", "delete", "terminal", "editor"],
) -> None:
    editor = await core[Editors].chosen() if action == "editor" else None
    chat = require(core, board, card, action)
    job, session, folder = job_of(chat), chat.session, chat.folder
    job_id = job.id if job else ""
    if action == "editor":
        if not editor or not editor.installed:  # before the chat is ended for nothing
            raise Refused(f"{editor and editor.label} was not found. Choose another editor in Settings.")
        steps = _opening(chat, verbs.OpenEditor(editor.id, folder, resume=session), end_first=True)
        await begin(core, Action("open", board, card, editor.label), steps)
    elif action == "terminal":
        opener = (
            verbs.OpenTerminal(folder, attach=job_id) if job else verbs.OpenTerminal(folder, resume=session)
        )
        await begin(
            core, Action("open", board, card, "a terminal"), _opening(chat, opener, end_first=not job)
        )
    else:
        verb = {
            "interrupt": ModInterrupt(session) if core[Mods].has(session) else verbs.RestartAgent(job_id),
            "end": _ending(chat),
            "wake": Wake(job_id) if job else verbs.ResumeAgent(session, folder),
            "restart": verbs.RestartAgent(job_id),
            "delete": verbs.DeleteAgent(job_id),
        }[action]
        about = Action(
            action,
            board,
            card,
            subject=f"“{core[Boards].title(board, card)}”",
            command=resume_command(chat) if action == "end" and not job else "",
            removes=f"only={card}" if action == "delete" else "",
        )
        await begin(core, about, in_order(only=verb))


def command_steps(chat: Chat, command: Literal["compact", "rename", "effort"], args: str) -> list[Step[Any]]:
    """Run `/command args`: through the mod, or by waking the chat with it, stopped first if need be."""
    if chat.core[Mods].has(chat.session):
        return in_order(send=ModCommand(chat.session, command, args))
    job = job_of(chat)
    return in_order(
        stop=verbs.StopAgent(job.id, only_if_quiet=True) if job and chat.entry else None,
        send=verbs.ResumeAgent(chat.session, chat.folder, f"/{command} {args}".strip()),
    )


@intent
async def compact_chat(core: Core, board: str, card: str, instructions: str) -> None:
    chat = require(core, board, card, "compact")
    await begin(core, Action("compact", board, card), command_steps(chat, "compact", instructions.strip()))


@intent
async def rename_chat(core: Core, board: str, card: str, name: str) -> None:
    """Change the name that Claude Code knows a chat by."""
    chat = require(core, board, card, "rename")
    if not (name := typed_name(name)):
        raise Refused("Type a name first.")
    await begin(core, Action("rename", board, card, name), command_steps(chat, "rename", name))


@intent
async def switch_ultracode(core: Core, board: str, card: str, on: bool) -> None:
    chat = require(core, board, card, "ultracode")
    steps = command_steps(chat, "effort", "ultracode" if on else "ultracode off")
    await begin(core, Action("ultracode", board, card, "on" if on else "off"), steps)


@intent
async def read_screen(core: Core, board: str, card: str) -> str:
    """An agent's terminal output, with its escape sequences."""
    job = job_of(require(core, board, card, "screen"))
    return (await core.call(verbs.ReadScreen(job.id if job else ""))).decode(errors="replace")
