"""The app in a real browser, with the bridge stopped."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from rig.browser import chromium
from rig.chats import wait_for
from rig.page import arrow, button, card, connect_silently, open_board, settled
from rig.storage import (
    AWAY,
    cached,
    kill_worker,
    rename,
    reopen,
    stored_edits,
    wait_until_away,
    wait_until_installed,
)


def below(page, one, other):
    return card(page, one).bounding_box()["y"] > card(page, other).bounding_box()["y"] + 100


def test_it_opens_with_no_bridge_and_its_edits_merge_later(page, new_page, pair, board, axe):
    alice, bob = pair
    open_board(page, board, alice, bob)
    connect_silently(page, alice, bob, "the schema")
    wait_until_installed(page)
    for prefix in ("fold/", "bodies/", "recent/"):
        wait_for(lambda prefix=prefix: len(cached(page, prefix)) == 2, f"{prefix} in the cache")
    board.stop()
    wait_until_away(page)

    page.evaluate("localStorage.clear()")
    reopen(page, board.origin)
    expect(page.get_by_role("status").filter(has_text=AWAY)).to_contain_text("as last seen, just now")
    expect(card(page, alice)).to_contain_text("The schema is drafted.")
    expect(card(page, alice)).to_have_attribute("data-state", "unknown")
    axe(page)
    settled(page)
    arrow(page, alice, bob).click()
    expect(page.locator("[data-message]")).to_contain_text(["orders table ready?", "Yes, with an index."])
    card(page, alice).press("Enter")
    expect(page.locator("[data-message]").first).to_contain_text("Design the schema")
    page.get_by_role("textbox", name="Message").fill("A draft for later")

    rename(page, bob, "reviewer")
    settled(page)
    assert not below(page, bob, alice)
    box = card(page, bob).bounding_box()
    page.mouse.move(box["x"] + 60, box["y"] + 60)
    page.mouse.down()
    page.mouse.move(box["x"] + 60, box["y"] + 300, steps=10)
    page.mouse.up()
    assert below(page, bob, alice)
    rename(page, bob, "reviewer of it")  # after the move, so that once it is stored both are
    wait_for(lambda: "reviewer of it" in stored_edits(page), "the edits to be stored")
    reopen(page)
    expect(card(page, bob)).to_contain_text("reviewer of it")
    expect(page.get_by_role("textbox", name="Message")).to_have_value("A draft for later")

    # The bridge returns, and another browser gets there first.
    url = page.url
    page.goto("about:blank")
    kill_worker(page)
    other = new_page()
    open_board(other, board.start(), alice, bob)
    rename(other, alice, "author")
    page.goto(url)
    for seen in (page, other):
        expect(card(seen, alice)).to_contain_text("author")
        expect(card(seen, bob)).to_contain_text("reviewer of it")
        expect(card(seen, alice)).to_have_attribute("data-state", "working")
        assert below(seen, bob, alice)
    expect(page.get_by_text(AWAY)).to_be_hidden()
    expect(page.get_by_role("textbox", name="Message")).to_have_value("A draft for later")


class Stranger(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("content-type", "text/html")
        self.end_headers()
        self.wfile.write(b"<h1>Another program</h1>")

    def log_message(self, *_):
        pass


def test_it_is_installable_and_never_hides_another_program(playwright, tmp_path, pair, board):
    # Only a lasting profile can install an app.
    with playwright.chromium.launch_persistent_context(
        tmp_path / "profile", executable_path=chromium()
    ) as context:
        page = context.pages[0]
        open_board(page, board, *pair)
        wait_until_installed(page)
        session = context.new_cdp_session(page)
        assert session.send("Page.getAppManifest")["errors"] == []
        assert session.send("Page.getInstallabilityErrors")["installabilityErrors"] == []

        board.stop()
        with ThreadingHTTPServer(("127.0.0.1", board.port), Stranger) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            # An open page takes no code from it, even while the service worker has yet to wake.
            session.send("ServiceWorker.enable")
            session.send("ServiceWorker.stopAllWorkers")
            code = page.evaluate(
                "fetch(document.scripts[0].src, { cache: 'no-store' }).then((got) => got.text())"
            )
            assert "Another program" not in code
            for path in ("/", "/index.html", "/some/page"):
                page.goto(board.origin + path)
                expect(page.get_by_role("heading")).to_have_text("Another program")
            server.shutdown()


def test_the_copy_can_be_cleared_and_goes_at_a_logout(page, pair, board):
    open_board(page, board, *pair)
    wait_for(lambda: cached(page, "memory/") and cached(page, "fold/"), "a copy")
    page.keyboard.press(",")
    button(page, "Clear the offline copy").click()
    expect(page.get_by_text("Cleared.")).to_be_visible()
    assert cached(page) == []
    assert page.evaluate("localStorage['talkboard/view/1']") is None

    reopen(page)
    expect(card(page, pair[0])).to_have_attribute("data-state", "working")
    wait_for(lambda: cached(page, "memory/"), "a new copy")
    assert board.run("logout").returncode == 0
    expect(card(page, pair[0])).to_be_hidden()
    wait_for(lambda: cached(page) == [], "the copy to go")
    assert page.evaluate("localStorage['talkboard/view/1']") is None

    page.goto(board.fresh_url())  # only the fragment differs, so the page is not loaded again
    expect(card(page, pair[0])).to_have_attribute("data-state", "working")
