"""Submitting plans, and knowing how far each is."""

from typing import Any

from talkboard_core.kernel import Away, Core, Refused, Service, Table
from talkboard_wire.base import Verb
from talkboard_wire.plans import PlanState, Step, StepState, Submit
from talkboard_wire.session import Hello, Synced

UNDER_WAY = ("waiting", "running")
KEPT = 8 * 24 * 3600 * 1000
STOPPED = "talkboard stopped before this was done."


class Plans(Service):
    """The plans of the last week. Reads are reactive."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._plans: Table[str, PlanState] = Table()
        self._unseen: set[str] = set()
        core.on(Hello, self._hello)
        core.on(PlanState, self._moved)
        core.on(Synced, self._synced)

    def _hello(self, _: Hello) -> None:
        self._unseen = set(self._plans.keys())

    def _moved(self, plan: PlanState) -> None:
        self._unseen.discard(plan.id)
        if self.core.live.get() and not self._plans.get(plan.id):
            for old in self._plans.values():  # the bridge does not take back what it has told
                if old.created < plan.created - KEPT:
                    self._plans.set(old.id, None)
        self._plans.set(plan.id, plan)

    def _synced(self, _: Synced) -> None:
        """A plan that the bridge no longer tells of would otherwise run for ever."""
        while self._unseen:
            self._plans.set(self._unseen.pop(), None)

    def get(self, plan: str) -> PlanState | None:
        return self._plans.get(plan)

    def all(self) -> list[PlanState]:
        return self._plans.values()

    def step(self, plan: str, step: str) -> StepState | None:
        state = self._plans.get(plan)
        return next((s for s in state.steps if s.id == step), None) if state else None

    async def submit(self, plan: str, steps: list[Step[Any]], about: dict[str, str] | None = None) -> None:
        """Hand the bridge a plan. The same id never runs twice."""
        self.core.require_live()
        state = await self.core.call(Submit(plan, steps, about or {}))
        if not self._plans.get(plan):  # else the stream has brought newer news
            self._moved(state)

    async def run(self, verb: Verb, about: dict[str, str] | None = None) -> dict[str, Any]:
        """Run one verb to its end and give its result. Raises `Refused` with the reason if it fails."""
        plan = self.core.new_id()
        await self.submit(plan, [Step("only", verb)], about)
        step = await self.end_of(plan, "only")
        if step.progress != "done":
            raise Refused(step.problem or STOPPED)
        return step.result

    async def end_of(self, plan: str, step: str) -> StepState:
        """Wait for a step to end, in whatever way. Raises `Away` if the bridge goes first."""

        def ended() -> StepState | None:
            if (state := self.step(plan, step)) and state.progress not in UNDER_WAY:
                return state
            self.core.require_live()
            return None

        if state := await self.core.until(ended):
            return state
        raise Away
