"""Ctrl+K, by keyboard alone."""

from playwright.sync_api import expect

from rig.page import card, open_board
from rig.records import Transcript


def test_cards_actions_messages_and_ended_chats(sandbox, board, page, axe):
    alice, bob = sandbox.fake("alice"), sandbox.fake("Größe")
    alice.prompt("первое")
    alice.reply("The ЖИРАФ is in the oldest reply")
    for number in range(200):
        alice.prompt(f"ask {number}")
        alice.reply(f"answer {number}")
    old = Transcript(cwd=str(sandbox.project))
    old.path = alice.path.with_name(f"{old.session_id}.jsonl")
    old.prompt("Tune the flux capacitor")
    old.reply("Tuned.")
    open_board(page, board, alice, bob)
    dialog, log = page.get_by_role("dialog", name="Search"), page.get_by_role("log", name="Conversation")

    def find(query, expected):
        page.keyboard.press("Control+k")
        expect(dialog.get_by_role("combobox")).to_be_focused()
        page.keyboard.type(query)
        expect(dialog.get_by_role("option", selected=True)).to_contain_text(expected)

    find("жираф", "is in the oldest reply")
    expect(dialog.locator("mark")).to_have_text("ЖИРАФ")
    expect(dialog.get_by_role("status")).to_contain_text("Every message")
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        axe(page, ".palette")
    page.keyboard.press("Enter")
    expect(log.locator("[data-anchor]")).to_contain_text("ЖИРАФ")
    expect(log.locator("[data-anchor]")).to_be_in_viewport()

    find('"answer 10"', "answer 109")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(log.locator("[data-anchor]")).to_contain_text("answer 108")
    expect(log.locator("[data-anchor]")).to_be_in_viewport()

    find("GRÖSSE", "Größe")
    page.keyboard.press("Enter")
    expect(log).to_contain_text("No messages yet")

    find("flux", "Tune the flux capacitor")
    page.keyboard.press("Enter")
    expect(card(page, old)).to_be_visible()
    expect(log).to_contain_text("Tuned.")

    find("shortcuts", "hortcuts")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog", name="shortcuts")).to_be_visible()
