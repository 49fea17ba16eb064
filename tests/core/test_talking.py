"""The user's own messages, when the chat or the bridge fails under them."""

import pytest

from rig.records import Message
from talkboard_core.talking import outbox
from talkboard_wire.mod import ModChat, ModPrompt, ModReport
from talkboard_wire.relay import Relay


def test_a_message_that_may_have_left_is_not_handed_back_to_be_sent_twice(world, view):
    chat = world.chat("alice")
    card = view.card(chat)["id"]
    request = view.browser.begin("send_message", board=view.id, cards=[card], text="Go on", images={})
    answer = view.browser._post

    def dying(route, body):
        reply = answer(route, body)
        if route == "/api/submit":
            world.up = False
            return 0, b""
        return reply

    view.browser._post = dying
    world.settle()
    assert view.browser.answers[request]["op"] == "done"
    world.start()
    assert len(world.steps(Relay)) == 1


def send(world, view, chat, verb, text="Go on"):
    """Send a message, and let the bridge hand it over. Gives its text as the chat will get it."""
    if verb is ModPrompt:
        world.publish("mod", ModChat(chat.session_id, ModReport()))
    view.browser.begin("send_message", board=view.id, cards=[view.card(chat)["id"]], text=text, images={})
    plan, step = world.steps(verb)[-1]
    world.finish(plan, step.id)
    world.settle()
    return step.verb.text


def states(view, chat):
    return [said["receipts"][0]["state"] for said in view.see("thread", cards=[view.card(chat)["id"]])]


def test_a_prompt_that_escape_takes_out_of_the_queue_is_lost(world, view):
    chat = world.chat("alice")
    chat.status("busy")
    send(world, view, chat, ModPrompt)
    world.wait(600)
    assert states(view, chat) == ["unread"]
    chat.meta("queue-operation", operation="remove")
    chat.status("idle")
    world.wait(31)
    assert states(view, chat) == ["lost"]
    chat.prompt("Go on")
    assert states(view, chat) == ["read"]


@pytest.mark.parametrize("cleared", [False, True])
def test_a_prompt_that_was_read_while_the_bridge_was_away_is_not_written_off(world, view, cleared):
    chat = world.chat("alice")
    chat.status("busy")
    send(world, view, chat, ModPrompt)
    if cleared:
        chat.clear()
        world.settle()
    world.stop()
    chat.prompt("Go on")
    chat.close()
    view.do("rename_card", card=view.card(chat)["id"], title="Kept")
    cards = [view.card(chat)["id"]]
    world.wait(2 * 24 * 3600)
    world.start()
    assert [said["receipts"][0]["state"] for said in view.see("thread", cards=cards)] == ["read"]


def test_one_record_after_a_clear_does_not_count_for_two_equal_prompts(world, view):
    chat = world.chat("alice")
    chat.status("busy")
    send(world, view, chat, ModPrompt)
    chat.clear()
    send(world, view, chat, ModPrompt)
    chat.prompt("Go on")
    assert states(view, chat) == ["read", "unread"]
    chat.prompt("Go on")
    assert states(view, chat) == ["read", "read"]


def test_only_so_many_seals_are_kept(world, view, monkeypatch):
    monkeypatch.setattr(outbox, "KEPT_SEALS", 3)
    chat = world.chat("alice")
    for number in range(5):
        chat.receive(Message(send(world, view, chat, Relay, f"number {number}")))
    entries = view.browser.see("chat_log", session=chat.session_id)["entries"]
    assert [entry["kind"] for entry in entries] == ["peer", "peer", "prompt", "prompt", "prompt"]
