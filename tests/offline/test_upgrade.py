"""An upgrade from one real build to another, in a browser that has the first one cached."""

from playwright.sync_api import expect

from rig.chats import wait_for
from rig.checkout import build, copy_built
from rig.page import card, open_board
from rig.storage import (
    build_of,
    rename,
    reopen,
    shared_workers,
    stored_edits,
    wait_until_away,
    wait_until_installed,
)


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_everything_changes_build_together_and_nothing_is_lost(tmp_path, page, pair, board):
    alice, bob = pair
    newer = copy_built(tmp_path / "newer")
    replace_in(newer / "webapp/js/offline/feature.tsx", "as last seen", "as the newer view last saw it")
    core = newer / "webapp/py/talkboard_core/boards/service.py"
    replace_in(core, "or self.chat(board, card).title", 'or f"newer {self.chat(board, card).title}"')
    build(newer)

    open_board(page, board, alice, bob)
    second = page.context.new_page()
    second.goto(page.url)
    wait_until_installed(page)
    old_build = build_of(page)
    board.stop()
    wait_until_away(page)
    rename(page, bob, "reviewer")
    card(page, alice).press("Enter")
    page.get_by_role("textbox", name="Message").fill("A draft for later")

    board.env["PYTHONPATH"] = str(newer / "bridge")
    board.start()
    new_build = board.client().headers["talkboard-build"]
    assert new_build != old_build
    for tab in (page, second):
        expect(card(tab, alice)).to_contain_text("newer alice")
        expect(card(tab, bob)).to_contain_text("reviewer")
        assert build_of(tab) == new_build
    expect(page.get_by_role("textbox", name="Message")).to_have_value("A draft for later")
    wait_for(lambda: len(shared_workers(page)) == 1, "the old worker to end")
    wait_for(lambda: not stored_edits(page), "the edit to be saved")
    assert any("reviewer" in path.read_text() for path in board.data.rglob("boards/*.json"))

    second.close()
    wait_until_installed(page)
    board.stop()
    wait_until_away(page)
    reopen(page)
    expect(page.get_by_text("as the newer view last saw it")).to_be_visible()
    expect(card(page, alice)).to_contain_text("newer alice")
