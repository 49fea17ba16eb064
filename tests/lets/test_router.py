"""The router."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkboard_lets.router import Tally, Task, place, waves_of


def test_a_plan_has_waves_models_and_a_budget(lets):
    tasks = [
        {"id": "design", "title": "Design it", "kind": "architecture", "needsJudgment": True},
        {"id": "code", "kind": "code-edit", "size": "l", "depends": ["design"]},
        {"id": "words", "kind": "ui-copy", "size": "s"},
    ]
    plan = lets.call("plan", tasks=tasks)["plan"]
    assert plan["waves"] == [["design", "words"], ["code"]]
    placed = [(task["model"], task["effort"], task["score"]) for task in plan["tasks"].values()]
    assert placed == [("opus", "high", 11.1), ("sonnet", "medium", 7.4), ("haiku", "low", 2.2)]
    assert plan["budget"] == {"estTokens": 59000, "costUnits": 349, "vsAllOpusUnits": 885, "savingsPct": 61}
    taught = lets.call("plan", report=[{"kind": "ui-copy", "model": "haiku", "ok": False}] * 3)
    assert taught == {"plan": None, "reported": 3, "ledgerEntries": 1}
    assert lets.call("plan", tasks=tasks)["plan"]["tasks"]["words"]["model"] == "sonnet"


@pytest.mark.parametrize(
    ("tasks", "error"),
    [
        ([{"id": "a"}, {"id": "a"}], "duplicate task ids: a"),
        ([{"id": "a", "depends": ["ghost"]}], "unknown dependencies: a needs ghost"),
        ([{"id": "a", "depends": ["b"]}, {"id": "b", "depends": ["a"]}, {"id": "c"}], "cycle: a -> b -> a"),
        ([{"id": 1, "depends": [1]}], "cycle: 1 -> 1"),
        ([{"id": "a", "risk": 9}], "bad task a"),
    ],
)
def test_a_bad_plan_is_refused_by_name(lets, tasks, error):
    assert error in lets.call("plan", tasks=tasks)["error"]


@pytest.mark.parametrize(
    ("fields", "ledger", "model"),
    [
        ({}, {"code-edit:sonnet": Tally(2, 0)}, "sonnet"),
        ({}, {"code-edit:sonnet": Tally(4, 2), "code-edit:haiku": Tally(9, 9)}, "opus"),
        ({}, {"code-edit:haiku": Tally(10, 9)}, "haiku"),
        ({"risk": 4}, {"code-edit:haiku": Tally(10, 10)}, "sonnet"),
        ({"min_model": "sonnet"}, {"code-edit:haiku": Tally(10, 10)}, "sonnet"),
        ({"complexity": 3, "risk": 5}, {}, "sonnet"),
    ],
)
def test_the_ledger_moves_a_task_by_one_tier(fields, ledger, model):
    assert place(Task("t", kind="code-edit", **fields), ledger)["model"] == model


@given(st.lists(st.sets(st.integers(0, 11)), max_size=12))
def test_a_task_joins_the_first_wave_after_its_dependencies(needs):
    tasks = [
        Task(number, depends=[other for other in others if other < number])
        for number, others in enumerate(needs)
    ]
    wave_of = {int(name): index for index, wave in enumerate(waves_of(tasks[::-1])) for name in wave}
    for task in tasks:
        assert wave_of[task.id] == max((wave_of[other] + 1 for other in task.depends), default=0)
