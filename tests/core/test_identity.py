"""Chats that could be taken for each other keep their own cards, messages and alerts."""

import pytest

from rig.records import new_id
from rig.world import Board, Chat
from talkboard_wire.relay import Relay


@pytest.fixture
def pair(world):
    return world.chat("alice"), world.chat("bob")


def texts(view, *pair):
    return [entry["text"] for entry in view.entries(*pair)]


def test_a_card_in_a_loop_of_pointers_stays_put(world, view):
    chat, other = world.chat("alice"), Chat(world, "other")
    view.card(chat)
    chat.meta("continued-in", continuedInSessionId=other.session_id)
    other.meta("continued-in", continuedInSessionId=chat.session_id)
    chat.close()
    assert view.card(chat)["chat"]["state"] == "ended"


@pytest.mark.parametrize("resumed", [True, False])
def test_an_old_clear_in_the_same_folder_is_not_taken_for_a_hidden_one(world, view, resumed):
    chat, other = world.chat("alice"), Chat(world, "other")
    chat.prompt("Hello")
    if resumed:
        chat.close()
    world.wait(60)
    other.user("<command-name>/clear</command-name>")
    world.wait(600)
    if resumed:
        chat.resume()
    else:
        chat.status("waiting", "dialog open")
    world.wait(10)
    assert [card["chat"]["session"] for card in view.see()["cards"].values()] == [chat.session_id]


def test_a_stale_file_does_not_end_the_live_chat_that_shares_its_session(world, view):
    chat = world.chat("alice")
    stale = chat.pid, chat.entry
    chat.resume()
    world.register(*stale, alive=False)
    for board in (view, Board(world.browser())):
        assert board.card(chat)["chat"]["address"] == chat.address


def test_each_board_remembers_a_chats_former_sessions(world, view, pair):
    alice, bob = pair
    bob.receive(alice.send(bob, "before"))
    view.card(bob)
    alice.clear()
    bob.clear()
    world.wait(5)
    second = Board(view.browser, "/elsewhere")
    for chat in pair:
        second.do("add_chat", session=chat.session_id)
    world.wait(5)
    view.do("delete_board")
    assert texts(second, *pair) == ["before"]


def test_a_session_resumed_beside_its_cleared_self_is_another_chat(world, view, pair):
    alice, bob = pair
    alice.receive(bob.send(alice, "before"))
    view.card(bob)
    again = Chat(world, "again", session_id=bob.session_id)
    bob.clear()
    world.wait(60)
    again.start()
    world.wait(60)
    alice.receive(again.send(alice, "from the other"))
    again.receive(alice.send(again, "to the other"))
    alice.send(again, "unread")
    assert texts(view, alice, bob) == ["before"]
    assert texts(view, alice, again)[-3:] == ["from the other", "to the other", "unread"]


def test_what_a_fork_copied_stays_with_the_original(world, view, pair):
    alice, bob = pair
    bob.receive(alice.send(bob, "out"))
    alice.receive(bob.send(alice, "in"))
    world.wait(60)
    fork = Chat(world, "fork", session_id=new_id())
    fork.write(bytes(world.files[world.paths[alice.session_id]]))
    fork.start()
    bob.receive(fork.send(bob, "its own"))
    assert (texts(view, alice, bob), texts(view, fork, bob)) == (["out", "in"], ["its own"])


def test_an_unread_message_stays_when_a_namesake_starts_later(world, view, pair):
    pair[0].send("bob", "unread")
    world.wait(60)
    twin = world.chat("bob")
    assert (texts(view, *pair), texts(view, pair[0], twin)) == (["unread"], [])


def test_a_failed_send_belongs_to_the_chat_that_had_the_name_then(world, view, pair):
    alice, bob = pair
    bob.rename("robert")
    world.wait(60)
    heir = world.chat("bob")
    alice.send("bob", "burst", failure="Too many messages to this session just now")
    assert (texts(view, alice, bob), texts(view, alice, heir)) == ([], ["burst"])


def test_partners_on_silent_arrows_are_told_no_news(world, view, pair):
    alice, bob = pair
    arrow = view.connect(alice, bob)
    view.connect(world.chat("carol"), bob)
    bob.receive(alice.send(bob, "hello"))
    bob.close()
    view.do("settle_alert", arrow=arrow, alert=view.arrow(alice, bob)["alerts"][0]["id"], tell=True)
    assert [step.verb.session for _, step in world.steps(Relay)] == [alice.session_id]


def test_an_alert_is_dismissed_on_both_arrows_of_a_pair(view, pair):
    alice, bob = pair
    arrow = view.connect(alice, bob)
    view.connect(bob, alice)
    bob.receive(alice.send(bob, "hello"))
    bob.rename("robert")
    view.do("settle_alert", arrow=arrow, alert=view.arrow(alice, bob)["alerts"][0]["id"], tell=False)
    assert view.arrow(alice, bob)["alerts"] == view.arrow(bob, alice)["alerts"] == []


def test_a_name_in_another_case_still_reaches_its_chat(view, pair):
    view.connect(*pair, source_note="")
    pair[1].rename("Bob")
    assert view.arrow(*pair)["alerts"] == []


def test_the_notes_of_a_second_arrow_settle_the_alerts_of_the_first(view, pair):
    alice, bob = pair
    view.connect(alice, bob, source_note="")
    bob.rename("robert")
    bob.clear()
    assert len(view.arrow(alice, bob)["alerts"]) == 2
    view.connect(bob, alice, source_note="", target_note="")
    assert view.arrow(alice, bob)["alerts"] == []


def test_an_agent_that_is_cleared_again_unseen_keeps_its_card(world, view):
    agent = world.chat("agent", kind="bg")
    first = agent.session_id
    agent.job()
    view.card(agent)
    agent.clear()
    agent.job(sessionId=first)
    world.stop()
    agent.clear()
    agent.job(sessionId=first)
    agent.close()
    world.start()
    assert (view.card(agent)["id"], view.titles) == (first, ["agent"])
