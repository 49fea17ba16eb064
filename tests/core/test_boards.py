"""Boards as documents: folders, two browsers, time offline, and files that cannot be read."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rig.world import PROJECT, Board, World
from talkboard_core.kernel import Refused
from talkboard_wire.files import Folder


def stored(world, view):
    world.settle()
    return json.loads(world.document(f"boards/{view.id}").data)


@pytest.mark.parametrize(
    "typed",
    [
        '"/a/my app"',
        "'/a/my app'",
        "“/a/my app”",
        " /a/my app/\r\n",
        "\ufeff/a/my\\ app",
        "file:///a/my%20app",
    ],
)
def test_a_pasted_path_finds_the_same_board(world, typed):
    browser = world.browser()
    assert browser.do("open_folder", folder=typed) == browser.do("open_folder", folder="/a/my app")


def test_boards_are_made_repointed_and_deleted(world, view):
    world.folders["/gone"] = Folder("/gone", problem="There is no folder /gone.")
    world.chat("there", "/other")
    with pytest.raises(Refused, match="no folder /gone"):
        view.do("repoint_board", folder="/gone")
    view.do("repoint_board", folder="/other")
    assert (view.see()["name"], view.titles) == ("other", ["there"])
    second = Board(view.browser)
    with pytest.raises(Refused, match="already has a board"):
        second.do("repoint_board", folder="/other")
    view.do("delete_board")
    assert view.see() is None
    assert [row["folder"] for row in view.browser.see("overview")["boards"]] == [PROJECT]


def test_two_browsers_that_edit_at_once_lose_nothing(world, view):
    alice, bob = world.chat("alice"), world.chat("bob")
    other = Board(world.browser())
    card = view.card(alice)["id"]
    view.browser.begin("move_cards", board=view.id, places={card: {"x": 5, "y": 6}})
    other.browser.begin("rename_card", board=view.id, card=card, title="Renamed")
    other.browser.begin(
        "connect",
        board=view.id,
        source=card,
        target=bob.session_id,
        reason="r",
        source_note=None,
        target_note=None,
    )
    assert view.see()["cards"] == other.see()["cards"]
    assert (view.card(alice)["x"], view.card(alice)["title"], view.arrow(alice, bob)["reason"]) == (
        5,
        "Renamed",
        "r",
    )


def test_edits_made_with_the_bridge_away_survive_a_restart_and_merge(world, view):
    alice = world.chat("alice")
    card = view.card(alice)["id"]
    world.stop()
    view.do("rename_card", card=card, title="Offline")
    view.browser.close()
    world.start()
    Board(world.browser()).do("move_cards", places={card: {"x": 5, "y": 6}})
    again = Board(world.browser(view.browser.cache))
    assert (again.card(alice)["title"], again.card(alice)["x"]) == ("Offline", 5)
    assert stored(world, view)["cards"][card]["title"] == "Offline"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"version": 1, "fol', "truncated"),
        (b"", "truncated"),
        (b'{"version": 2}', "format version 2"),
        (b'{"version": 1, "folder": "/x", "name": "x", "cards": {"a": {"x": "left"}}}', "$.cards"),
    ],
)
def test_a_damaged_board_says_why_and_is_never_written(world, view, data, cause):
    view.browser.close()
    world.store(f"boards/{view.id}", data)
    world.chat("alice")
    again = Board(world.browser())
    assert again.id == view.id and cause in again.see()["problem"]
    with pytest.raises(Refused, match="cannot be read"):
        again.do("rename_board", name="x")
    assert world.document(f"boards/{view.id}").data == data


def test_a_board_saved_by_hand_opens_and_keeps_what_it_does_not_know(world, view):
    text = json.dumps(stored(world, view) | {"name": "Café", "mine": [1]}, indent=2, ensure_ascii=False)
    world.store(f"boards/{view.id}", text.replace("\n", "\r\n").encode("utf-8-sig"))
    world.chat("alice")
    assert (view.see()["name"], view.titles, stored(world, view)["mine"]) == ("Café", ["alice"], [1])


@given(st.data())
@settings(max_examples=40)
def test_any_cut_or_changed_byte_in_a_board_is_read_or_reported(data):
    world = World()
    view = Board(world.browser())
    view.connect(world.chat("alice"), world.chat("bob"), "why", "", "")
    good = world.document(f"boards/{view.id}").data
    at = data.draw(st.integers(0, len(good) - 1))
    bad = good[:at] + data.draw(st.sampled_from([b"", b"0", b'"', b"\xff"])) + good[at + 1 :]
    view.browser.close()
    world.store(f"boards/{view.id}", bad)
    board = world.browser().see("board", board=view.id)
    assert board["cards"] or (board["problem"] and world.document(f"boards/{view.id}").data == bad)


def test_undo_and_redo(world, view):
    alice, bob = world.chat("alice"), world.chat("bob")
    view.connect(alice, bob)
    before = view.see()
    view.do("move_cards", places={view.card(alice)["id"]: {"x": 900.4, "y": 7}})
    view.do("remove_card", card=view.card(bob)["id"], tell=False)
    after = view.see()
    view.do("undo")
    view.do("undo")
    assert (view.see()["cards"], view.see()["arrows"]) == (before["cards"], before["arrows"])
    view.do("redo")
    view.do("redo")
    assert view.see() == after
