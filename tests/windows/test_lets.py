"""What the core makes of the engines' status files."""

import pytest

from rig.records import dumps
from talkboard_core.kernel import Refused
from talkboard_lets.router import Task, make_plan

PATH = "lets/status/9.json"


def report(world, chat, **fields):
    world.small_file(PATH, dumps({"pid": 9, "chatPid": chat.pid, **fields}))


def test_windows_stay_with_their_chat_through_a_clear_and_go_with_the_engine(world, view):
    alice, _ = world.chat("alice"), world.chat("bob")
    card = view.card(alice)["id"]
    window = {"id": "w", "unique": "graph", "title": "Graph", "unread": 2, "connected": True}
    saved = [
        {"id": "s1", "unique": "graph", "at": 5, "label": "Login", "sessionId": alice.session_id},
        {"id": "s2", "unique": "graph", "at": 4, "label": None, "summary": "a, b", "sessionId": None},
    ]
    report(world, alice, windows=[window], saved=saved)
    alice.clear()
    assert list(view.see("lets")) == [card]
    lets = view.see("lets")[card]
    assert lets["windows"] == [{"id": "w", "title": "Graph", "unread": 2, "shown": True}]
    assert [(each["title"], each["own"]) for each in lets["saved"]] == [("Login", True), ("a, b", False)]

    world.stop()
    world.small_file(PATH, None)
    world.start()
    assert view.see("lets") == {}
    with pytest.raises(Refused, match="talkboard mod install lets"):
        view.do("ask_to_sketch", card=card)


def test_an_odd_saved_session_does_not_hide_the_windows(world, view):
    alice = world.chat("alice")
    odd = {"id": "s", "unique": "graph", "at": 1, "label": ["edited by hand"]}
    report(world, alice, windows=[{"id": "w", "unique": "graph"}], saved=[odd])
    assert [window["title"] for window in view.see("lets")[alice.session_id]["windows"]] == ["graph"]


def test_a_plan_becomes_a_team_in_the_order_of_its_waves(world, view):
    alice = world.chat("alice")
    tasks = [Task("docs", "Write docs", "docs", depends=[1]), Task(1, "Design it", "architecture")]
    report(world, alice, plan={"at": 1, **make_plan(tasks, {})})
    team = view.do("team_from_plan", card=alice.session_id)
    assert [(each["role"], each["model"], each["effort"], each["after"]) for each in team["members"]] == [
        ("Design it", "sonnet", "medium", []),
        ("Write docs", "haiku", "low", [0]),
    ]
    first, second = (each["prompt"].splitlines() for each in team["members"])
    assert first[:2] == ["Design it", "Kind of work: architecture"]
    assert len(first) == 3
    assert second[2].startswith("Why the plan chose haiku: complexity ")
    assert second[3] == "It depends on: Design it"
    assert team["briefing"].endswith("Wave 1: Design it\nWave 2: Write docs")

    report(world, alice, plan={"at": 2, **make_plan([Task(number) for number in range(17)], {})})
    with pytest.raises(Refused, match="17 tasks"):
        view.do("team_from_plan", card=alice.session_id)
