"""Stand-in programs, and a check that the user's defaults are as they were."""

import pytest

from agents.standins import StandIns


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
