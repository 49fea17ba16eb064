"""The board's page, as a user drives it."""

from playwright.sync_api import expect


def card(page, chat):
    return page.locator(f'[data-card="{chat.session_id}"]')


def arrow(page, source, target):
    return page.locator(f'[data-arrow="{source.session_id}>{target.session_id}"]')


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def settled(page):
    """Wait until the canvas has stopped moving."""
    page.evaluate("""async () => {
        const view = () => document.querySelector(".react-flow__viewport")?.style.transform;
        for (let last, since = performance.now(); performance.now() - since < 120; ) {
            await new Promise(requestAnimationFrame);
            if (view() !== last) [last, since] = [view(), performance.now()];
        }
    }""")


def open_board(page, bridge, *chats):
    """Open the bridge's board, and wait until it is live with these chats' cards."""
    page.goto(bridge.url)
    expect(page.get_by_role("button", name="Boards: ")).to_be_visible()
    for chat in chats:
        expect(card(page, chat)).not_to_have_attribute("data-state", "unknown")
    settled(page)


def connect_silently(page, source, target, reason=""):
    """Draw an arrow that tells neither chat, as stand-ins have no inbox."""
    card(page, source).locator("[data-handle]").click()
    card(page, target).click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Reason").fill(reason)
    for box in dialog.get_by_role("checkbox", name="Tell").all():
        box.uncheck()
    button(dialog, "Connect").click()
    expect(dialog).to_be_hidden()
    expect(arrow(page, source, target)).to_have_attribute("data-state", "connected")


def choose(page, opener, item):
    """Open a menu and choose from it."""
    opener.click()
    page.get_by_role("menuitem", name=item).click()
