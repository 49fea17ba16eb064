"""What the core shows and does with no bridge, from what it left in the browser's cache."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rig.world import Board, World
from talkboard_core.kernel import Refused
from talkboard_core.offline.memory import Memory
from talkboard_wire.files import INLINE_BYTES, Read


class Day:
    """Two connected chats that have talked, one of them at work, seen once by a browser that then closed."""

    def __init__(self):
        self.world = world = World()
        self.alice, self.bob = alice, bob = world.chat("alice"), world.chat("bob")
        bob.receive(alice.send(bob, "long ago"))
        alice.result(alice.tool("Read", file_path="big"), "x" * 2 * INLINE_BYTES)
        alice.receive(bob.send(alice, "lately"))
        alice.reply("On it.")
        alice.status("busy")
        self.cache = {}
        self.view = Board(world.browser(self.cache))
        self.view.connect(alice, bob, "the schema")
        world.wait(10)
        self.view.browser.close()

    def open(self):
        """The same board in a new run of that browser."""
        self.view.browser = self.world.browser(self.cache)
        return self.view

    def texts(self):
        return [entry["text"] for entry in self.view.entries(self.alice, self.bob)]


@pytest.fixture
def day():
    return Day()


def test_it_opens_on_the_last_known_board_with_conversations_that_were_never_opened(day):
    closed = day.world.now
    day.world.stop()
    day.world.wait(3600)
    view = day.open()
    assert [row["id"] for row in view.browser.see("overview")["boards"]] == [view.id]
    assert view.titles == ["alice", "bob"]
    chat = view.card(day.alice)["chat"]
    assert (chat["state"], chat["detail"], chat["folder_label"]) == ("unknown", "On it.", "~/project")
    assert (view.arrow(day.alice, day.bob)["reason"], view.arrow(day.alice, day.bob)["count"]) == (
        "the schema",
        2,
    )
    assert day.texts() == ["long ago", "lately"]
    assert closed - 10_000 < view.browser.core[Memory].since <= closed


def test_time_spent_offline_does_not_make_the_copy_look_newer(day):
    day.world.stop()
    since = day.open().browser.core[Memory].since
    day.world.wait(3600)
    day.view.browser.close()
    assert day.open().browser.core[Memory].since == since


def test_it_catches_up_when_the_bridge_returns(day):
    day.world.stop()
    view = day.open()
    assert len(day.texts()) == 2
    day.bob.receive(day.alice.send(day.bob, "meanwhile"))
    day.bob.close()
    day.world.chat("carol")
    day.world.start()
    assert view.titles == ["alice", "bob", "carol"]
    assert [view.card(chat)["chat"]["state"] for chat in (day.alice, day.bob)] == ["working", "ended"]
    assert day.texts() == ["long ago", "lately", "meanwhile"]
    assert view.browser.core[Memory].since is None


def test_edits_outlive_the_browser_and_merge_with_those_of_another(day):
    world, alice, bob = day.world, day.alice, day.bob
    world.stop()
    view = day.open()
    view.do("move_cards", places={view.card(alice)["id"]: {"x": 900, "y": 40}})
    view.do("rename_card", card=view.card(bob)["id"], title="reviewer")
    view.browser.close()
    assert day.open().titles == ["alice", "reviewer"]
    view.browser.close()

    world.start()
    other = Board(world.browser())
    other.do("rename_card", card=other.card(alice)["id"], title="author")
    day.open()
    for seen in (view, other):
        assert seen.titles == ["author", "reviewer"]
        assert seen.card(alice)["x"] == 900
    assert not [key for key in day.cache if key.startswith("keep/")]


def test_nothing_that_acts_on_a_chat_waits_for_the_bridge(day):
    day.world.stop()
    view = day.open()
    with pytest.raises(Refused, match="not running"):
        view.connect(day.bob, day.alice, source_note="Hello", target_note="Hello")
    day.world.start()
    day.world.wait(10)
    assert day.world.submitted == {}
    assert len(view.see()["arrows"]) == 1


def test_a_deleted_board_leaves_the_copy(day):
    view = day.open()
    view.do("delete_board")
    day.world.stop()
    view.browser.close()
    assert day.open().browser.see("overview")["boards"] == []
    assert not [key for key in day.cache if view.id in key]


def test_stored_bodies_are_not_read_again_at_the_next_start(day):
    [first] = [call for call in day.world.calls if isinstance(call, Read) and call.ranges[0][1] < 2000][-1:]
    day.world.calls.clear()
    day.open().see()
    day.world.wait(10)
    assert first not in day.world.calls


@settings(max_examples=25)
@given(st.randoms())
def test_whatever_part_of_the_cache_is_lost_or_damaged_the_board_comes_right(dice):
    day = Day()
    for key in list(day.cache):
        data = day.cache.pop(key)
        if kept := dice.choice([data, data, data[: len(data) // 2], None]):
            day.cache[key] = kept
    day.world.stop()
    view = day.open()
    assert "broken" not in (view.see() or {})
    day.world.start()
    assert view.titles == ["alice", "bob"]
    assert day.texts() == ["long ago", "lately"]
