"""Gauges and totals, in Chromium."""

from playwright.sync_api import expect

from rig.page import button, card, open_board
from rig.records import Transcript, now
from rig.themes import accessible


def test_cards_have_gauges_and_the_board_adds_up(sandbox, board, page):
    alice, bob = sandbox.fake("alice", background=True, unwatched=True), sandbox.fake("bob")
    alice.chain(type="attachment", attachment={"type": "model", "identity": {"modelId": alice.model}})
    alice.prompt("Migrate the orders table")
    for hours in range(20, 0, -1):
        alice.clock = lambda hours=hours: now() - hours * 3_600_000
        alice.reply("Step done.", tokens=300_000, output=100 * hours)
    bob.reply("Done.", tokens=42_000, output=700)
    Transcript(path=bob.path.with_suffix("") / "subagents/agent-a1.jsonl").reply("Found it.", output=300)
    open_board(page, board, alice, bob)
    expect(card(page, alice).get_by_role("img", name="Context")).to_have_text("30%")
    expect(card(page, bob).get_by_role("img", name="Context")).to_have_text("42k")
    expect(button(page, "Compact")).to_be_hidden()

    button(page, "Spend").click()
    expect(page.locator(".figures")).to_contain_text("Output22,000")
    expect(page.get_by_role("table", name="Tokens by chat").get_by_role("row")).to_contain_text(
        ["Output", "alice21k", "bob1k"]
    )
    expect(page.get_by_role("img", name="Tokens over time. The peak is 2,000 tokens")).to_be_visible()
    expect(page.get_by_text("Still counting")).to_be_hidden()
    expect(page.get_by_text("$")).to_be_hidden()

    alice.reply("More.", tokens=900_000, output=5)
    expect(card(page, alice).get_by_role("img", name="Context")).to_have_text("90%")
    expect(page.locator(".figures")).to_contain_text("Output22,005")
    expect(button(card(page, alice), "Hand off")).to_be_visible()
    accessible(page)
    button(card(page, alice), "Compact").click()
    expect(page.get_by_role("dialog")).to_contain_text("alice")
    page.keyboard.press("Escape")
    button(page.get_by_role("table", name="Tokens by chat"), "bob").click()
    expect(page.locator(".figures").last).to_contain_text("Output1,000")
    accessible(page)
