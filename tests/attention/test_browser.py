"""The queue, its notifications and the digest, in Chromium."""

import json
import re

from playwright.sync_api import expect

from rig.bridge import Bridge
from rig.chats import wait_for
from rig.page import button, card, open_board
from rig.records import now
from rig.themes import accessible

# There is no desktop to look at, so what the page shows on it is recorded.
DESKTOP = """
window.shown = [];
window.Notification = class extends Notification {
    constructor(...given) { super(...given); shown.push(this); }
};
navigator.setAppBadge = async (count) => { window.badge = count; };
"""
HIDE = """() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def ask_permission(chat, command):
    chat.tool("Bash", command=command)
    chat.status("waiting", "permission prompt")


def test_one_key_goes_through_the_queue_over_all_boards(sandbox, board, page):
    alice, bob, carol = map(sandbox.fake, ("alice", "bob", "carol"))
    far = sandbox.fake("far", cwd=sandbox.trust(sandbox.home / "elsewhere"))
    page.add_init_script(DESKTOP)
    open_board(page, board, alice, bob, carol)
    home = page.url
    page.evaluate("folder => location.hash = new URLSearchParams({ folder })", far.cwd)
    expect(card(page, far)).to_be_visible()
    page.goto(home)
    expect(card(page, alice)).to_be_visible()
    page.keyboard.press("j")
    expect(page.get_by_text("Nobody needs you")).to_be_visible()
    expect(page).to_have_title("project · talkboard")

    alice.reply("The tests pass, and the branch is pushed.")
    bob.reply("The migration is written. Shall I run it?")
    ask_permission(carol, "make deploy")
    expect(page).to_have_title(re.compile(r"^\(3\) "))
    ask_permission(far, "rm -r build")
    expect(page.locator("[data-need] .need-title")).to_have_text(["carol", "far", "bob", "alice"])
    expect(page).to_have_title("(4) project · talkboard")
    page.wait_for_function("() => window.badge === 4")
    accessible(page)

    for chat, left in ((carol, 4), (far, 4), (bob, 3), (alice, 2), (carol, 2)):
        page.keyboard.press("j")
        expect(card(page, chat)).to_have_attribute("aria-current", "true")
        expect(page).to_have_title(re.compile(rf"^\({left}\) "))
    carol.status("busy"), far.status("busy")
    expect(page).to_have_title("project · talkboard")
    page.wait_for_function("() => window.badge === 0")


def test_a_notification_comes_once_from_hidden_tabs_and_opens_its_card(sandbox, board, page):
    alice, bob, early = map(sandbox.fake, ("alice", "bob", "early"))
    page.context.add_init_script(DESKTOP)
    page.context.grant_permissions(["notifications"])
    open_board(page, board, alice, bob)
    ask_permission(early, "before they were turned on")
    expect(page).to_have_title(re.compile(r"^\(1\) "))
    button(page, "Who needs you").click()
    page.get_by_role("switch", name="Desktop notifications").click()
    expect(page.get_by_role("switch", name="Desktop notifications")).to_be_checked()
    tabs = [page, page.context.new_page()]
    tabs[1].goto(page.url)
    expect(tabs[1]).to_have_title(re.compile(r"^\(1\) "))
    for tab in tabs:
        tab.evaluate(HIDE)

    def shown():
        return sorted(each for tab in tabs for each in tab.evaluate("shown.map((n) => [n.title, n.body])"))

    ask_permission(alice, "make deploy")
    wait_for(shown, "a notification")
    bob.reply("All done.")
    wait_for(lambda: len(shown()) > 1, "another")
    assert shown() == [["alice: Permission", "Bash make deploy"], ["bob: Finished", "All done."]]

    find = "shown.find((n) => n.title.startsWith('alice'))"
    tab = next(tab for tab in tabs if tab.evaluate(f"Boolean({find})"))
    tab.evaluate(f"{find}.dispatchEvent(new Event('click'))")
    expect(card(tab, alice)).to_have_attribute("aria-current", "true")


def test_after_time_away_one_digest_says_what_happened(sandbox, page):
    alice, bob, carol = map(sandbox.fake, ("alice", "bob", "carol"))
    bob.receive(alice.send(bob, "The orders table has a new column."))
    alice.reply("The schema is migrated.")
    failure = {"model": "<synthetic>", "content": [{"type": "text", "text": "API Error: 529 Overloaded"}]}
    carol.chain(type="assistant", message=failure, isApiErrorMessage=True)
    bridge, left = Bridge(sandbox.env, sandbox.project), now() - 3_600_000
    (bridge.data / "documents").mkdir(parents=True)
    (bridge.data / "documents/attention.json").write_text(
        json.dumps({"version": 1, "since": left, "here": left})
    )
    with bridge:
        open_board(page, bridge, alice, bob, carol)
        banner = page.get_by_text("While you were away: 1 finished, 1 failed, 1 message between chats.")
        expect(banner).to_be_visible()
        button(page, "Show what happened").click()
        dialog = page.get_by_role("dialog")
        expect(dialog.get_by_role("listitem")).to_contain_text(["Overloaded", "is migrated", "a new column"])
        accessible(page)
        button(dialog, "Dismiss the digest").click()
        expect(banner).to_be_hidden()
