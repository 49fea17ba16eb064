"""The router: which model each task deserves, and which tasks can run side by side. It only advises."""

from collections import Counter
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from .data import Json, Refusal, shaped
from .home import editing, read_json

Model = Literal["haiku", "sonnet", "opus"]
Level = Annotated[float, Meta(ge=1, le=5)]
Tokens = Annotated[int, Meta(ge=0, le=10**12)]

TIERS: tuple[Model, ...] = ("haiku", "sonnet", "opus")
EFFORT = {"haiku": "low", "sonnet": "medium", "opus": "high"}
UNITS_PER_1000 = {"haiku": 1, "sonnet": 3, "opus": 15}
SIZES = {"s": (0, 4_000), "m": (1, 15_000), "l": (2, 40_000), "xl": (3, 90_000)}
TRUSTED_TRIES = 3
_KINDS_BY_PRIOR = {
    (1, 1): "format rename classify ui-copy lookup test-run commit-msg",
    (2, 1): "summarize extract translate docs",
    (2, 2): "review-light data-shape",
    (3, 1): "research",
    (3, 2): "code-edit test-write refactor-small ui-build",
    (4, 2): "design math",
    (4, 4): "refactor-large review-deep",
    (4, 5): "security migration",
    (5, 3): "architecture debug-hard protocol-design",
}
PRIORS = {kind: prior for prior, kinds in _KINDS_BY_PRIOR.items() for kind in kinds.split()}
_HOW_TO = (
    "Run each wave's tasks as parallel agents on the given models, then pass the outcomes to plan as report."
)


class Task(Struct, rename="camel"):
    """A piece of work to place."""

    id: str | int
    title: str = ""
    kind: str = "general"
    complexity: Level | None = None
    risk: Level | None = None
    size: Literal["s", "m", "l", "xl"] = "m"
    depends: list[str | int] = []
    needs_judgment: bool = False
    user_facing: bool = False
    min_model: Model = "haiku"
    est_tokens: Tokens | None = None


class Outcome(Struct):
    """How one task went."""

    kind: str
    model: Model
    ok: bool
    tokens: Tokens = 0


class Tally(Struct):
    """All outcomes of one kind on one model."""

    tries: int = 0
    ok: int = 0
    tokens: int = 0


Ledger = dict[str, Tally]


def update_ledger(home: Path, outcomes: list[Outcome]) -> Ledger:
    """Add outcomes to the ledger that all chats share, and return it."""
    path = home / "router" / "ledger.json"
    if outcomes:
        with editing(path) as stored:
            for outcome in outcomes:
                key = f"{outcome.kind}:{outcome.model}"
                old = shaped(stored.get(key, {}), Tally, str(path))
                stored[key] = {
                    "tries": old.tries + 1,
                    "ok": old.ok + outcome.ok,
                    "tokens": old.tokens + outcome.tokens,
                }
    return {key: shaped(value, Tally, str(path)) for key, value in read_json(path).items() if ":" in key}


def waves_of(tasks: list[Task]) -> list[list[str]]:
    """Each task in the first wave after all that it depends on."""
    ids = [str(task.id) for task in tasks]
    if repeated := [name for name, count in Counter(ids).items() if count > 1]:
        raise Refusal(f"duplicate task ids: {', '.join(repeated)}")
    needs = {str(task.id): [str(name) for name in task.depends] for task in tasks}
    if unknown := [f"{name} needs {other}" for name in ids for other in needs[name] if other not in needs]:
        raise Refusal(f"unknown dependencies: {', '.join(unknown)}")
    sorter = TopologicalSorter(needs)
    try:
        sorter.prepare()
    except CycleError as error:
        raise Refusal(f"these tasks form a cycle: {' -> '.join(error.args[1])}") from None
    position = {name: index for index, name in enumerate(ids)}
    waves = []
    while wave := sorter.get_ready():
        waves.append(sorted(wave, key=position.__getitem__))
        sorter.done(*wave)
    return waves


def _success_rate(ledger: Ledger, kind: str, tier: int) -> float | None:
    tally = ledger.get(f"{kind}:{TIERS[tier]}", Tally())
    return tally.ok / tally.tries if tally.tries >= TRUSTED_TRIES else None


def place(task: Task, ledger: Ledger) -> Json:
    """Choose a task's model, and say why."""
    prior = PRIORS.get(task.kind, (3, 2))
    complexity, risk = task.complexity or prior[0], task.risk or prior[1]
    size_points, size_tokens = SIZES[task.size]
    score = round(
        complexity + 1.2 * risk + size_points + 1.5 * task.needs_judgment + 0.5 * task.user_facing, 2
    )
    tier = 0 if score <= 5 else 1 if score <= 10 else 2
    reasons = [f"complexity {complexity:g}, risk {risk:g}, size {task.size}"]
    here = _success_rate(ledger, task.kind, tier)
    below = _success_rate(ledger, task.kind, tier - 1) if tier else None
    if here is not None and here < 0.6:
        reasons.append(f"{TIERS[tier]} succeeds at only {here:.0%} of these")
        tier = min(tier + 1, 2)
    elif below is not None and below >= 0.9 and risk <= 3:
        tier -= 1
        reasons.append(f"{TIERS[tier]} succeeds at {below:.0%} of these")
    if tier < TIERS.index(task.min_model):
        tier = TIERS.index(task.min_model)
        reasons.append(f"at least {task.min_model}")
    model, tokens = TIERS[tier], task.est_tokens or size_tokens
    return {
        "title": task.title or str(task.id),
        "kind": task.kind,
        "model": model,
        "score": score,
        "rationale": "; ".join(reasons),
        "estTokens": tokens,
        "costUnits": round(tokens / 1000 * UNITS_PER_1000[model], 2),
        "effort": EFFORT[model],
        "depends": list(dict.fromkeys(map(str, task.depends))),
    }


def make_plan(tasks: list[Task], ledger: Ledger) -> Json:
    """Waves, a model for each task, and what that saves."""
    waves = waves_of(tasks)
    placed = {str(task.id): place(task, ledger) for task in tasks}
    tokens = sum(task["estTokens"] for task in placed.values())
    cost = round(sum(task["costUnits"] for task in placed.values()), 2)
    all_opus = round(tokens / 1000 * UNITS_PER_1000["opus"], 2)
    budget = {
        "estTokens": tokens,
        "costUnits": cost,
        "vsAllOpusUnits": all_opus,
        "savingsPct": round(100 * (1 - cost / all_opus)) if all_opus else 0,
    }
    return {"waves": waves, "tasks": placed, "budget": budget, "howTo": _HOW_TO}
