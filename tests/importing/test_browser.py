"""Coming from let-them-talk, in Chromium."""

import json

from playwright.sync_api import expect

from rig.page import arrow, button, card, open_board, settled
from rig.themes import accessible


def test_its_boards_are_offered_once_and_imported_without_a_word_to_any_chat(sandbox, board, page):
    alice, bob = sandbox.fake("alice"), sandbox.fake("bob")
    nodes = {alice.session_id: {"x": 900, "y": 700, "alias": "Backend"}, bob.session_id: {"x": 600, "y": 500}}
    connections = [{"id": "1", "from": alice.session_id, "to": bob.session_id, "reason": "the API"}]
    foreign = {
        "id": "p",
        "title": "Shop",
        "folder": str(sandbox.project),
        "nodes": nodes,
        "connections": connections,
    }
    folder = sandbox.home / ".local/share/let-them-talk/boards"
    folder.mkdir(parents=True)
    files = {"p.json": json.dumps(foreign), "cut.json": '{"id": "cut", "tit'}
    for name, content in files.items():
        (folder / name).write_text(content)

    open_board(page, board, alice, bob)
    offer = page.get_by_text("You have 1 board in let-them-talk.")
    expect(offer).to_be_visible()
    button(page, "Import…").click()
    expect(page.get_by_role("dialog")).to_contain_text("cut.json cannot be read")
    accessible(page)
    button(page, "Import 1 board").click()
    expect(card(page, alice)).to_contain_text("Backend")
    expect(arrow(page, alice, bob)).to_contain_text("the API")
    expect(arrow(page, alice, bob)).to_have_attribute("data-state", "connected")
    expect(offer).to_be_hidden()
    settled(page)
    for chat in (alice, bob):
        expect(card(page, chat)).to_be_in_viewport(ratio=1)
    lower, upper = card(page, alice).bounding_box(), card(page, bob).bounding_box()
    assert lower["x"] > upper["x"] and lower["y"] > upper["y"]
    assert {file.name: file.read_text() for file in folder.iterdir()} == files
