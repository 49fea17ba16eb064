"""What became of each message. Only a chat's transcript can say that it was read."""

from typing import Literal, NamedTuple

from talkboard_core.arrows.delivery import delivery
from talkboard_core.chats.receiver import receiver, why_lost
from talkboard_core.kernel import Core, memo
from talkboard_core.plans import Plans
from talkboard_core.talking.document import Leg, Sent, stored
from talkboard_core.talking.sightings import search

State = Literal["sending", "unread", "held", "read", "lost"]
PATIENCE = 30_000
OF_A_NOTE: dict[str, State] = {
    "sending": "sending",
    "queued": "unread",
    "held": "held",
    "delivered": "read",
    "failed": "lost",
}


class Fate(NamedTuple):
    """`found` is the offset of a prompt that was read, in the session `found_in`."""

    state: State
    why: str | None = None
    found: int | None = None
    found_in: str | None = None


@memo
def fates(core: Core, name: str) -> dict[tuple[str, str], Fate]:
    """The fates in a thread, by message id and card. Of two equal prompts, the earlier is read first."""
    thread = stored(core, name).get()
    claimed: set[tuple[str, int | None]] = set()
    found = {}
    for id, sent in thread.in_order() if thread else []:
        for card, leg in sent.legs.items():
            if leg.outcome:
                fate = Fate(leg.outcome, leg.why, leg.found, leg.found_in)
            elif leg.route == "relay":
                state, why = delivery(core, sent.plan, leg.step, id, leg.session, sent.at)
                fate = Fate(OF_A_NOTE[state], why)
            else:
                fate = _of_prompt(core, sent, leg, claimed)
            claimed.add((fate.found_in or leg.session, fate.found))
            found[id, card] = fate
    return found


def _of_prompt(core: Core, sent: Sent, leg: Leg, claimed: set[tuple[str, int | None]]) -> Fate:
    step = core[Plans].step(sent.plan, leg.step)
    if step and (refusal := step.result.get("problem")):
        return Fate("lost", refusal)

    chat, sessions, known = receiver(core, leg.session)
    searches = {s: search(core, s, leg.start if s == leg.session else 0, leg.mark) for s in sessions}
    for session, each in searches.items():
        for offset in each.offsets.get():
            if (session, offset) not in claimed:
                return Fate("read", found=offset, found_in=session)

    if step and step.progress == "failed":
        return Fate("lost", step.problem)
    searched = known and all(each.complete() for each in searches.values())
    if step and step.progress == "done":
        lost = why_lost(chat, step.ended or 0)
        return Fate("lost", lost) if lost and searched else Fate("unread")
    if (not step or step.progress == "cut") and searched and core.passed(sent.at + PATIENCE):
        return Fate("lost", "talkboard stopped while it was being sent.")
    return Fate("sending")
