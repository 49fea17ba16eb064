"""The worker behind the tabs: shared, replaced, dedicated, and short of storage."""

import pytest
from playwright.sync_api import expect

from rig.chats import wait_for
from rig.page import card, open_board
from rig.storage import cached, kill_worker, rename, shared_workers, wait_until_away

NO_SHARED_WORKER = "delete globalThis.SharedWorker"
DENY_STORAGE = """for (const name of ["indexedDB", "localStorage", "sessionStorage"])
    Object.defineProperty(self, name, { get() { throw new DOMException("denied", "SecurityError") } });"""


@pytest.fixture
def alice(sandbox):
    return sandbox.fake("alice")


def follows(pages, chat, reply):
    chat.reply(reply)
    for page in pages:
        expect(card(page, chat)).to_contain_text(reply)


def test_tabs_share_one_worker_which_is_replaced_when_it_dies(page, alice, board):
    open_board(page, board, alice)
    assert "code=" not in page.url
    second = page.context.new_page()
    second.goto(page.url)
    rename(second, alice, "author")
    expect(card(page, alice)).to_contain_text("author")
    assert len(shared_workers(page)) == 1

    kill_worker(page)
    follows([page, second], alice, "after the worker died")
    board.kill()
    wait_until_away(page)
    board.start()
    follows([page, second], alice, "after the bridge died")


def test_with_no_shared_worker_one_tab_serves_all_and_hands_over(page, alice, board):
    page.context.add_init_script(NO_SHARED_WORKER)
    page.context.add_init_script("delete Navigator.prototype.serviceWorker")
    open_board(page, board, alice)
    second = page.context.new_page()
    second.goto(page.url)
    follows([page, second], alice, "from the first tab's worker")
    assert shared_workers(page) == []

    # With a core for each tab, an unsaved edit would show in only one of them.
    board.stop()
    wait_until_away(second)
    rename(second, alice, "author")
    expect(card(page, alice)).to_contain_text("author")
    wait_for(lambda: cached(page, "keep/"), "the edit to be stored")
    # With no bridge and no stored app, the next worker has nowhere to load Python from at first.
    with second.expect_console_message(lambda message: "Failed to fetch" in message.text):
        page.close()
    board.start()
    follows([second], alice, "from the second tab's worker")
    expect(card(second, alice)).to_contain_text("author")


def test_the_last_view_is_painted_without_the_core_whose_failure_is_explained(new_page, alice, board):
    page = new_page(service_workers="block")
    page.context.add_init_script(NO_SHARED_WORKER)  # whose requests cannot be held back
    alice.status("busy")
    open_board(page, board, alice)
    held = []
    page.context.route("**/assets/core-*.bin", lambda route: held.append(route))
    page.reload()
    expect(card(page, alice)).to_contain_text("alice")
    expect(card(page, alice)).to_have_attribute("data-state", "unknown")
    expect(page.get_by_text("Starting…")).to_be_visible()

    wait_for(lambda: page.evaluate("1") and held, "the worker to ask for the core")
    held[0].fulfill(status=500)
    expect(page.get_by_role("alert")).to_contain_text("Python could not start")
    page.context.unroute("**/assets/core-*.bin")
    page.get_by_role("button", name="Reload").click()
    expect(card(page, alice)).to_have_attribute("data-state", "working")


@pytest.mark.parametrize("trouble", ["full", "wiped", "denied"])
def test_the_board_is_right_whatever_happens_to_storage(new_page, alice, board, trouble):
    page = new_page(service_workers="block")
    session = page.context.new_cdp_session(page)
    if trouble == "full":
        session.send("Storage.overrideQuotaForOrigin", {"origin": board.origin, "quotaSize": 1})
    if trouble == "denied":
        page.context.add_init_script(f"{DENY_STORAGE} {NO_SHARED_WORKER}")
        page.context.route(
            "**/assets/main-*.js",
            lambda route: route.fulfill(
                response=(script := route.fetch()), body=DENY_STORAGE + script.text()
            ),
        )
    open_board(page, board, alice)
    if trouble == "wiped":
        wait_for(lambda: cached(page, "memory/"), "a copy")
        session.send("Storage.clearDataForOrigin", {"origin": board.origin, "storageTypes": "all"})
    rename(page, alice, "author")
    follows([page], alice, "still live")
    wait_for(lambda: any("author" in f.read_text() for f in board.data.rglob("boards/*.json")), "the save")

    if trouble == "denied":
        board.stop()
        wait_until_away(page)
        rename(page, alice, "editor")
        expect(page.get_by_text("This browser cannot store your edits")).to_be_visible()
        board.start()
        follows([page], alice, "live again")
        expect(card(page, alice)).to_contain_text("editor")
