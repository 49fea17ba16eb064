"""What a finished action means for its board. If no tab was open then, it is done when one opens."""

from talkboard_core.agents import handoffs
from talkboard_core.agents.actions import COMMANDS, Action, actions, can_go_on, outcome, shown
from talkboard_core.agents.ledger import ledger, record
from talkboard_core.boards.intents import add_chat
from talkboard_core.boards.service import Boards
from talkboard_core.boards.upkeep import Upkeep
from talkboard_core.chats.chat import Chats
from talkboard_core.documents import drop, put
from talkboard_core.kernel import Core, Service, untracked
from talkboard_core.plans import Plans
from talkboard_core.plans.service import UNDER_WAY
from talkboard_wire.plans import PlanState

FORGOTTEN_AFTER = 14 * 24 * 3600 * 1000  # by then its plan has long been dropped
HANDOFF_KEPT = 30 * 24 * 3600 * 1000  # and after that, for as long as one of its cards is


class Aftermath(Service):
    """Acts on each plan once, and notes that in the ledger."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        core.react(self._settle_all)
        core.react(self._forget_handoffs)
        core[Upkeep].holders.append(self._shows_something)

    def _shows_something(self, board: str, card: str) -> bool:
        """An ended chat's card stays while it shows a failure, a handoff or the command that resumes it."""
        return any(action.card == card and action.name != "delete" for action, _ in shown(self.core, board))

    def _settle_all(self) -> None:
        core = self.core
        if not core.live.get():
            return
        kept = ledger(core)
        for id, action in actions(core).items():
            plan = core[Plans].get(id)
            if id in kept.settled or not plan or not core[Boards].get(action.board):
                continue
            if can_go_on(plan) or any(step.progress in UNDER_WAY for step in plan.steps):
                continue
            if action.name in COMMANDS and all(step.progress == "done" for step in plan.steps):
                if not (ended := outcome(core, id, action)):
                    continue
                record(core, put("outcomes", id, value=ended))
            with untracked():
                tables = {"settled": kept.settled, "dismissed": kept.dismissed}
                oldest = core.now - FORGOTTEN_AFTER
                stale = {old for times in tables.values() for old, at in times.items() if at < oldest}
                forgetting = (drop(table, old) for old in stale for table in (*tables, "outcomes"))
                record(core, put("settled", id, value=core.now), *forgetting)
                self._settle(plan, action)

    def _forget_handoffs(self) -> None:
        core, boards = self.core, self.core[Boards]
        for id, handoff in ledger(core).handoffs.items() if core.live.get() else ():
            if not core.passed(handoff.at + HANDOFF_KEPT) or boards.stored(handoff.board).damage.get():
                continue
            if not any(boards.card(handoff.board, card) for card in (handoff.card, handoff.successor or "")):
                record(core, drop("handoffs", id))
                core.spawn(handoffs.shelve(core, id, None, replace=True))

    def _settle(self, plan: PlanState, action: Action) -> None:
        core, boards, board = self.core, self.core[Boards], action.board
        done = {step.id: step.result for step in plan.steps if step.progress == "done"}
        pairs = (pair.split("=", 1) for pair in action.removes.split())
        gone = {card for step, card in pairs if step in done} | stillborn(core, board, plan)
        boards.edit(board, boards.removing(board, gone))
        if "write" in done:
            record(core, put("handoffs", action.handoff, "written", value=True))
            core.spawn(handoffs.shelve(core, action.handoff, done["write"]["text"]))
        elif action.handoff == plan.id:
            record(core, drop("handoffs", action.handoff))
        if "start" in done and action.handoff in ledger(core).handoffs:
            handoffs.succeed(core, action.handoff, done["start"]["session"])
        elif "start" in done and core[Chats].get(done["start"]["session"]).ended is None:
            add_chat(core, board, done["start"]["session"])


def stillborn(core: Core, board: str, plan: PlanState) -> set[str]:
    """The cards that came by themselves for agents that then failed to start."""
    failed = (step for step in plan.steps if step.verb == "start_agent" and step.progress == "failed")
    jobs = tuple(step.result["job"] for step in failed if "job" in step.result)
    return {card for session, card in core[Boards].by_session(board).items() if session.startswith(jobs)}
