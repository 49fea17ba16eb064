"""A plan as it is stored, and the rules by which its steps move on. No I/O."""

from graphlib import CycleError, TopologicalSorter
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from talkboard.failure import Failure
from talkboard_wire.codec import tag
from talkboard_wire.plans import PlanState, Step, StepState, Submit

STEPS = 1000
UNDER_WAY = ("waiting", "running")
CUT_RUNNING = "talkboard stopped while this ran, so it may or may not have happened."
CUT_WAITING = "talkboard stopped before this began."


class Record(msgspec.Struct, frozen=True):
    """`pending` has the steps that never started, with their verbs as plain data."""

    version: Literal[1]
    state: PlanState
    pending: list[Step[dict[str, Any]]]

    @property
    def under_way(self) -> bool:
        """Whether a step waits or runs."""
        return any(step.progress in UNDER_WAY for step in self.state.steps)

    def step(self, id: str) -> StepState | None:
        """One step's state."""
        return next((step for step in self.state.steps if step.id == id), None)

    def with_steps(self, changed: list[StepState]) -> "Record":
        """The plan with some steps' states replaced."""
        by_id = {step.id: step for step in changed}
        steps = [by_id.get(step.id, step) for step in self.state.steps]
        return replace(self, state=replace(self.state, steps=steps))


def new(call: Submit[Any], now: int) -> Record:
    """A plan whose steps all wait. One that could never end is refused."""
    before = {step.id: step.needs + step.after for step in call.steps}
    if len(call.steps) > STEPS:
        raise Failure(f"A plan may have {STEPS} steps at most.")
    if len(before) < len(call.steps):
        raise Failure("Two steps of the plan have the same id.")
    if unknown := {id for ids in before.values() for id in ids} - before.keys():
        raise Failure(f"The plan has no step {min(unknown)!r}.")
    try:
        TopologicalSorter(before).prepare()
    except CycleError:
        raise Failure("Steps of the plan wait for each other.") from None
    states = [StepState(step.id, tag(type(step.verb)), "waiting") for step in call.steps]
    pending = [replace(step, verb=msgspec.to_builtins(step.verb)) for step in call.steps]
    return Record(1, PlanState(call.id, call.about, now, states), pending)


def advance(record: Record, now: int) -> tuple[Record, list[Step[dict[str, Any]]]]:
    """Skip the steps that can no longer run, and mark as running, and return, those that are ready."""
    states = {step.id: step for step in record.state.steps}
    pending = {step.id: step for step in record.pending}
    started = []
    order = TopologicalSorter({step.id: step.needs + step.after for step in record.pending}).static_order()
    for step in [pending[id] for id in order if id in pending and states[id].progress == "waiting"]:
        needed = [states[id] for id in step.needs]
        if unmet := [need for need in needed if need.progress not in ("done", *UNDER_WAY)]:
            states[step.id] = replace(
                states[step.id], progress="skipped", ended=now, problem=unmet[0].problem
            )
            del pending[step.id]
        elif all(states[id].progress not in UNDER_WAY for id in step.needs + step.after):
            states[step.id] = replace(states[step.id], progress="running", started=now)
            started.append(pending.pop(step.id))
    return replace(record.with_steps(list(states.values())), pending=list(pending.values())), started


def cut(record: Record) -> Record:
    """A plan as a later run of the bridge finds it."""
    return record.with_steps(
        [
            replace(step, progress="cut", problem=CUT_WAITING if step.started is None else CUT_RUNNING)
            for step in record.state.steps
            if step.progress in UNDER_WAY
        ]
    )


def resumed(record: Record) -> Record:
    """The plan with the steps that were cut before they began waiting again."""
    never_ran = (step for step in record.state.steps if step.progress == "cut" and step.started is None)
    return record.with_steps([replace(step, progress="waiting", problem=None) for step in never_ran])
