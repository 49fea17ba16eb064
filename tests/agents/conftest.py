"""Stand-in programs, a check on the user's defaults, and a core with no browser."""

import pytest

from agents.standins import StandIns
from rig.world import Board, World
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
def world():
    world = World()
    world.answers[FindLaunchers] = lambda call: Launchers(["cursor"], None)
    return world


@pytest.fixture
def view(world):
    """The project's board, open in a browser."""
    return Board(world.browser())
