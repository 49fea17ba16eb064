"""A message on its way, and the notices that say what became of it."""

import asyncio
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from talkboard.context import Result, StepRun
from talkboard.failure import Failure

# Claude Code words each outcome in several ways. The first pattern found in a notice's opening decides.
OUTCOMES = {
    "expired": ("expir", "was not approved before expiry"),
    "denied": ("denied", "was denied by the recipient user"),
    "refused": ("refused", "was refused"),
    "dropped": ("dropped", "was dropped at that session's inbox"),
    "approved": ("released", "was approved and released"),
    "held": ("held", "was held by that session"),
}
AFTER_A_HOLD = ("approved", "denied", "expired")

_NOTICE = re.compile(
    r"(?:\[Cross-session delivery notice\]|^Cross-session message)([^\n]*?)\(recipient([^\n]*)"
)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(eq=False)
class Letter:
    """`address` is looked up when it leaves. `left` is set once it may have reached the inbox."""

    session: str
    text: str
    step: StepRun
    address: str = ""
    left: bool = False
    msg_id: str = ""
    outcomes: list[str] = field(default_factory=list)
    queued_at: float = field(default_factory=time.monotonic)
    done: asyncio.Future[Result] = field(default_factory=asyncio.Future)

    @property
    def held(self) -> bool:
        """Whether it waits for the receiver's user."""
        return self.outcomes[-1:] == ["held"]

    @property
    def notices(self) -> list[str]:
        """Its outcomes so far, in one wording whichever way it travelled."""
        return [f"The message {OUTCOMES[outcome][1]}." for outcome in self.outcomes]

    def fail(self, reason: str) -> None:
        """End its step, unless that has ended."""
        if not self.done.done():
            self.done.set_exception(Failure(reason))


@dataclass(frozen=True)
class Notice:
    """One outcome for `count` messages. `about` names their recipients and, for a model, up to five ids."""

    outcome: str
    count: int
    about: str

    @property
    def msg_ids(self) -> list[str]:
        """The messages that it names."""
        return _UUID.findall(self.about)

    def concerned(self, sent: Sequence[Letter]) -> list[Letter]:
        """The letters that it is about. Of the unnamed, a hold ends for the oldest; else it is the newest."""
        ids = self.msg_ids
        others = [letter for letter in sent if letter.msg_id not in ids and letter.address in self.about]
        if self.outcome in AFTER_A_HOLD:
            others = [letter for letter in others if letter.held]
        else:
            others = [letter for letter in reversed(others) if not letter.outcomes]
        return [letter for letter in sent if letter.msg_id in ids] + others[: max(0, self.count - len(ids))]


def notices_in(text: str) -> Iterator[Notice]:
    """The delivery notices in a prompt or in an event's text."""
    for opening, about in _NOTICE.findall(text):
        if outcome := next((name for name, (sign, _) in OUTCOMES.items() if sign in opening), None):
            count = re.search(r"\d+", opening)
            yield Notice(outcome, int(count[0]) if count else 1, about)
