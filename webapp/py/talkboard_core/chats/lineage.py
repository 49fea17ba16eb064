"""Where a chat went when its session id changed."""

from typing import NamedTuple

from talkboard_core.chats.jobs import Jobs
from talkboard_core.chats.registry import Registry
from talkboard_core.kernel import Core, memo
from talkboard_core.transcripts.follow import Transcripts
from talkboard_core.transcripts.records import milliseconds

SAME_MOMENT = 2000


class Lineage(NamedTuple):
    """`sessions` runs from the one asked about to the present one. `cleared` is its last `/clear`, or 0.

    While `undecided` names a session, that one's transcript has yet to show whether it is this chat's.
    """

    sessions: tuple[str, ...]
    cleared: int
    undecided: str | None


@memo
def lineage(core: Core, session: str) -> Lineage:
    """Follow a session through `/clear` and being sent to the background."""
    sessions, cleared = [session], 0
    while not core[Registry].live(sessions[-1]) and (link := _next(core, sessions[-1])):
        if link.to == session:  # in a loop, no session is the present one more than another
            return Lineage((session,), 0, None)
        if link.to in sessions:
            break
        if not link.sure:
            return Lineage(tuple(sessions), cleared, link.to)
        sessions.append(link.to)
        cleared = link.cleared or cleared
    return Lineage(tuple(sessions), cleared, None)


class _Link(NamedTuple):
    to: str
    cleared: int = 0
    sure: bool = True


def _next(core: Core, session: str) -> _Link | None:
    registry, transcripts, jobs = core[Registry], core[Transcripts], core[Jobs]
    presence = registry.sessions.get(session)
    taken_up = presence.entry.since if presence else 0  # a way out from before it was resumed is void

    # In the registry `/clear` and `/resume` look alike. Only after `/clear` is the transcript new.
    move = registry.moves.get(session)
    if move and move.at >= taken_up and (successor := transcripts.find(move.to)):
        started = successor.facts.started
        if not started or started.at >= move.at - SAME_MOMENT:
            return _Link(move.to, move.at, sure=bool(started) or successor.complete)

    if jobs.by_session.get(session):
        return None
    if job := jobs.by_former_session.get(session):
        if session == job.session_id:
            return _Link(job.session, cleared=milliseconds(job.created_at) + 1)
        if milliseconds(job.created_at) >= taken_up:
            return _Link(job.session_id)

    transcript = transcripts.find(session)
    pointer = transcript.facts.latest.get("continued_in") if transcript else None
    if (
        pointer
        and transcript
        and (not pointer.at or pointer.at >= max(taken_up, transcript.now.at - SAME_MOMENT))
    ):
        if registry.sessions.get(pointer.value) or jobs.by_session.get(pointer.value):
            return _Link(pointer.value)
        successor = transcripts.find(pointer.value)
        if successor and (successor.file or not successor.loaded):
            return _Link(pointer.value, sure=successor.loaded)
    return None
