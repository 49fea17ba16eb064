"""Compact, rename and ultracode. Sending one proves nothing, so the outcome is read from the chat."""

from talkboard_core.agents.ledger import Outcome
from talkboard_core.agents.shapes import Ultracode
from talkboard_core.chats.chat import Chat
from talkboard_core.kernel import memo
from talkboard_wire.plans import PlanState

PATIENCE = 8 * 60 * 1000
IDLE_GRACE = 15_000  # a woken agent is idle for a moment before it reads its command


def tokens(count: int) -> str:
    """950, 1.2k, 148k."""
    return str(count) if count < 1000 else f"{count / 1000:.{1 if count < 9950 else 0}f}k"


def confirmation(chat: Chat, plan: PlanState, command: str, subject: str) -> Outcome | None:
    """What the chat shows of a command that was sent by `plan`."""
    sent = plan.steps[-1]
    facts = chat.transcript.facts if chat.transcript else None

    def caused(at: int) -> bool:
        return plan.created <= at <= plan.created + 2 * PATIENCE

    if command == "compact" and facts:
        if (failed := facts.latest.get("compact_failed")) and caused(failed.at):
            return Outcome(False, failed.value, failed.at)
        if (done := facts.compacted) and caused(done.at):
            known = done.before is not None and done.after is not None
            sizes = f": {tokens(done.before or 0)} → {tokens(done.after or 0)} tokens" if known else ""
            return Outcome(True, f"Compacted{sizes}", done.at)
    if command == "ultracode" and facts and (sign := facts.latest.get("ultracode")):  # noqa: SIM102
        if caused(sign.at) and sign.value == subject:
            return Outcome(True, f"Ultracode is {subject}", sign.at)
    if command == "rename" and (chat.name == subject or (facts and facts.value("custom_title") == subject)):
        return Outcome(True, f"Renamed to {subject}", sent.ended or plan.created)
    if problem := sent.result.get("problem"):
        return Outcome(False, str(problem), sent.ended or plan.created)
    return None


def given_up(chat: Chat, plan: PlanState) -> Outcome | None:
    """The end of the wait for a command that has shown no result."""
    core, entry = chat.core, chat.entry
    if not core.live.get() or not all(transcript.complete for transcript in chat.transcripts):
        return None
    if not entry or entry.status in ("idle", "shell"):
        quiet = max(plan.steps[-1].ended or 0, (entry and entry.status_updated_at) or 0) + IDLE_GRACE
        if core.passed(quiet):
            return Outcome(False, f"The chat {'is idle' if entry else 'ended'} with no result.", quiet)
    if core.passed(deadline := plan.created + PATIENCE):
        return Outcome(False, "There was no result within 8 minutes.", deadline)
    return None


@memo
def ultracode_of(chat: Chat) -> Ultracode:
    """For the process that runs now. A restart forgets a switch, and leaves no record of that."""
    entry, transcript = chat.entry, chat.transcript
    if not entry or not transcript:
        return "unknown"
    started, sign = entry.started_at or 0, transcript.facts.latest.get("ultracode")
    if sign and sign.at >= started:
        return "on" if sign.value == "on" else "off"
    # Every turn with it on is announced, unless the conversation already says that it is on.
    had_a_turn = chat.now.reply_at >= started and transcript.complete
    return "off" if had_a_turn and not (sign and sign.value == "on") else "unknown"
