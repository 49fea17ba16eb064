import pytest

from rig.page import card


@pytest.fixture
def with_mod(sandbox, board):
    """Starts a terminal chat that has the board's mod."""
    from talkboard.mod import plugin_folder

    return lambda *args: sandbox.start("--plugin-dir", str(plugin_folder(board.settings)), *args)


@pytest.fixture
def open_chat(page, board):
    """Opens a chat's details on the board, and gives their send box."""

    def open_(chat):
        if not page.url.startswith(board.origin):
            page.goto(board.url)
        card(page, chat).press("Enter")
        return page.get_by_role("textbox", name="Message", exact=True)

    return open_
