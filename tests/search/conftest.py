import pytest

from rig.world import World


@pytest.fixture
def world():
    return World()
