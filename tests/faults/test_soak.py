"""Thirty chats write for SOAK_MINUTES, while memory and the data folder are measured."""

import os
import random
import time
from statistics import median

import psutil
import pytest

from bench.history import turn
from faults.user import User
from rig.chats import wait_for

MINUTES = float(os.environ.get("SOAK_MINUTES", "0"))
CHATS = 30
TURN_SECONDS = 10  # each chat ends a turn of two tool calls this often
SAMPLES = 20
MB = 1_000_000


def measure(bridge, user):
    """In megabytes."""
    user.in_worker("HeapProfiler.collectGarbage")
    heap = user.in_worker("Runtime.getHeapUsage")
    python = user.in_worker("Runtime.evaluate", expression="pythonBytes()")["result"]["value"]
    page = user.context.new_cdp_session(user.page)
    page.send("HeapProfiler.collectGarbage")
    sizes = {
        "bridge": psutil.Process(bridge.pid).memory_info().rss,
        "worker": heap["usedSize"] + heap["backingStorageSize"] + python,
        "page": page.send("Runtime.getHeapUsage")["usedSize"],
        "data": sum(path.stat().st_size for path in bridge.data.rglob("*.json*") if path.name[0] != "."),
    }
    page.detach()
    return {name: round(size / MB, 2) for name, size in sizes.items()}


def step(chats, dice):
    """One chat takes a turn. Now and then it writes to its neighbour, is renamed, or is cleared."""
    at = dice.randrange(len(chats))
    chat, partner, luck = chats[at], chats[at ^ 1], dice.random()
    chat.status("busy")
    turn(chat, dice, calls=2)
    if luck < 0.2:
        partner.receive(chat.send(partner, f"Part {dice.random()} is ready. " * 10))
    elif luck < 0.22:
        chat.rename(f"chat-{at}-{dice.randrange(1000)}")
    elif luck < 0.225:
        chat.clear()
    chat.status("idle")


@pytest.mark.skipif(not MINUTES, reason="runs on demand: set SOAK_MINUTES")
@pytest.mark.timeout(300 + 90 * MINUTES)
def test_memory_is_flat_and_the_data_folder_bounded(sandbox, board, playwright, tmp_path):
    dice = random.Random(1)
    chats = [sandbox.fake(f"chat-{number}") for number in range(CHATS)]
    with User(playwright, tmp_path / "profile", board.url) as user:
        user.wait("live")
        id = user.do("open_folder", folder=str(sandbox.project))
        wait_for(lambda: len(user.see("board", board=id)["cards"]) == CHATS, "the cards")
        for source, target in zip(chats[::2], chats[1::2], strict=True):
            ends = {"source": source.session_id, "target": target.session_id}
            user.do("connect", board=id, **ends, reason="review", source_note=None, target_note=None)
        user.page.locator("[data-arrow]").first.dispatch_event("click")
        worker, samples, due = user.worker(), [], time.monotonic()
        for _ in range(SAMPLES):
            for _ in range(round(MINUTES * 60 / SAMPLES * CHATS / TURN_SECONDS)):
                step(chats, dice)
                due += TURN_SECONDS / CHATS
                user.pause(max(0, due - time.monotonic()) * 1000)
            samples.append(measure(board, user))
            print(samples[-1], flush=True)
        written = sum(path.stat().st_size for path in sandbox.config.glob("projects/*/*.jsonl"))
        print(f"{written / MB:.0f} MB of transcripts")
        assert (user.worker(), user.faults) == (worker, [])
        assert len(user.see("board", board=id)["cards"]) == CHATS

    early, late = samples[SAMPLES // 4 : SAMPLES // 2], samples[-SAMPLES // 4 :]
    for name, most in {"bridge": 100, "worker": 400, "page": 100}.items():
        before, after = (median(sample[name] for sample in part) for part in (early, late))
        assert after < min(most, before * 1.25 + 2), name  # Python's memory grows in steps of a fifth
    assert samples[-1]["data"] < 5
