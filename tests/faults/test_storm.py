"""Faults at random moments. FAULTS sets how many, and FAULTS_SEED which."""

import os
import random
from collections import Counter
from contextlib import ExitStack

import psutil
import pytest

from faults import mishaps, promises
from faults.scene import Scene

FAULTS = int(os.environ.get("FAULTS", "11"))
SEED = int(os.environ.get("FAULTS_SEED", "1"))


def rounds(dice):
    """Each round has every kind of fault once."""
    kinds = mishaps.available()
    for done in range(0, FAULTS, len(kinds)):
        yield dice.sample(kinds, len(kinds))[: FAULTS - done]


@pytest.mark.skipif(not psutil.LINUX, reason="needs prlimit")
@pytest.mark.timeout(400 + 20 * FAULTS)
def test_promises_hold_through_faults(sandbox, api, playwright):
    dice = random.Random(SEED)
    with ExitStack() as cleanup:
        scene = Scene(sandbox, api, playwright, dice, cleanup)
        for faults in rounds(random.Random(SEED)):
            launch_before = dice.choice(faults)
            for fault in faults:
                print(fault.__name__, end=" ", flush=True)
                if fault is launch_before:
                    scene.launch()
                scene.work()
                scene.users[0].pause(dice.choice([0, 10, 50, 300]) * dice.random())
                fault(scene)
                for user in scene.users:
                    scene.collect(user)
            for user in scene.users:
                user.wait("live")
            scene.finish_errands()
            promises.no_edit_is_lost(scene)
            promises.notes_are_true(scene)
            promises.boards_equal(scene, scene.users)
            promises.no_agent_is_doubled(scene)
            print("held")
        promises.board_equals_a_fresh_one(scene)
        promises.nothing_is_left(scene)
        promises.notes_are_true(scene)
        promises.no_agent_is_doubled(scene)
        assert [fault for user in scene.users for fault in user.faults] == []
        assert "Traceback" not in scene.bridge.errors, scene.bridge.errors
        notes = Counter(note["problem"] or note["outcome"] for note in scene.stored()["notes"].values())
        print(f"{FAULTS} faults, seed {SEED}: {scene.stored()['revision']} saves, notes {dict(notes)},")
        print(f"{len(list(sandbox.config.glob('jobs/*/state.json')))} agents, {len(scene.started)} confirmed")
