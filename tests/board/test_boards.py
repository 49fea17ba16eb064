"""Making, switching, changing and deleting boards, and what the page does without its bridge."""

import re

from playwright.sync_api import expect

from rig.page import button, card, choose, open_board


def test_boards_are_made_switched_changed_and_deleted(sandbox, board, page):
    site, empty = sandbox.home / "my sité", sandbox.home / "work" / "empty"
    site.mkdir()
    empty.mkdir(parents=True)
    here, there = sandbox.fake("here"), sandbox.fake("there", cwd=site)
    open_board(page, board, here)
    menu, dialog = page.get_by_role("button", name="Boards"), page.get_by_role("dialog")
    expect(card(page, there)).to_have_count(0)

    # A folder that does not exist is refused by name, and Esc keeps what was typed.
    choose(page, menu, "New board")
    dialog.get_by_role("textbox", name="Folder").fill("~/nowhere")
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("nowhere")
    page.keyboard.press("Escape")
    choose(page, menu, "New board")
    expect(dialog.get_by_role("textbox", name="Folder")).to_have_value("~/nowhere")

    dialog.get_by_role("textbox", name="Folder").fill(' "~/my sité/" ')
    button(dialog, "Open board").click()
    expect(card(page, there)).to_be_visible()
    expect(card(page, here)).to_have_count(0)
    page.go_back()
    expect(card(page, here)).to_be_visible()
    choose(page, menu, "my sité")

    choose(page, menu, "Rename this board")
    dialog.get_by_label("Name").fill("Website")
    page.keyboard.press("Enter")
    expect(page).to_have_title("Website · talkboard")

    choose(page, menu, "New board")
    button(dialog, "Browse").click()
    button(dialog, "work").click()
    button(dialog, "empty").click()
    expect(dialog.get_by_role("textbox", name="Folder")).to_have_value("~/work/empty")
    button(dialog, "Open board").click()
    expect(page.get_by_text("No chats in this folder yet")).to_be_visible()

    button(page, "Add a chat from another folder").click()
    button(page, "Add here").click()
    expect(card(page, here)).to_be_in_viewport(ratio=1)
    expect(button(page, "Add here")).to_have_count(0)

    choose(page, menu, "Website")
    choose(page, menu, "Delete this board")
    button(dialog, "Delete board").click()
    expect(page).not_to_have_title(re.compile("Website"))
    choose(page, menu, "~/work/empty")
    choose(page, menu, "Change its folder")
    dialog.get_by_role("button", name="~/my sité").click()
    button(dialog, "Change folder").click()
    expect(card(page, there)).to_be_visible()

    page.evaluate("location.hash = 'board=gone'")
    expect(page.get_by_text("There is no such board")).to_be_visible()


def test_the_page_says_when_the_bridge_is_away_and_catches_up(sandbox, board, page, new_page, axe):
    alice = sandbox.fake("alice", status="busy")
    open_board(page, board, alice)
    expect(card(page, alice)).to_contain_text("Working")

    board.stop()
    expect(page.get_by_text("talkboard is not running")).to_be_visible()
    expect(card(page, alice)).to_contain_text("Unknown")
    axe(page)
    bob = sandbox.fake("bob")
    board.start()
    expect(card(page, bob)).to_be_in_viewport(ratio=1)
    expect(card(page, alice)).to_contain_text("Working")
    expect(page.get_by_text("talkboard is not running")).to_be_hidden()

    stranger = new_page()
    stranger.goto(board.origin)
    expect(stranger.get_by_text(f"talkboard --port {board.port}")).to_be_visible()
    expect(stranger.locator("[data-card]")).to_have_count(0)
    axe(stranger)
