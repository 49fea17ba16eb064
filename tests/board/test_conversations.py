"""Drawing arrows and reading them, by mouse and by keyboard."""

import re

from playwright.sync_api import expect

from rig.chats import wait_for
from rig.page import arrow, button, card, connect_silently, open_board

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'


def test_the_connect_dialog_drafts_notes_and_an_arrow_can_be_changed(sandbox, board, page):
    alice, bob = sandbox.fake("alice"), sandbox.fake("bob")
    open_board(page, board, alice, bob)
    dialog = page.get_by_role("dialog")
    to_alice, to_bob = dialog.get_by_label("Note to alice"), dialog.get_by_label("Note to bob")

    card(page, alice).locator("[data-handle]").drag_to(card(page, bob))
    dialog.get_by_label("Reason").fill("agree on the schema")
    expect(to_alice).to_have_value(re.compile("agree on the schema"))
    to_bob.fill("My own words")
    page.keyboard.press("Escape")
    card(page, alice).locator("[data-handle]").drag_to(card(page, bob))
    expect(to_bob).to_have_value("My own words")
    button(dialog, "Undo my edits").click()
    expect(to_bob).to_have_value(re.compile("agree on the schema"))
    dialog.get_by_role("checkbox", name="Tell alice").uncheck()
    expect(dialog).to_contain_text("bob speaks first")
    dialog.get_by_role("checkbox", name="Tell bob").uncheck()
    button(dialog, "Connect").click()
    expect(arrow(page, alice, bob)).to_contain_text("agree on the schema")

    card(page, alice).locator("[data-handle]").drag_to(card(page, bob))
    expect(button(dialog, "Connect")).to_be_disabled()
    expect(dialog.get_by_role("alert")).to_contain_text("already")
    page.keyboard.press("Escape")
    connect_silently(page, bob, alice)
    expect(page.locator("[data-link]")).to_have_count(1)

    arrow(page, alice, bob).click()
    button(page, "Change reason").click()
    dialog.get_by_label("Reason").fill("ship it")
    button(dialog, "Save").click()
    expect(arrow(page, alice, bob)).to_contain_text("ship it")

    # A stand-in has no inbox, so the note fails, and says so where it belongs.
    button(page, "Tell them to start").click()
    expect(arrow(page, alice, bob)).to_have_attribute("data-state", "failed")
    expect(button(page.locator('[data-note][data-state="failed"]').first, "Send again")).to_be_visible()

    button(page, "Disconnect").click()
    dialog.get_by_role("checkbox", name="Tell both").uncheck()
    button(dialog, "Disconnect").click()
    expect(arrow(page, alice, bob)).to_have_count(0)
    expect(arrow(page, bob, alice)).to_be_visible()


def test_a_conversation_is_live_whole_and_only_ever_text(sandbox, board, page):
    alice, bob = sandbox.fake("alice"), sandbox.fake("bob")
    alice.title(MARKUP)
    for number in range(600):
        bob.receive(alice.send(bob, f"old message {number}."))
    open_board(page, board, alice, bob)
    connect_silently(page, alice, bob, MARKUP)
    arrow(page, alice, bob).click()
    messages = page.locator("[data-message]")
    expect(messages.last).to_contain_text("old message 599.")
    expect(messages.last).to_contain_text("before the arrow")

    links = "[bad](javascript:window.ran=1) [local](/api/stream) ![pixel](https://example.com/p.png)"
    reply = bob.send(alice, f"**Done** {MARKUP}\n\n{links}\n\n```python\nreturn 1\n```")
    alice.enqueue(reply)
    expect(messages.last).to_contain_text("Not read yet")
    expect(messages.last).to_be_in_viewport()
    expect(messages.last.locator("strong")).to_have_text("Done")
    expect(messages.last.locator(".hljs-keyword")).to_have_text("return")
    expect(messages.last).to_contain_text(MARKUP)
    expect(messages.last.get_by_role("link")).to_have_text(["[Image: pixel]"])
    alice.read(reply)
    expect(messages.last).to_have_attribute("data-state", "read")
    expect(card(page, alice)).to_contain_text(MARKUP)
    expect(page.locator("#root img, #root script")).to_have_count(0)
    assert page.evaluate("window.ran") is None

    # Too deeply nested to be rendered, so it shows as it was written.
    bob.receive(alice.send(bob, "> " * 5000 + "deep"))
    expect(messages.last).to_contain_text("> > deep")

    # Scrolling reaches the first message, keeps its place, and never holds all of them.
    log = page.get_by_role("log", name="Messages")
    while "old message 0." not in messages.first.text_content():
        first = messages.first.get_attribute("data-message")
        log.evaluate("log => log.scrollTo(0, 0)")
        expect(messages.first).not_to_have_attribute("data-message", first)
        expect(page.locator(f'[data-message="{first}"]')).to_be_in_viewport()
    assert messages.count() < 300
    bob.receive(alice.send(bob, "while you were reading"))
    expect(arrow(page, alice, bob)).to_contain_text("603")
    expect(page.locator(f'[data-message="{first}"]')).to_be_in_viewport()
    button(page, "Newest").click()
    expect(messages.last).to_contain_text("while you were reading")
    expect(messages.last).to_be_in_viewport()

    button(page, "Timeline").click()
    button(page, "First message").click()
    expect(log.locator("[data-anchor]")).to_contain_text("old message 0.")
    expect(log.locator("[data-anchor]")).to_be_in_viewport()


def test_the_main_job_can_be_done_by_keyboard_alone(sandbox, board, page):
    chats = [sandbox.fake("alice"), sandbox.fake("bob")]
    open_board(page, board, *chats)
    left, right = sorted(chats, key=lambda chat: card(page, chat).bounding_box()["x"])
    press = page.keyboard.press

    def tab_to(target):
        for _ in range(40):
            if target.evaluate("element => element === document.activeElement"):
                return
            press("Tab")
        raise AssertionError(f"Tab never reaches {target}")

    tab_to(card(page, left))
    press("c")
    press("ArrowRight")
    press("Enter")
    expect(page.get_by_label("Reason")).to_be_focused()
    page.keyboard.type("pair up")
    for chat in (left, right):
        tab_to(page.get_by_role("checkbox", name=f"Tell {chat.name}"))
        press("Space")
    press("Control+Enter")
    expect(card(page, right)).to_be_focused()

    right.receive(left.send(right, "Shall we?"))
    tab_to(arrow(page, left, right))
    press("Enter")
    conversation = page.get_by_role("region", name="Conversation")
    expect(conversation).to_be_focused()
    expect(conversation.locator("[data-message]")).to_contain_text("Shall we?")
    press("Escape")
    expect(card(page, left)).to_be_focused()
    press("Enter")
    expect(page.get_by_role("region", name="Details")).to_be_focused()
    press("Escape")
    press("Shift+F10")
    expect(page.get_by_role("menuitem", name="Connect to")).to_be_visible()
    press("Escape")
    expect(card(page, left)).to_be_focused()
    press("?")
    expect(page.get_by_role("dialog", name="Keyboard shortcuts")).to_contain_text("Rename this card")


def test_a_panel_that_loads_late_still_takes_the_focus(sandbox, board, new_page):
    page, held = new_page(service_workers="block"), []
    page.route("**/assets/Details-*.js", lambda route: held.append(route))
    chat = sandbox.fake("alice")
    open_board(page, board, chat)
    card(page, chat).press("Enter")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    wait_for(lambda: page.title() and held, "the request, which a call to the page lets through")
    held[0].continue_()
    expect(page.get_by_role("region", name="Details")).to_be_focused()
