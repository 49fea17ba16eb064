"""axe on every screen of the board, in both themes, at the narrowest width that it is made for."""

from playwright.sync_api import expect

from rig.page import arrow, button, card, choose, connect_silently, open_board


def test_every_screen_is_accessible_in_light_and_dark(sandbox, board, new_page, axe):
    page = new_page(viewport={"width": 900, "height": 800}, reduced_motion="reduce")
    dialog, menu = page.get_by_role("dialog"), page.get_by_role("button", name="Boards")

    def check(shown, *, close=True):
        expect(shown).to_be_visible()
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            axe(page)
        if close:
            page.keyboard.press("Escape")
            expect(shown).to_be_hidden()

    open_board(page, board)
    check(page.get_by_text("No chats in this folder yet"), close=False)

    alice, bob = sandbox.fake("alice", status="busy"), sandbox.fake("bob")
    carol = sandbox.fake("carol", status="waiting", waitingFor="permission prompt")
    sandbox.fake("dave", cwd=sandbox.home)
    alice.receive(bob.send(alice, "Earlier"))
    expect(page.locator("[data-card]")).to_have_count(3)
    connect_silently(page, alice, bob, "review")
    bob.enqueue(alice.send(bob, "# Plan\n\n- [x] [one](https://example.com)\n\n```js\nlet a = 'b' // 1\n```"))
    bob.send("nobody", "Lost", failure="No such chat")
    card(page, carol).locator("[data-handle]").click()
    card(page, bob).click()
    check(dialog)

    arrow(page, alice, bob).click()
    check(page.locator(".hljs-keyword"), close=False)
    button(page, "Disconnect").click()
    check(dialog)
    card(page, carol).click()
    page.get_by_role("tab", name="About").click()
    button(page, "More actions").click()
    check(page.get_by_role("menu"))
    page.keyboard.press("Escape")

    button(page, "Other chats").click()
    menu.click()
    check(page.get_by_role("menu"))
    choose(page, menu, "New board")
    button(dialog, "Browse").click()
    check(button(dialog, "Up one level"))
    button(page, "Activity").click()
    button(page, "List view").click()
    page.get_by_label("Select all shown").check()
    check(page.get_by_role("region", name="Selection"))
    button(page, "Keyboard shortcuts").click()
    check(dialog)
    button(page, "Settings").click()
    check(dialog, close=False)

    dialog.get_by_label("Theme").select_option("dark")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 18, 21)")
