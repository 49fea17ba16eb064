"""What became of a message that talkboard sent. Only the receiver's transcript can say that it arrived."""

from typing import NamedTuple

from talkboard_core.arrows.shapes import NoteState
from talkboard_core.chats.chat import Chat, Chats
from talkboard_core.chats.lineage import lineage
from talkboard_core.kernel import Core
from talkboard_core.plans import Plans
from talkboard_core.transcripts.follow import Transcripts
from talkboard_core.transcripts.mail import Verdict, verdict_of
from talkboard_wire.plans import StepState

PATIENCE = 210_000
HELD = "The chat is holding it. Allow it in that chat's terminal, unless its settings hold all messages."
VERDICTS: dict[Verdict, tuple[NoteState, str | None]] = {
    "held": ("held", HELD),
    "released": ("queued", None),
    "denied": ("failed", "It was denied in the chat that it was sent to."),
    "expired": ("failed", "It was held, and nobody allowed it in time."),
    "refused": ("failed", "The chat does not accept messages from other sessions."),
    "dropped": ("failed", "The chat's inbox dropped it, as a repeat or because it was full."),
}


class Delivery(NamedTuple):
    state: NoteState
    problem: str | None = None


def delivery(core: Core, plan: str, step_id: str, header_id: str, session: str, at: int) -> Delivery:
    """The state of the `Relay` step that was to take `session`, at `at`, a text whose header has this id.

    A header starts `[talkboard note ID` or `[talkboard message ID`, with eight hex digits. Reactive.
    """
    step = core[Plans].step(plan, step_id)
    result = step.result if step else {}
    line = lineage(core, session)
    chat = core[Chats].get(line.sessions[-1])
    sessions = dict.fromkeys((*line.sessions, *chat.sessions))  # its card may have yet to follow it
    transcripts = [found for each in sessions if (found := core[Transcripts].find(each))]
    mails = [transcript.mail for transcript in transcripts]
    sightings = {mail.ours.get(header_id) for mail in mails}
    if "read" in sightings or any(result.get("msg_id") in mail.receipts for mail in mails):
        return Delivery("delivered")

    verdict = next(filter(None, map(verdict_of, reversed(result.get("notices", [])))), None)
    if verdict and VERDICTS[verdict][0] == "failed":
        return Delivery(*VERDICTS[verdict])
    seen: Verdict | None = (
        "released" if "queued" in sightings else verdict or ("held" if "held" in sightings else None)
    )
    if not seen and step and step.progress in ("failed", "skipped"):
        return Delivery("failed", step.problem)

    searched = core.live.get() and not line.undecided and all(t.complete and t.current for t in transcripts)
    if searched and _died(chat, step, bool(seen)):
        return Delivery("failed", "The chat ended before it read this.")
    if seen:
        return Delivery(*VERDICTS[seen])
    if result.get("model") and chat.entry and chat.entry.status in ("busy", "waiting"):
        return Delivery("queued")  # a model may have reworded the header by which it would be seen queued
    if searched and core.passed(at + PATIENCE):
        cut = not step or step.progress == "cut"
        why = "talkboard stopped while it was being sent" if cut else "it did not show up within 3.5 minutes"
        return Delivery("failed", f"It never reached the chat: {why}.")
    return Delivery("sending")


def _died(chat: Chat, step: StepState | None, arrived: bool) -> bool:
    """Whether the process that it was sent to, with its queue, is gone."""
    if not step or not step.ended or not (arrived or step.progress == "done"):
        return chat.ended is not None
    return not chat.entry or (chat.entry.started_at or 0) > step.ended
