"""Finding the way on a large board."""

from playwright.sync_api import expect

from rig.page import button, card, open_board, settled

IN_THE_MIDDLE = """() => {
    const { x, y, width, height } = document.querySelector(".canvas").getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2).closest("[data-card]")?.dataset.card;
}"""


def test_a_large_board_pans_by_hand_and_by_its_map_and_stays_fitted(sandbox, board, new_page):
    page = new_page(reduced_motion="reduce")
    chats = [sandbox.fake(f"chat-{number}") for number in range(54)]
    chats.append(urgent := sandbox.fake("urgent", status="waiting", waitingFor="input needed"))
    open_board(page, board, *chats)
    minimap = page.get_by_role("img", name="Map of the board")
    expect(minimap).to_be_hidden()
    # What lets the browser pan without drawing again is an animation, but is no motion.
    held = "view => view.getAnimations().map(({ playState }) => playState)"
    assert page.locator(".react-flow__viewport").evaluate(held) == ["paused"]

    before = card(page, urgent).bounding_box()
    page.mouse.move(55, 300)
    page.mouse.down()
    page.mouse.move(355, 500, steps=4)
    page.mouse.up()
    after = card(page, urgent).bounding_box()
    assert (round(after["x"] - before["x"]), round(after["y"] - before["y"])) == (300, 200)
    expect(minimap).to_be_visible()

    minimap.locator(".minimap-waiting").click(force=True)
    settled(page)
    assert page.evaluate(IN_THE_MIDDLE) == urgent.session_id

    button(page, "Fit all cards").click()
    expect(minimap).to_be_hidden()
    page.keyboard.press("l")
    expect(page.get_by_role("table")).to_be_visible()
    page.set_viewport_size({"width": 900, "height": 600})
    page.keyboard.press("l")
    for chat in chats:
        expect(card(page, chat)).to_be_in_viewport(ratio=0.99)
