"""Boards of let-them-talk come over with places, names and arrows, and nobody is told."""

import json

import pytest

from rig.world import PROJECT
from talkboard_core.kernel import Refused
from talkboard_wire.documents import Document, ForeignBoards
from talkboard_wire.files import Folder


def offer(world, **boards):
    data = {
        name: board if isinstance(board, bytes) else json.dumps(board).encode()
        for name, board in boards.items()
    }
    world.answers[ForeignBoards] = lambda call: [Document(name, each, "1") for name, each in data.items()]


def test_a_board_is_merged_once_and_can_be_undone(world, view):
    alice, stranger, hidden = map(world.chat, ("alice", "stranger", "hidden"))
    before, covered = view.see(), view.card(stranger)
    spot = {"x": covered["x"] / 1.5, "y": covered["y"] / 1.5}
    nodes = {
        alice.session_id: spot | {"alias": "Schéma"},
        "gone": {"x": 2000, "y": 40.5, "title": "Old work"},
        "../bad": {},
    }
    arrows = [
        {
            "from": alice.session_id,
            "to": "gone",
            "reason": "the API",
            "createdAt": 1.7e9,
            "status": "sending",
        },
        {"from": alice.session_id, "to": "nowhere"},
    ]
    offer(
        world,
        p={
            "title": "Shop",
            "folder": PROJECT,
            "nodes": nodes,
            "connections": arrows,
            "hidden": [hidden.session_id],
        },
    )
    [found] = view.browser.do("import_offers")
    assert (found["name"], found["cards"], found["arrows"], found["imported"]) == ("Shop", 2, 1, False)

    for _ in range(2):
        view.browser.do("import_boards", files=["p"])
        world.wait(600)
        board = view.see()
        assert (board["name"], view.titles) == ("Shop", ["Old work", "Schéma", "stranger"])
        assert (board["cards"]["gone"]["x"], board["cards"]["gone"]["y"]) == (3000, 61)
        assert [(a["target"], a["reason"], a["alerts"]) for a in board["arrows"].values()] == [
            ("gone", "the API", [])
        ]
    places = [(view.card(chat)["x"], view.card(chat)["y"]) for chat in (alice, stranger)]
    assert places[0] == (covered["x"], covered["y"]) != places[1]
    assert world.submitted == {}
    assert view.browser.see("import_answered") and view.browser.do("import_offers")[0]["imported"]
    view.do("undo")
    assert {**view.see(), "redo": None} == before


def test_a_file_that_cannot_be_imported_says_why_and_spoils_no_other(world, view):
    world.folders["/gone"] = Folder("/gone", "There is no folder /gone.")
    offer(
        world,
        cut=b'{"folder": "/ho',
        moved={"folder": "/gone"},
        good=b'\xef\xbb\xbf{"folder": "/home/user/b"}',
    )
    cut, moved, good = view.browser.do("import_offers")
    assert "cut.json cannot be read" in cut["problem"] and moved["problem"] == "There is no folder /gone."
    with pytest.raises(Refused, match="cannot be read"):
        view.browser.do("import_boards", files=["good", "cut"])
    assert len(view.browser.see("overview")["boards"]) == 1
    view.browser.do("import_boards", files=[good["file"]])
    assert [board["name"] for board in view.browser.see("overview")["boards"]] == ["b", "project"]
