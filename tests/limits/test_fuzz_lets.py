"""Odd values anywhere in what a page posts and in the files of lets. The engine answers each in words."""

import json
import random

import pytest
from hypothesis import given

from limits.odd import SEEDS, bent, examples
from rig.lets import Engine, commit, write_store, write_unique
from talkboard_lets.data import Refusal
from talkboard_lets.store import Store

PROFILE = {"pace": 400, "picks": 1, "sessionMs": 9, "regions": {"c": 1}, "secrets": ["spin"]}
EVENTS = {
    "lip.ready": {"viewport": {"w": 1, "h": 2}},
    "lip.ack": {"ok": True},
    "entity.profile": PROFILE,
    "entity.secret": {"name": "boop"},
    "chat.message": {"text": "hi", "attachments": [{"path": "/a.png", "mime": "image/png"}]},
    "demo.export": {"session": {"id": "x"}, "items": [{"label": "A"}]},
    "demo.snapshot": {"title": "T"},
}
FILES = {
    "config.json": {"handoff": "stay", "stores": [], "runner": {"enabled": True, "timeoutMs": 5000}},
    "consent.json": {"runner": {"/a": {"unique": "a", "digest": "d"}}},
    "entity/persona.json": {"name": "P", "traits": {"speed": 0.5}, "likes": ["a"], "nicknames": {"a": "b"}},
    "entity/profile.json": PROFILE,
    "entity/memory.jsonl": {"ts": 5, "kind": "note", "text": "a", "weight": 1},
    "router/ledger.json": {"docs:haiku": {"tries": 3, "ok": 1, "tokens": 5}},
    "sessions/demo/s.json": {"at": 5, "label": "L", "project": "/p", "created": 1, "data": {"a": 1}},
}
CALLS = [
    ("open", {"unique": "demo", "windowId": "w", "resume": "s"}),
    ("state", {}),
    ("sessions", {"action": "label", "unique": "demo", "id": "s", "label": "M"}),
    ("entity", {"action": "learn", "text": "b", "likes": ["b"], "traits": {"speed": 1}}),
    ("entity", {"action": "unlearn", "likes": ["a"], "nicknames": ["a"], "memory": [5]}),
    ("entity", {"action": "reinforce", "name": "s"}),
    ("entity", {"action": "full"}),
    ("plan", {"tasks": [{"id": 1, "kind": "docs", "size": "s"}]}),
]


@pytest.fixture(scope="module")
def lets(tmp_path_factory):
    with Engine(tmp_path_factory.mktemp("fuzzed")) as engine:
        write_unique(engine.uniques, "demo")
        engine.demo = engine.window("demo")
        yield engine


def post(lets, dice, count):
    envelope = {"lip": 1, "dir": "up", "id": "ev_1", "ts": 5, "re": "cm_1"}
    events = bent([envelope | {"type": kind, "data": data} for kind, data in EVENTS.items()], dice, count)
    answer = lets.demo.request("POST", "/lip/event", content=json.dumps(events)).json()
    assert answer["accepted"] + len(answer.get("refused", [])) == len(events)
    assert lets.as_host("POST", "/lip/prompt").status_code == 200
    assert all(event["from"].startswith("demo#") for event in lets.call("listen", max=200)["events"])


@given(SEEDS)
@examples(30)
def test_odd_envelopes(lets, seed):
    for file in lets.home.glob("entity/*.json*"):
        file.unlink()
    post(lets, random.Random(seed), 8)
    assert "problems" not in lets.call("entity")


@given(SEEDS)
@examples(30)
def test_odd_files(lets, seed):
    dice = random.Random(seed)
    skill = bent({"title": "T", "triggers": ["a"], "confidence": 0.5, "uses": 1}, dice, 1)
    head = "".join(f"{key}: {json.dumps(value)}\n" for key, value in skill.items())
    texts = {name: json.dumps(bent(content, dice, 1)) for name, content in FILES.items()}
    for name, text in (texts | {"entity/skills/s.md": f"---\n{head}---\nBody"}).items():
        (lets.home / name).parent.mkdir(parents=True, exist_ok=True)
        (lets.home / name).write_text(text)
    for tool, arguments in CALLS:
        assert lets.call(tool, **arguments)  # which fails on a crash
    post(lets, dice, 0)
    for response in (
        lets.demo.request("GET", "/lip/run/info"),
        lets.demo.request("POST", "/lip/run/consent", json={"allow": False}),
    ):
        assert response.is_success or ".json" in response.json()["error"]


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    repo = write_unique(tmp_path_factory.mktemp("repos"), "clock")
    return {"name": "clock", "repo": str(repo), "path": "", "ref": "main", "sha": commit(repo), "tags": ["a"]}


@given(SEEDS)
@examples(10)
def test_odd_entries_of_a_store(tmp_path_factory, listed, seed):
    folder = tmp_path_factory.mktemp("store")
    store, entry = Store(folder / "lets"), bent(listed, random.Random(seed), 1)
    report = store.catalog.add("work", str(write_store(folder / "index", [entry])))
    assert len(store.catalog.search("")) == report["uniques"] == 1 - len(report["problems"])
    try:
        assert store.inspect("clock").sha == listed["sha"]
    except Refusal as refusal:
        assert entry != listed, refusal
