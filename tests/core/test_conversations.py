"""Matching what two chats sent each other."""

import pytest

from rig.records import Message
from rig.world import Board
from talkboard_wire.files import Read


@pytest.fixture
def pair(world, view):
    alice, bob = world.chat("alice"), world.chat("bob")
    view.connect(alice, bob)
    return alice, bob


def said(view, *pair):
    return [(entry["text"], entry["state"]) for entry in view.entries(*pair)]


def test_a_message_is_unread_until_it_is_in_the_receivers_transcript(view, pair):
    alice, bob = pair
    message = alice.send(bob, "question")
    bob.enqueue(message)
    assert said(view, *pair) == [("question", "unread")]
    bob.read(message, mid_turn=True)
    alice.receive(bob.send(alice.address, "answer"))
    assert said(view, *pair) == [("question", "read"), ("answer", "read")]
    assert [entry["sender"] for entry in view.entries(*pair)] == [alice.session_id, bob.session_id]
    assert view.arrow(*pair)["count"] == 2


@pytest.mark.parametrize(
    ("outcomes", "state"),
    [
        (["held"], "held"),
        (["held", "approved"], "unread"),
        (["held", "denied"], "refused"),
        (["held", "expired"], "failed"),
        (["refused"], "refused"),
        (["dropped"], "failed"),
    ],
)
def test_notices(view, pair, outcomes, state):
    alice, bob = pair
    message = alice.send(bob, "text")
    for outcome in outcomes:
        alice.notice(message, bob, outcome)
    assert said(view, *pair) == [("text", state)]


def test_a_send_to_a_former_name_shows_as_failed(world, view, pair):
    alice, bob = pair
    bob.rename("robert")
    world.wait(60)
    alice.send("BOB", "too late", failure="No agent named 'BOB' is reachable.")
    alice.send("nobody", "not for bob", failure="No agent named 'nobody' is reachable.")
    [entry] = view.entries(*pair)
    assert (entry["text"], entry["state"]) == ("too late", "failed") and "BOB" in entry["problem"]


def test_a_name_or_socket_that_another_chat_took_over_is_not_confused(world, view, pair):
    alice, bob = pair
    bob.close()
    world.wait(60)
    heir = world.chat("bob", messagingSocketPath=bob.entry["messagingSocketPath"])
    alice.send("bob", "by name")
    alice.send(bob.address, "by address")
    alice.receive(Message("from the heir", name="bob", address=bob.address))
    assert said(view, alice, bob) == []
    assert [text for text, _ in said(view, alice, heir)] == ["by name", "by address", "from the heir"]


def test_namesakes_are_told_apart_by_message_id(world, view, pair):
    alice, bob = pair
    twin = world.chat("bob")
    twin.receive(alice.send("bob [1a2b3c]", "for the twin"))
    assert (said(view, alice, bob), said(view, alice, twin)) == ([], [("for the twin", "read")])


def test_a_name_alone_counts_only_when_the_transcript_is_gone(world, view, pair):
    alice, bob = pair
    alice.receive(Message("claims to be bob", name="bob"))
    alice.send(bob, "never seen")
    bob.close()
    assert said(view, *pair) == [("never seen", "unread")]
    view.browser.close()
    world.move(bob.session_id, None)
    assert said(Board(world.browser()), *pair) == [("claims to be bob", "read"), ("never seen", "unknown")]


def test_echoes_teammates_and_copies_add_nothing(world, view, pair):
    alice, bob = pair
    bob.receive(alice.send(bob, "once"))
    call = {
        "type": "tool_use",
        "id": "toolu_x",
        "name": "SendMessage",
        "input": {"to": "bob", "message": "echo"},
    }
    alice.meta("api-request-blob", message={"role": "assistant", "content": [call]})
    alice.result(
        alice.tool("SendMessage", to="bob", message="teammate"), detail={"success": True, "routing": {}}
    )
    bob.user("x", isMeta=True, origin=Message("task", address=alice.address).origin | {"senderTaskId": "t"})
    history = bytes(world.files[world.paths[alice.session_id]])
    alice.clear()
    alice.write(history)
    assert said(view, *pair) == [("once", "read")]


def test_a_body_read_while_its_file_is_cut_is_not_taken_for_empty(world, view, pair):
    alice, bob = pair
    bob.receive(alice.send(bob, "the words"))
    for _ in range(3):
        alice.result(alice.tool("Read", file_path="/x"), "x" * 100_000)
    view.browser.close()
    read = world.answers[Read]
    world.answers[Read] = lambda call: [b""] * len(call.ranges)
    view = Board(world.browser())
    assert said(view, *pair) == [(None, "read")]
    world.answers[Read] = read
    alice.reply("Back again.")
    assert said(view, *pair) == [("the words", "read")]


def test_all_of_history_is_there_with_what_came_before_the_arrow_marked(world):
    alice, bob = world.chat("alice"), world.chat("bob")
    alice.result(
        alice.tool("SendMessage", to="bob", message="declined"), "The user said no.", "Error", error=True
    )
    for number in range(300):
        bob.receive(alice.send(bob, f"{number} " + "x" * 2000))
    view = Board(world.browser())
    view.connect(alice, bob)
    bob.receive(alice.send(bob, "y" * 500_000))
    newest = view.see("conversation", **view.ends(alice, bob), limit=2)
    assert [(len(e["text"]), e["before_arrow"]) for e in newest["entries"]] == [
        (2004, True),
        (500_000, False),
    ]
    assert (newest["earlier"], newest["complete"]) == (300, True)
    everything = said(view, alice, bob)
    assert everything[0] == ("declined", "failed")
    assert [text.split()[0] for text, _ in everything[1:-1]] == [str(number) for number in range(300)]
