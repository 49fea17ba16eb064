"""Stand-in programs, a check on the user's defaults, and the editors that a core finds."""

import pytest

from agents.standins import StandIns
from talkboard_wire.agents import FindLaunchers, Launchers


@pytest.fixture
def programs(sandbox):
    """Stand-ins on the sandbox's PATH, with one for a terminal."""
    stand_ins = StandIns(sandbox.bin)
    stand_ins.add("terminal")
    sandbox.env["TERMINAL"] = "terminal"
    return stand_ins


@pytest.fixture
def same_settings(sandbox):
    settings = sandbox.config / "settings.json"
    before = settings.read_bytes()
    yield
    assert settings.read_bytes() == before


@pytest.fixture
def world(world):
    world.answers[FindLaunchers] = lambda call: Launchers(["cursor"], None)
    return world
