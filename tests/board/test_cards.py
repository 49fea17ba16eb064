"""Cards: what they show, renaming and removing them, and the view that a reload keeps."""

from playwright.sync_api import expect

from rig.page import button, card, open_board, settled


def test_a_card_follows_its_chat_and_can_be_renamed_and_removed(sandbox, board, page):
    alice, bob = sandbox.fake("alice"), sandbox.fake("bob", background=True)
    open_board(page, board, alice, bob)
    expect(card(page, alice)).to_contain_text("@alice")
    expect(card(page, alice)).to_contain_text("Idle")
    expect(card(page, bob)).to_contain_text("Agent")

    alice.prompt("Tidy up")
    alice.tool("Bash", command="make clean")
    alice.status("busy")
    expect(card(page, alice)).to_contain_text("Working")
    expect(card(page, alice)).to_contain_text("make clean")
    assert page.evaluate("document.getAnimations().length") == 0
    alice.status("waiting", "permission prompt")
    expect(card(page, alice)).to_contain_text("Needs you")
    expect(card(page, alice)).to_contain_text("Permission")

    name = page.get_by_label("Name on this board")
    card(page, bob).dblclick()
    name.fill("Builder")
    name.press("Enter")
    expect(card(page, bob)).to_have_accessible_name("Builder")
    page.keyboard.press("F2")
    name.fill("never mind")
    name.press("Escape")
    expect(card(page, bob)).to_be_focused()
    expect(card(page, bob)).to_have_accessible_name("Builder")
    card(page, bob).click(button="right")
    page.get_by_role("menuitem", name="Use the chat’s own title").click()
    expect(card(page, bob)).to_have_accessible_name("bob")

    card(page, alice).click()
    details = page.get_by_role("region", name="Details")
    details.get_by_role("tab", name="About").click()
    expect(details).to_contain_text(alice.session_id)
    alice.clear()
    expect(details).to_contain_text(alice.session_id)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(details, "Copy session id").click()
    expect(button(details, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == alice.session_id

    card(page, bob).press("Delete")
    button(page.get_by_role("dialog"), "Remove card").click()
    expect(card(page, bob)).to_have_count(0)
    button(page, "Other chats").click()
    expect(button(page, "Add bob")).to_be_visible()
    button(page, "Activity").click()
    expect(page.get_by_role("log", name="Activity log")).to_contain_text("bob")

    alice.close()
    expect(card(page, alice)).to_contain_text("Ended")


def test_the_view_keeps_what_matters_in_sight_and_survives_a_reload(sandbox, board, new_page):
    page = new_page(viewport={"width": 900, "height": 700})
    chats = [sandbox.fake(f"chat-{number}") for number in range(12)]
    open_board(page, board, *chats)
    for chat in chats:
        expect(card(page, chat).get_by_text(chat.name, exact=True)).to_be_in_viewport(ratio=0.99)

    chats.sort(key=lambda chat: card(page, chat).bounding_box()["x"])
    first, last = chats[0], chats[-1]
    last.status("waiting", "input needed")
    expect(card(page, last)).to_contain_text("Needs you")
    card(page, first).click()
    details = page.get_by_role("region", name="Details")
    expect(details).to_be_in_viewport(ratio=0.99)
    expect(card(page, last)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == 900

    edge = page.get_by_role("separator", name="Resize the details").bounding_box()["x"]
    page.mouse.move(edge, 300)
    page.mouse.down()
    page.mouse.move(edge + 80, 300, steps=4)
    page.mouse.up()
    settled(page)
    width = details.bounding_box()["width"]
    assert 350 < width < 370
    card(page, first).hover()
    page.mouse.down()
    page.mouse.move(200, 80, steps=4)
    page.mouse.up()
    expect(page.get_by_role("button", name="Undo: ")).to_be_enabled()
    before = card(page, first).bounding_box()
    page.reload()
    expect(card(page, first)).to_contain_text("Idle")
    expect(details.get_by_role("heading", name=first.name)).to_be_visible()
    settled(page)
    after = card(page, first).bounding_box()
    assert all(abs(after[key] - before[key]) < 1.5 for key in before)

    assert abs(details.bounding_box()["width"] - width) < 1.5

    newcomer = sandbox.fake("newcomer")
    expect(card(page, newcomer)).to_be_in_viewport(ratio=0.99)


def test_long_names_and_a_short_window_hide_nothing(sandbox, board, new_page):
    page = new_page(viewport={"width": 900, "height": 700})
    short, long = sandbox.fake("docs", background=True), sandbox.fake("a very long name " * 5 + "indeed")
    long.receive(short.send(long, "hello"))
    open_board(page, board, short, long)

    card(page, short).click(button="right")
    expect(page.get_by_role("menuitem").last).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Timeline").click()
    sender = page.get_by_role("option").get_by_text("docs", exact=True)
    assert sender.evaluate("name => name.scrollWidth <= name.clientWidth")

    card(page, short).press("Control+a")
    page.get_by_role("button", name="Message", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("Arrives as a message")
    assert page.locator(".dialog-body").evaluate("body => body.scrollWidth <= body.clientWidth")
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Export snapshot").click()
    expect(page.get_by_role("dialog")).to_contain_text("Left out: 1 message between chats that no arrow")
    page.keyboard.press("Escape")

    board.stop()
    expect(page.get_by_text(f"talkboard --port {board.port}")).to_be_visible()
