"""Selecting many cards, moving and connecting them, layout, undo, the minimap and the list."""

import re

from playwright.sync_api import expect

from rig.page import arrow, button, card, open_board, settled


def places(page, chats):
    """Where the cards are on the board, whatever the viewport."""
    styles = [card(page, chat).evaluate("card => card.parentElement.style.transform") for chat in chats]
    return [tuple(map(int, re.findall(r"-?\d+", style))) for style in styles]


def expect_places(page, chats, wanted):
    for chat, (x, y) in zip(chats, wanted, strict=True):
        expect(card(page, chat).locator("..")).to_have_css("transform", f"matrix(1, 0, 0, 1, {x}, {y})")


def test_many_cards_move_connect_and_arrange_as_single_edits(sandbox, board, page):
    chats = [sandbox.fake(name) for name in ("alice", "bob", "carol", "dave")]
    open_board(page, board, *chats)
    chats.sort(key=lambda chat: places(page, [chat])[0][::-1])
    first, second, _, hub = chats
    start = places(page, chats)
    selection = page.get_by_role("region", name="Selection")
    expect(button(page, "Undo")).to_have_accessible_description("Nothing to undo.")

    one, two = card(page, first).bounding_box(), card(page, second).bounding_box()
    page.keyboard.down("Shift")
    page.mouse.move(one["x"] - 15, one["y"] - 15)
    page.mouse.down()
    page.mouse.move(two["x"] + 40, two["y"] + 40, steps=4)
    page.mouse.up()
    page.keyboard.up("Shift")
    expect(selection).to_contain_text("2 cards")
    card(page, hub).click(modifiers=["Shift"])
    expect(selection).to_contain_text("3 cards")
    card(page, hub).click(modifiers=["Shift"])
    expect(selection).to_contain_text("2 cards")

    card(page, first).hover()
    page.mouse.down()
    page.mouse.move(one["x"] + 200, one["y"] + 10, steps=5)
    page.mouse.up()
    expect(page.get_by_role("button", name="Undo: ")).to_be_enabled()
    moved = places(page, chats)
    shifts = [(x - x0, y - y0) for (x, y), (x0, y0) in zip(moved, start, strict=True)]
    assert shifts[0] == shifts[1] != (0, 0)
    assert shifts[2:] == [(0, 0), (0, 0)]
    page.keyboard.press("Control+z")
    expect_places(page, chats, start)
    page.keyboard.press("Control+Shift+z")
    expect_places(page, chats, moved)
    card(page, first).press("Shift+ArrowUp")
    expect_places(page, chats[:2], [(x, y - 24) for x, y in moved[:2]])

    button(selection, "Connect to…").click()
    card(page, hub).click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Reason").fill("report")
    for box in dialog.get_by_role("checkbox").all():
        box.uncheck()
    button(dialog, "Connect").click()
    expect(dialog).to_be_hidden()
    for source in (first, second):
        expect(arrow(page, source, hub)).to_have_attribute("data-state", "connected")
    page.get_by_role("button", name="Undo: ").click()
    expect(page.locator("[data-arrow]")).to_have_count(0)
    page.get_by_role("button", name="Redo: ").click()
    expect(page.locator("[data-arrow]")).to_have_count(2)

    before = places(page, chats)
    button(page, "Arrange automatically").click()
    expect(page.get_by_role("button", name="Undo: ")).to_have_accessible_name(re.compile("mov", re.I))
    (x_first, _), (x_second, _), _, (x_hub, _) = places(page, chats)
    assert x_first == x_second < x_hub
    page.keyboard.press("Control+z")
    expect_places(page, chats, before)

    button(page, "Minimap").click()
    expect(page.get_by_role("img", name="Map of the board")).to_be_visible()
    for _ in range(3):
        page.keyboard.press("-")
        settled(page)
    expect(card(page, hub).get_by_text(f"@{hub.name}")).to_be_hidden()
    expect(card(page, hub).get_by_text(hub.name, exact=True)).to_be_visible()
    page.keyboard.press("f")
    expect(card(page, hub).get_by_text(f"@{hub.name}")).to_be_visible()


def test_the_list_sorts_and_filters(sandbox, board, page):
    idle, busy = sandbox.fake("agent-10"), sandbox.fake("agent-9", status="busy")
    waiting = sandbox.fake("Zoë", status="waiting", waitingFor="input needed")
    open_board(page, board, idle, busy, waiting)
    page.keyboard.press("l")
    titles = page.get_by_role("table").locator(".card-title")
    expect(titles).to_have_text(["Zoë", "agent-9", "agent-10"])
    button(page.get_by_role("table"), "Chat").click()
    expect(titles).to_have_text(["agent-9", "agent-10", "Zoë"])
    button(page.get_by_role("table"), "Chat").click()
    expect(titles).to_have_text(["Zoë", "agent-10", "agent-9"])

    page.get_by_label("Filter cards").fill(" ZOE ")
    expect(titles).to_have_text(["Zoë"])
    page.get_by_label("Show state").select_option("Working")
    button(page, "Show all cards").click()
    page.get_by_label("Show state").select_option("Working")
    expect(titles).to_have_text(["agent-9"])
    idle.status("busy")
    expect(titles).to_have_text(["agent-10", "agent-9"])

    card(page, idle).press("ArrowDown")
    page.keyboard.press("Enter")
    page.reload()
    expect(page.get_by_role("region", name="Details").get_by_role("heading", name="agent-9")).to_be_visible()
    expect(titles).to_have_count(3)
