"""What is stored about agents, beside the plans that the bridge keeps for a week."""

import msgspec

from talkboard_core.documents import Change, Documents
from talkboard_core.kernel import Core
from talkboard_wire.agents import Editor, Mode


class Outcome(msgspec.Struct, frozen=True):
    """How a command ended, as its chat showed it."""

    succeeded: bool
    text: str
    at: int


class Handoff(msgspec.Struct, frozen=True):
    """All that is needed to start from a handoff, but its text. `successor` is the new agent's card."""

    board: str
    card: str
    title: str
    folder: str
    name: str
    model: str | None
    mode: Mode
    move_arrows: bool
    at: int
    written: bool = False
    successor: str | None = None


class Ledger(msgspec.Struct, frozen=True):
    """`settled` and `dismissed` hold times, and are by plan, as `outcomes` is."""

    editor: Editor | None = None
    settled: dict[str, int] = {}
    dismissed: dict[str, int] = {}
    outcomes: dict[str, Outcome] = {}
    handoffs: dict[str, Handoff] = {}
    version: int = 1


def ledger(core: Core) -> Ledger:
    return core[Documents].open("agents", Ledger).get() or Ledger()


def record(core: Core, *changes: Change) -> None:
    """Edit the ledger."""
    if changes:
        core[Documents].open("agents", Ledger).edit(list(changes), create=Ledger())
