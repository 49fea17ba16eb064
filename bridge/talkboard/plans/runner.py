"""Runs plans. Every change is on disk before a step starts and before anyone is told."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace

from talkboard.clock import now
from talkboard.context import Context, Result, log
from talkboard.failure import Failure, cause_of
from talkboard.plans import record as rules
from talkboard.plans.record import Record
from talkboard.plans.store import DAY_SECONDS, RECENT_DAYS, RECENT_PLANS, Store
from talkboard_wire.codec import ANY_VERB
from talkboard_wire.plans import PlanState, Progress, Resume, Step, StepState, Submit

RETRY_SECONDS = 1
PRUNE_EVERY = 100  # plans


@dataclass
class Plan:
    """A plan in memory. `record` is what the disk has."""

    record: Record
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Runner:
    """All plans."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._store = Store(context.settings.data / "plans")
        self._recent = {record.state.id: Plan(record) for record in self._store.recent()}
        self._plans = WeakValueDictionary(self._recent)  # also older ones that a step still holds
        self._admitting = asyncio.Lock()
        self._submitted = 0

    def recent(self) -> list[PlanState]:
        """The plans of the last week, and any that is still under way."""
        oldest = now() - RECENT_DAYS * DAY_SECONDS * 1000
        records = (plan.record for plan in self._recent.values())
        return [record.state for record in records if record.state.created > oldest or record.under_way]

    async def submit(self, call: Submit[Any]) -> PlanState:
        """Start a plan, unless its id is known."""
        async with self._admitting:
            if known := self._find(call.id):
                return known.record.state
            plan = Plan(rules.new(call, now()))
            await self._begin(plan, lambda record: record)
        if self._submitted % PRUNE_EVERY == 0:
            running = [id for id, plan in self._plans.items() if plan.record.under_way]
            self._context.spawn(asyncio.to_thread(self._store.prune, running))
        self._submitted += 1
        return plan.record.state

    async def resume(self, call: Resume) -> PlanState:
        """Run the steps of a cut plan that never started."""
        async with self._admitting:
            if not (plan := self._find(call.id)):
                raise Failure("That plan is no longer known.")
            await self._begin(plan, rules.resumed)
        return plan.record.state

    async def change_step(self, plan: Plan, id: str, change: Callable[[StepState], StepState]) -> None:
        """Store a step's news, however long the disk takes to have room for it."""

        def changed(record: Record) -> Record:
            return record.with_steps([change(step) for step in record.state.steps if step.id == id])

        while True:
            try:
                # A verb that is cancelled while it adds to its result must not leave a write half done.
                await asyncio.shield(self._commit(plan, changed))
            except OSError as error:
                self._context.trouble(
                    "plans", f"Work is paused, as it cannot be recorded: {cause_of(error)}."
                )
                await asyncio.sleep(RETRY_SECONDS)
            else:
                self._context.trouble("plans", None)
                return

    def _find(self, id: str) -> Plan | None:
        if plan := self._plans.get(id):
            return plan
        record = self._store.read(id)
        return Plan(record) if record else None

    async def _begin(self, plan: Plan, change: Callable[[Record], Record]) -> None:
        try:
            await self._commit(plan, change)
        except OSError as error:
            raise Failure(f"Nothing was started, as it could not be recorded: {cause_of(error)}.") from error

    async def _commit(self, plan: Plan, change: Callable[[Record], Record]) -> None:
        async with plan.lock:
            record, started = rules.advance(change(plan.record), now())
            await asyncio.to_thread(self._store.write, record)
            plan.record = record
            self._remember(plan)
            self._context.publish(record.state)
            for step in started:
                self._context.spawn(self._run(plan, step))

    def _remember(self, plan: Plan) -> None:
        id = plan.record.state.id
        self._recent[id] = self._plans[id] = plan
        if len(self._recent) > RECENT_PLANS:
            ended = (id for id, each in self._recent.items() if not each.record.under_way)
            self._recent.pop(next(ended, ""), None)

    async def _run(self, plan: Plan, step: Step[dict[str, Any]]) -> None:
        result: Result = {}
        problem = None
        try:
            verb = msgspec.convert(step.verb, ANY_VERB)
            if type(verb) not in self._context.verbs:
                raise Failure(f"This version of talkboard cannot {step.verb['type']}.")
            result = _plain(await self._context.verbs[type(verb)](verb, _StepRun(self, plan, step.id)))
        except Failure as failure:
            problem = str(failure)
        except OSError as error:
            problem = f"Could not use {error.filename or 'a file'}: {cause_of(error)}."
        except Exception as error:
            log.exception("A step failed.")
            problem = f"talkboard hit an error of its own ({type(error).__name__}). Its terminal has more."
        progress: Progress = "done" if problem is None else "failed"
        outcome = {"progress": progress, "ended": now(), "problem": _plain(problem)}
        await self.change_step(
            plan, step.id, lambda state: replace(state, **outcome, result={**state.result, **result})
        )


@dataclass(frozen=True)
class _StepRun:
    runner: Runner
    held: Plan
    id: str

    @property
    def plan(self) -> str:
        return self.held.record.state.id

    def result_of(self, step: str) -> Result:
        state = self.held.record.step(step)
        if state is None or state.progress != "done":
            raise Failure((state and state.problem) or f"The step {step!r} has not succeeded.")
        return state.result

    async def add(self, result: Result) -> None:
        plain = _plain(result)
        await self.runner.change_step(
            self.held, self.id, lambda state: replace(state, result={**state.result, **plain})
        )


def _plain(value: object) -> Any:
    """A copy as it will come back from the disk. Half an emoji, which cannot be stored, becomes `?`."""
    return json.loads(json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode(errors="replace"))
