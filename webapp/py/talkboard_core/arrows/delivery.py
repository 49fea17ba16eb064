"""What became of a message that talkboard sent. Only the receiver's transcript can say that it arrived."""

from typing import NamedTuple

from talkboard_core.arrows.shapes import NoteState
from talkboard_core.chats.receiver import ENDED, at_work, receiver, why_lost
from talkboard_core.kernel import Core
from talkboard_core.plans import Plans
from talkboard_core.transcripts.follow import Transcripts
from talkboard_core.transcripts.mail import Verdict, verdict_of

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
    chat, since_sent, known = receiver(core, session)
    sessions = dict.fromkeys((*since_sent, *chat.sessions))  # its card may have yet to follow it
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

    searched = known and all(transcript.complete for transcript in transcripts)
    arrived = step.ended if step and (seen or step.progress == "done") else None
    ended = None if chat.ended is None else ENDED
    lost = why_lost(chat, arrived, held=seen == "held") if arrived else ended
    if searched and lost and (seen or lost == ENDED):
        return Delivery("failed", lost)
    if seen:
        return Delivery(*VERDICTS[seen])
    # It need not be seen in the queue: with the mod, those records have no text, and a model may reword it.
    if arrived and at_work(chat):
        return Delivery("queued")
    just_rested = arrived and not lost and chat.entry and chat.entry.status
    if searched and not just_rested and core.passed(at + PATIENCE):
        cut = not step or step.progress == "cut"
        why = "talkboard stopped while it was being sent" if cut else "it did not show up within 3.5 minutes"
        return Delivery("failed", f"It never reached the chat: {why}.")
    return Delivery("sending")
