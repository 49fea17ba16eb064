import pytest

from rig.world import Board, World


@pytest.fixture
def world():
    return World()


@pytest.fixture
def view(world):
    """The project's board, open in a browser."""
    return Board(world.browser())
