"""The main job in Firefox, with real chats and the real command."""

import pytest
from marionette_driver.keys import Keys

from rig.chats import wait_for
from rig.firefox import FIREFOX, firefox
from rig.lets import Engine
from rig.storage import AWAY, READ, STORED_BUILD, stored_edits

pytestmark = pytest.mark.skipif(
    not FIREFOX, reason="no Firefox: install firefox-esr or set TALKBOARD_FIREFOX"
)

MESSAGES = "[data-message]"
SAID = ("Is it full_name now?", "Yes, since <b>today</b>.")
REASON = "agree on the “users” <schema>"


def card(chat):
    return f'[data-card="{chat.session_id}"]'


def live(chat):
    return f"{card(chat)}:not([data-state=unknown])"


def arrow(source, target):
    return f'[data-arrow="{source.session_id}>{target.session_id}"]'


def button(name):
    return f'//button[normalize-space()="{name}" or @aria-label="{name}"]'


def heard(chat, text):
    """How often the chat was sent this text."""
    return sum(text in origin["body"] for origin in chat.received)


def copied(tab, sender, receiver):
    """Whether the browser has stored a message: its place in both transcripts, and its text."""

    def stored(kind, chat):
        return "".join(tab.evaluate(READ, ["getAll", f"{kind}/{chat.session_id}"]))

    return any(
        all(origin["msg_id"] in stored("fold/2", chat) for chat in (sender, receiver))
        and origin["body"] in stored("bodies/1", sender)
        for origin in receiver.received
    )


def connect(tab, alice, bob):
    tab.find(live(bob))
    tab.drag(f"{live(alice)} [data-handle]", card(bob))
    tab.type("[role=dialog] input:focus", REASON)
    tab.until(
        '[aria-label="Note to bob"]',
        lambda notes: notes and REASON in notes[0].get_property("value"),
        "to fill",
    )
    tab.click(button("Connect"))
    tab.find(f"{arrow(alice, bob)}[data-state=delivered]")
    assert heard(alice, REASON) == heard(bob, REASON) == 1


def export(tab, downloads):
    tab.click(button("Export snapshot"))
    tab.sees("[data-tally=messages] dd", "2")
    tab.click(button("Download snapshot"))
    # Firefox holds the name with an empty file until the download is whole.
    return wait_for(lambda: [path for path in downloads.glob("*.html") if path.stat().st_size], "the file")[0]


def sketch(tab, engine):
    tab.driver.navigate(engine.call("open", unique="graph")["url"])
    engine.event("lip.ready")
    engine.call("send", commands=[{"type": "graph.node.add", "data": {"id": "a", "label": "Server"}}])
    tab.click("[data-node=a]")
    tab.press("n")
    tab.type('[aria-label="Node label"]:focus', "Database", Keys.ENTER)
    assert engine.event("graph.node.create")["data"]["node"]["label"] == "Database"
    tab.sees("[data-node]", "Server", "Database")


@pytest.mark.timeout(600)
def test_two_chats_are_connected_and_read_live_offline_and_in_a_snapshot(sandbox, board, tmp_path):
    alice, bob = sandbox.start_named("alice", "bob")
    home = tmp_path / "firefox"
    with firefox(home) as tab:
        tab.driver.navigate(board.url)
        connect(tab, alice, bob)
        tab.click(card(alice))
        tab.type("[aria-label=Details] [aria-label=Message]", "Mind the café’s index", Keys.ENTER)
        wait_for(lambda: heard(alice, "Mind the café’s index"), "the typed message")
        tab.sees(MESSAGES, "Mind the café’s index")

        tab.click(arrow(alice, bob))
        alice.call("SendMessage", to="bob", message="Is it **full_name** now?")
        tab.sees(f"{MESSAGES} strong", "full_name")
        wait_for(lambda: tab.evaluate(STORED_BUILD), "the service worker to hold the app")
        board.restart()
        bob.call("SendMessage", to="alice", message=SAID[1])
        tab.sees(MESSAGES, *SAID)
        wait_for(lambda: copied(tab, alice, bob) and copied(tab, bob, alice), "the offline copy")

        tab.driver.refresh()
        tab.find(live(alice))
        tab.sees(MESSAGES, *SAID)
        snapshot = export(tab, home / "downloads")
        url = tab.driver.get_url()
        board.stop()
        tab.sees("body", AWAY)

    with firefox(home) as tab:
        tab.driver.navigate(url)
        tab.sees("body", AWAY)
        tab.sees(MESSAGES, *SAID)
        tab.type(card(bob), Keys.F2)
        tab.type("input:focus", " the reviewer", Keys.ENTER)
        wait_for(lambda: "the reviewer" in stored_edits(tab), "the edit to be kept")
        board.start()  # the URL has no code, so only the stored key lets this browser in
        tab.find(live(bob))
        wait_for(lambda: not stored_edits(tab), "the edit to be saved")
        assert any("the reviewer" in path.read_text() for path in board.data.rglob("*.json"))
        board.stop()

        tab.driver.navigate(snapshot.as_uri())
        tab.click(arrow(alice, bob))
        tab.sees(MESSAGES, *SAID)

        with Engine(tmp_path / "lets") as engine:
            sketch(tab, engine)
            tab.driver.navigate("about:blank")
