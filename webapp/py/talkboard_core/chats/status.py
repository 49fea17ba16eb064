"""A chat's state. The registry says which; the transcript and the job file say more about it."""

from typing import NamedTuple

from talkboard_core.chats.jobs import Job
from talkboard_core.chats.registry import Entry
from talkboard_core.chats.shapes import State, Wait
from talkboard_core.transcripts import words
from talkboard_core.transcripts.now import Now
from talkboard_core.transcripts.records import fields_of
from talkboard_wire.mod import ModRequest

_ASKING: dict[str, Wait] = {"AskUserQuestion": "question", "ExitPlanMode": "plan"}
_BUSY = {
    "thinking": "Thinking",
    "retrying": "Retrying after an API error",
    "background": "Waiting for subagents",
}


class Status(NamedTuple):
    state: State
    detail: str | None = None
    wait: Wait | None = None


def status(entry: Entry | None, job: Job | None, now: Now, request: ModRequest | None) -> Status:
    """The state of a chat whose live process, if it has one, is `entry`. `request` is from its mod."""
    if not entry:
        if job and job.never_ran:
            return Status("ended", words.short(job.detail or "It failed to start."))
        return Status("asleep" if job else "ended", now.reply)
    # SDK sessions write no status, and neither has a chat in its first moment.
    reported = entry.status or _from_transcript(now)
    if reported == "waiting":
        return _waiting(entry.waiting_for, job, now, request)
    if reported == "busy":
        steps = [call.step for call in now.calls.values()]
        return Status(
            "working", steps[-1] if steps else now.task or _BUSY.get(now.turn) or now.reply or "Thinking"
        )
    if now.turn == "failed":
        return Status("waiting", now.reply, "error")
    if job and job.tempo == "blocked" and job.state == "blocked" and now.reply:
        return Status("waiting", words.short(job.needs or now.reply), "question")
    return Status("idle", "A background command is running" if reported == "shell" else now.reply)


def _from_transcript(now: Now) -> str:
    if any(call.tool in _ASKING for call in now.calls.values()):
        return "waiting"
    return "busy" if now.turn in _BUSY else "idle"


def _waiting(waiting_for: str | None, job: Job | None, now: Now, request: ModRequest | None) -> Status:
    if waiting_for == "dialog open":
        return Status("waiting", "A dialog is open in its terminal", "dialog")
    if request:  # the transcript may not have the call until it is answered
        return _asking(request.tool, words.step(request.tool, fields_of(request.input.encode()), now.cwd))
    for call in now.calls.values():
        if call.tool in _ASKING:
            return _asking(call.tool, call.step)
    if now.held and not now.calls:
        return Status("waiting", "Allow or deny a held message", "held")
    needs = words.short(job.needs) if job and job.needs else None
    if waiting_for == "input needed":
        return Status("waiting", needs or "It waits for your answer", "question")
    if first := next(iter(now.calls.values()), None):
        return _asking(first.tool, first.step)
    other = waiting_for.capitalize() if waiting_for and waiting_for != "permission prompt" else None
    return Status("waiting", needs or other or "It asks to use a tool", "permission")


def _asking(tool: str, step: str) -> Status:
    wait = _ASKING.get(tool, "permission")
    return Status("waiting", "Approve its plan" if wait == "plan" else step, wait)
