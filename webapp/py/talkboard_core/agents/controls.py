"""Which controls a chat has now, and why any of them is disabled."""

import shlex
from typing import cast, get_args

from talkboard_core.agents.actions import shown
from talkboard_core.agents.commands import ultracode_of
from talkboard_core.agents.shapes import Control, Controls
from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chat
from talkboard_core.chats.jobs import Job
from talkboard_core.kernel import Core, Refused, topic
from talkboard_core.talking.mods import Mods
from talkboard_wire.agents import Mode

NEEDS_MOD = "It needs the board’s mod, which this chat has not loaded. See Settings."
ON_WINDOWS = "It runs on Windows, where talkboard in WSL cannot reach it."
NOTHING_SAID = "It has no conversation yet."


def job_of(chat: Chat) -> Job | None:
    """Its job, unless it has been resumed in a terminal or an editor."""
    return chat.job if chat.kind == "agent" else None


def mode_of(chat: Chat) -> Mode | None:
    """Its permission mode, if the transcript shows one that an agent can be started in."""
    if not all(transcript.complete for transcript in chat.transcripts):
        return None
    modes = (transcript.facts.value("permission_mode") for transcript in reversed(chat.transcripts))
    mode = next(filter(None, modes), None)
    mode = "manual" if mode == "default" else mode
    return cast("Mode", mode) if mode in get_args(Mode) else None


def resume_command(chat: Chat) -> str:
    return f"cd {shlex.quote(chat.folder)} && claude --resume {shlex.quote(chat.session)}"


def _no_command(chat: Chat) -> str | None:
    """Why `/compact` and its like cannot be run in a chat."""
    entry, job = chat.entry, job_of(chat)
    if not entry or chat.core[Mods].has(chat.session):
        return None
    if not job:
        return NEEDS_MOD
    in_flight = job.in_flight or {}
    obstacles = {
        "it is not idle": entry.status != "idle",
        "a terminal is attached to it": not entry.unwatched,
        "it has work in flight": in_flight.get("tasks") or in_flight.get("queued"),
    }
    found = next((obstacle for obstacle, present in obstacles.items() if present), None)
    return found and f"Without the mod it would have to be stopped and woken, but {found}."


def offered(core: Core, board: str, card: str) -> dict[Control, str | None]:
    """The controls that apply to a card, each with why it is disabled, or None."""
    chat = core[Boards].chat(board, card)
    entry, job, transcript = chat.entry, job_of(chat), chat.transcript
    empty = None if transcript and transcript.end else NOTHING_SAID
    no_mode = (
        None if mode_of(chat) else "Its permission mode is not known, so no agent can be given the same."
    )
    controls: dict[Control, str | None] = {
        "compact": empty or _no_command(chat),
        "hand_off": empty or no_mode,
        "rename": _no_command(chat) if entry or job else empty,
    }
    if entry:
        controls |= {"end": None, "ultracode": _no_command(chat)}
        if chat.view.state in ("working", "waiting") and entry.status != "idle":
            controls["interrupt"] = None if job or core[Mods].has(chat.session) else NEEDS_MOD
    else:
        controls["wake"] = None if job else empty
    if job:
        controls |= {"restart": None, "delete": None, "screen": None if entry else "It is not running."}
    if not (entry and chat.kind == "terminal"):
        controls["terminal"] = None if job else empty
    if not (entry and chat.kind == "editor"):
        controls["editor"] = empty
    for action, activity in shown(core, board):
        name = "terminal" if action.name == "open" else action.name
        for same in ("terminal", "editor") if name == "terminal" else (name,):
            if action.card == card and activity.progress == "running" and same in controls:
                controls[cast("Control", same)] = f"This is under way: {activity.text}"
    return dict.fromkeys(controls, ON_WINDOWS) if chat.on_windows else controls


def require(core: Core, board: str, card: str, control: Control) -> Chat:
    """A card's chat, if a control can be used on it now."""
    core.require_live()
    core[Boards].require_card(board, card)
    if reason := offered(core, board, card).get(control, "The chat has changed, and this no longer applies."):
        raise Refused(reason)
    return core[Boards].chat(board, card)


@topic
def agent_controls(core: Core, board: str, card: str) -> Controls:
    boards = core[Boards]
    chat = boards.chat(board, card)
    job = job_of(chat)
    return Controls(
        offered=offered(core, board, card),
        ultracode=ultracode_of(chat),
        restarts=bool(job and chat.entry and not core[Mods].has(chat.session)),
        resume_command=resume_command(chat),
        worktree=job.worktree_path if job else None,
        mode=mode_of(chat),
        arrows=sum(card in (arrow.source, arrow.target) for arrow in boards.arrows(board).values()),
    )


@topic
def ultracode_cards(core: Core, board: str) -> list[str]:
    """The cards whose process has ultracode on."""
    boards = core[Boards]
    return [card for card in boards.card_ids(board) if ultracode_of(boards.chat(board, card)) == "on"]
