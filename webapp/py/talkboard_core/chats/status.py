"""A chat's state. The registry says which; the transcript and the job file say more about it."""

from typing import NamedTuple

from talkboard_core.chats.jobs import Job
from talkboard_core.chats.registry import Entry
from talkboard_core.chats.shapes import State, Wait
from talkboard_core.transcripts import words
from talkboard_core.transcripts.now import Now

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


def status(entry: Entry | None, job: Job | None, now: Now) -> Status:
    """The state of a chat whose live process, if it has one, is `entry`."""
    if not entry:
        if job and job.never_ran:
            return Status("ended", words.short(job.detail or "It failed to start."))
        return Status("asleep" if job else "ended", now.reply)
    # SDK sessions write no status, and neither has a chat in its first moment.
    reported = entry.status or _from_transcript(now)
    if reported == "waiting":
        return _waiting(entry.waiting_for, job, now)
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


def _waiting(waiting_for: str | None, job: Job | None, now: Now) -> Status:
    if waiting_for == "dialog open":
        return Status("waiting", "A dialog is open in its terminal", "dialog")
    for call in now.calls.values():
        if wait := _ASKING.get(call.tool):
            return Status("waiting", call.step if wait == "question" else "Approve its plan", wait)
    if now.held and not now.calls:
        return Status("waiting", "Allow or deny a held message", "held")
    needs = words.short(job.needs) if job and job.needs else None
    if waiting_for == "input needed":
        return Status("waiting", needs or "It has a question", "question")
    if first := next(iter(now.calls.values()), None):
        return Status("waiting", first.step, "permission")
    return Status("waiting", needs or (waiting_for or "permission prompt").capitalize(), "permission")
