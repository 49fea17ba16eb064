"""The core at each limit, and far past it."""

import json

import pytest

from rig.world import PROJECT, Board
from talkboard_core.kernel import Refused
from talkboard_wire.documents import Document, ForeignBoards
from talkboard_wire.files import LINE_BYTES

FAR = 10_000_000
DEEP = b"[" * 1_000_000 + b"]" * 1_000_000


def typing(world, field):
    """What types a text into a field."""
    view, alice, bob = Board(world.browser()), world.chat("alice"), world.chat("bob")
    arrow, card = view.connect(alice, bob), alice.session_id
    return {
        "board name": lambda text: view.do("rename_board", name=text),
        "card title": lambda text: view.do("rename_card", card=card, title=text),
        "reason": lambda text: view.do("set_reason", arrow=arrow, reason=text, tell=True),
        "note": lambda text: view.connect(bob, alice, source_note=text),
        "message": lambda text: view.do("send_message", cards=[card], text=text, images={}),
    }[field]


@pytest.mark.parametrize("letter", ["é", "\U0001f600"])
@pytest.mark.parametrize(
    ("field", "most"),
    [("board name", 200), ("card title", 200), ("reason", 4000), ("note", 99_800), ("message", 99_800)],
)
def test_a_text_is_taken_up_to_its_limit_and_refused_past_it(capped, world, field, most, letter):
    @capped
    def _():
        enter = typing(world, field)
        for length in (most + 200 if field == "message" else most + 1, FAR // len(ascii(letter))):
            with pytest.raises(Refused, match=r"\d characters"):
                enter(letter * length)
        if field != "message":  # which waits for the chat
            enter(letter * most)


@pytest.mark.parametrize(
    "line",
    [
        lambda: b'{"type":"user","message":{"content":"%s"}}' % (b"x" * 3 * LINE_BYTES),
        lambda: b'{"type":"user","message":{"content":"%s"}}' % (b"\\ud83d" * 1_000_000),
        lambda: b'{"type":"user","message":{"content":"%s"}}' % (b"<a " * 1_000_000),
        lambda: b'{"type":"user","message":{"content":"%s"}}' % (b"<cross-session-message " * 200_000),
        lambda: b'{"type":"user","message":{"content":"%s"}}' % (b"<command-name>" * 200_000),
        lambda: b'{"type":"assistant","message":{"content":"%s"}}' % (b"[*`_(" * 1_000_000),
        lambda: b'{"type":"assistant","message":{"content":"a%sb"}}' % (b" \\n" * 1_000_000),
        lambda: b'{"type":"user","toolUseResult":%s}' % DEEP,
        lambda: b'{"type":7,%s"a":1}' % b"".join(b'"k%d":1,' % n for n in range(200_000)),
        lambda: b"\n" * 200_000,
        lambda: bytes(8_000_000),
    ],
    ids=[
        "long",
        "surrogates",
        "tags",
        "messages",
        "commands",
        "markdown",
        "spaces",
        "deep",
        "wide",
        "blank",
        "zeros",
    ],
)
def test_no_line_of_a_transcript_hides_what_follows_it(capped, world, line):
    @capped
    def _():
        view, chat = Board(world.browser()), world.chat("alice")
        chat.reply("Before.")
        view.see()
        chat.write(line() + b"\n")
        view.see()
        chat.prompt("Go on.")
        chat.reply("After.")
        for board in (view, Board(world.browser())):
            assert board.card(chat)["chat"]["detail"] == "After."


@pytest.mark.parametrize(
    "value", [DEEP, b"9" * 1_000_000, b"1e999", b'"caf\xe9"'], ids=["deep", "digits", "infinite", "latin-1"]
)
def test_a_board_past_the_limits_of_json_is_reported_and_left_alone(capped, world, value):
    @capped
    def _():
        view = Board(world.browser())
        name = f"boards/{view.id}"
        data = world.document(name).data[:-1] + b',"mine":%s}' % value
        world.store(name, data)
        world.chat("alice")
        assert "cannot be read" in view.see()["problem"]
        assert world.document(name).data == data


def test_a_storm_of_edits_is_saved_together_and_undo_is_bounded(capped, world):
    @capped
    def _():
        view = Board(world.browser())
        for number in range(2000):
            view.browser.begin("rename_board", board=view.id, name=str(number))
        world.settle()
        saved = json.loads(world.document(f"boards/{view.id}").data)
        assert saved["name"] == "1999" and saved["revision"] < 5
        while view.see()["undo"]:
            view.do("undo")
        assert view.see()["name"] == "1899"


def test_a_team_that_lacks_a_seat_is_reported_and_left_alone(world, view):
    team = {"name": "", "goal": "g", "folder": PROJECT, "members": [{"role": "r", "prompt": ""}]}
    id, teams = view.do("start_team", team=team), json.loads(world.document("teams").data)
    del teams["teams"][id]["seats"]["agent-1"]
    world.store("teams", json.dumps(teams).encode())
    assert view.see("teams") == []
    with pytest.raises(Refused, match="seat agent-1 is missing"):
        view.do("start_team", team=team)


def test_numbers_in_a_board_may_be_written_as_other_programs_do(world):
    view, chat = Board(world.browser()), world.chat("alice")
    card, name = view.card(chat)["id"], f"boards/{view.id}"
    board = json.loads(world.document(name).data) | {"version": 1.0}
    board["cards"][card] |= {"x": 12.0, "y": "34"}
    world.store(name, json.dumps(board).encode())
    assert (view.card(chat)["x"], view.card(chat)["y"]) == (12, 34)


def test_so_may_those_in_a_board_of_let_them_talk(world, view):
    data = json.dumps({"folder": PROJECT, "nodes": {"a": {"x": "100", "y": 200.0}}}).encode()
    world.answers[ForeignBoards] = lambda _: [Document("old", data, "1")]
    view.browser.do("import_boards", files=["old"])
    assert [(card["x"], card["y"]) for card in view.see()["cards"].values()] == [(150, 300)]
