"""Plans: steps that the bridge runs to their end, each at most once, with or without a tab open."""

from typing import Any, Generic, Literal, TypeVar

from talkboard_wire.base import Call, Data, Event

AnyVerb = TypeVar("AnyVerb")

# `skipped`: a step that it needed did not succeed. `cut`: the bridge died while it waited or ran.
Progress = Literal["waiting", "running", "done", "failed", "skipped", "cut"]


class Step(Data, Generic[AnyVerb], frozen=True):
    """Runs once the steps in `needs` have succeeded and those in `after` have ended in any way."""

    id: str
    verb: AnyVerb
    needs: list[str] = []
    after: list[str] = []


class StepState(Data, frozen=True):
    """How far a step is. `problem` says why it failed; each verb documents its `result`.

    A verb may add to its result after it is done, as the relay does when a notice comes.
    """

    id: str
    verb: str
    progress: Progress
    started: int | None = None
    ended: int | None = None
    problem: str | None = None
    result: dict[str, Any] = {}


class PlanState(Event, frozen=True):
    """A plan, on each change. Those of the last week are sent when a stream opens."""

    id: str
    about: dict[str, str]
    created: int
    steps: list[StepState]


class Submit(Call[PlanState], Generic[AnyVerb], frozen=True):
    """Run a plan. An id that is already known runs nothing. `about` is the core's, and comes back as is."""

    id: str
    steps: list[Step[AnyVerb]]
    about: dict[str, str] = {}


class Resume(Call[PlanState], frozen=True):
    """Go on with a plan that was cut. Only steps that never started are run."""

    id: str
