"""Files that the real CLI wrote. What is expected is worked out here with plain `json`."""

import json
import re
from pathlib import Path

import pytest

from rig.world import Board, World
from talkboard_core.transcripts.fold import Fold, Splitter

SHARED = Path(__file__).parents[3] / "shared"
RECORDED = SHARED / "claude-code/recorded"
TRANSCRIPTS = [*(SHARED / "transcripts").rglob("*.jsonl"), *RECORDED.glob("*/transcripts/*.jsonl")]
pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason="the third-party samples in ../shared are absent")


def load(world, path, name="derived", **entry):
    chat = world.chat(name, titled=False, nameSource="derived", **entry)
    chat.write(path.read_bytes())
    return chat


def test_every_transcript_gives_its_title_model_and_branch():
    assert len(TRANSCRIPTS) > 90
    for path in TRANSCRIPTS:
        world = World()
        chat = load(world, path)
        shown = Board(world.browser()).card(chat)["chat"]
        records = [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1] if line.strip()]
        records = [record for record in records if not record.get("isSidechain")]

        titles = [
            r[key]
            for key in ("aiTitle", "agentName", "customTitle")
            for r in records
            if r.get("type", "").endswith(("title", "name")) and r.get(key)
        ]
        if titles:
            assert shown["title"] == titles[-1], path
        else:
            assert not shown["title"].startswith(("<command", "<local", "<ide_", "Caveat:")), path
            assert shown["title"] not in [record.get("summary") for record in records], path

        models = [r["message"].get("model") for r in records if r.get("type") == "assistant"]
        models = [model for model in models if model not in (None, "<synthetic>")]
        family = models and re.search("opus|sonnet|haiku", models[-1])
        assert (
            (shown["model"] or "").lower().startswith(family[0])
            if family
            else bool(models) == bool(shown["model"])
        ), path

        branches = [r["gitBranch"] for r in records if "gitBranch" in r and r.get("type") != "progress"]
        assert shown["branch"] == (branches[-1] if branches and branches[-1] not in ("", "HEAD") else None), (
            path
        )


def test_the_lines_that_history_asks_for_hold_every_fact():
    for path in TRANSCRIPTS:
        whole, searched = Fold(), Fold()
        needles = searched.facts.needles_before(path.stat().st_size)
        for offset, line in Splitter().feed(path.read_bytes()):
            whole.backfill(offset, line)
            if any(needle in line for needle in needles):
                searched.backfill(offset, line)
        assert (searched.facts, searched.mail.receipts) == (whole.facts, whole.mail.receipts), path


def conversation(source, target, names):
    world = World()
    chats = [
        load(world, RECORDED / f"messaging/transcripts/{file}.jsonl", name)
        for file, name in zip((source, target), names, strict=True)
    ]
    return [(entry["text"], entry["state"]) for entry in Board(world.browser()).entries(*chats)]


def test_the_recorded_exchange():
    assert conversation("exchange-alice", "exchange-bob", ["alice", "bob"]) == [
        ("to an idle chat", "read"),
        ("reply by address", "read"),
        ("during a final answer", "read"),
        ("second during a final answer", "read"),
        ("during a tool call", "read"),
        ("during a permission prompt", "read"),
        ("upper", "read"),
        ("same twice", "read"),
        ("same twice", "failed"),
        ("old name", "failed"),
    ]


def test_the_recorded_policies():
    assert conversation("policy-alice", "policy-yolo", ["alice", "yolo"]) == [
        ("held, then approved", "read"),
        ("held, then dismissed", "refused"),
        ("from a bypassing chat", "held"),
    ]
    assert conversation("policy-alice", "policy-holder", ["alice", "holder"]) == [
        ("held by setting", "failed")
    ]


def only_card(world):
    cards = Board(world.browser(), "/home/user").see()["cards"].values()
    return next(((card["chat"]["kind"], card["chat"]["state"]) for card in cards), None)


def test_every_registry_entry():
    found = {}
    for path in [*RECORDED.glob("messaging/registry/*.json"), *RECORDED.glob("agents/sessions/*.json")]:
        world = World()
        world.register(1, json.loads(path.read_text()), alive=path.stem != "stale-after-kill")
        found[path.stem] = only_card(world)
    idle = ["after-clear", "background-shell", "idle-unnamed", "name-collision", "renamed"]
    waiting = ["dialog", "held-message", "permission", "plan", "question"]
    assert found == {
        **dict.fromkeys(idle, ("terminal", "idle")),
        **{f"waiting-{what}": ("terminal", "waiting") for what in waiting},
        **dict.fromkeys(["print-mode", "stale-after-kill"]),
        **dict.fromkeys(["background-session", "bg-idle"], ("agent", "idle")),
        "busy": ("terminal", "working"),
        "bg-busy": ("agent", "working"),
        "bg-waiting": ("agent", "waiting"),
    }


def test_every_job_file():
    for path in RECORDED.glob("agents/jobs/*.json"):
        world, job = World(), json.loads(path.read_text())
        world.small_file(f"c0/jobs/{job['daemonShort']}/state.json", path.read_bytes())
        assert only_card(world) == (None if path.stem == "failed-start" else ("agent", "asleep")), path
