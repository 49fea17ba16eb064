import pytest


@pytest.fixture
def with_mod(sandbox, board):
    """Starts a terminal chat that has the board's mod."""
    from talkboard.mod import plugin_folder

    return lambda *args, **options: sandbox.start(
        "--plugin-dir", str(plugin_folder(board.settings)), *args, **options
    )
