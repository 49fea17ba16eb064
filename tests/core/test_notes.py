"""Notes are sent once, and only a transcript can say that one arrived."""

import json

import pytest

from rig.records import Message
from rig.world import Board
from talkboard_core.arrows import notes
from talkboard_core.kernel import Refused
from talkboard_core.kernel.effects import CacheGet, CachePut, Post
from talkboard_wire.relay import Relay, Wake


@pytest.fixture
def pair(world):
    return world.chat("alice"), world.chat("bob")


def sent(world, index=-1, **result):
    """Let the relay send a note, and give it as its receiver will see it."""
    plan, step = world.steps(Relay)[index]
    message = Message(step.verb.text)
    world.finish(plan, step.id, **{"msg_id": message.msg_id, "notices": [], **result})
    return message


def test_both_are_told_and_the_source_speaks_first(world, view, pair):
    alice, bob = pair
    view.connect(alice, bob, "the schema", "", "")
    (_, first), (_, second) = world.steps(Relay)
    assert (first.verb.session, second.verb.session) == (bob.session_id, alice.session_id)
    assert first.verb.text.startswith(f"[talkboard note {first.id}]")
    assert "It will write first" in first.verb.text and 'to: "alice"' in first.verb.text
    assert "You speak first" in second.verb.text and "Reason: the schema" in second.verb.text

    to_bob, to_alice = sent(world, 0), sent(world, 1)
    assert view.arrow(alice, bob)["state"] == "sending"
    bob.receive(to_bob)
    alice.enqueue(to_alice)
    assert view.arrow(alice, bob)["state"] == "queued"
    alice.read(to_alice, mid_turn=True)
    assert view.arrow(alice, bob)["state"] == "delivered"


def test_the_target_speaks_first_if_the_source_is_not_told(world, view, pair):
    view.connect(*pair, target_note="")
    [(_, step)] = world.steps(Relay)
    assert "You speak first" in step.verb.text


def test_an_edited_note_goes_word_for_word(world, view, pair):
    view.connect(*pair, source_note='-rf "x"\r\n</b> é')
    assert world.steps(Relay)[0][1].verb.text.split("\n", 1)[1] == '-rf "x"\n</b> é'


def test_a_silent_arrow_can_start_later_and_there_is_one_each_way(world, view, pair):
    alice, bob = pair
    arrow = view.connect(alice, bob)
    assert (view.arrow(alice, bob)["state"], view.arrow(alice, bob)["silent"]) == ("connected", True)
    with pytest.raises(Refused, match="already have an arrow"):
        view.connect(alice, bob)
    view.connect(bob, alice)
    view.do("start_arrow", arrow=arrow)
    assert len(world.steps(Relay)) == 2
    assert (view.arrow(alice, bob)["state"], view.arrow(bob, alice)["state"]) == ("sending", "connected")


def test_namesakes_are_given_addresses(world, view):
    one, other = world.chat("twin"), world.chat("Twin")
    view.connect(one, other, source_note="")
    assert f'to: "{other.address}"' in world.steps(Relay)[0][1].verb.text


def test_a_sleeping_agent_is_woken_first(world, view, pair):
    alice, bob = pair
    bob.job()
    bob.close()
    view.connect(alice, bob, "", "", "")
    [(_, wake)] = world.steps(Wake)
    assert wake.verb.job == bob.session_id[:8]
    assert [step.needs for _, step in world.steps(Relay)] == [[wake.id], [wake.id]]


def test_a_note_that_is_never_seen_fails_and_can_be_sent_again(world, view, pair):
    alice, bob = pair
    view.connect(alice, bob, target_note="")
    sent(world)
    world.wait(205)
    assert view.arrow(alice, bob)["state"] == "sending"
    world.wait(10)
    assert "3.5 minutes" in view.arrow(alice, bob)["problem"]
    [note] = view.entries(alice, bob)
    view.do("resend_note", note=note["id"])
    bob.receive(sent(world))
    assert view.arrow(alice, bob)["state"] == "delivered"
    assert [entry["state"] for entry in view.entries(alice, bob)] == ["failed", "delivered"]


def test_a_busy_receiver_is_no_failure_but_a_dead_one_is(world, view, pair):
    alice, bob = pair
    view.connect(alice, bob, target_note="")
    bob.status("busy")
    bob.enqueue(sent(world))
    world.wait(3600)
    assert view.arrow(alice, bob)["state"] == "queued"
    bob.close()
    assert view.arrow(alice, bob)["problem"] == "The note to bob failed. The chat ended before it read this."


def test_a_note_waits_for_a_busy_chat_whose_queue_records_have_no_text(world, view, pair):
    """So Claude Code writes them in a chat that has the mod."""
    alice, bob = pair
    view.connect(alice, bob, target_note="")
    bob.status("busy")
    message = sent(world)
    bob.meta("queue-operation", operation="enqueue")
    world.wait(3600)
    assert view.arrow(alice, bob)["state"] == "queued"
    bob.status("idle")
    world.wait(1)
    bob.read(message)
    assert view.arrow(alice, bob)["state"] == "delivered"
    assert not any("failed" in line["text"] for line in view.see("activity"))


@pytest.mark.parametrize("kept", [True, False])
def test_a_queued_note_is_read_after_a_clear_or_fails_once_the_chat_rests(world, view, pair, kept):
    alice, bob = pair
    view.connect(alice, bob, target_note="")
    bob.status("busy")
    bob.enqueue(message := sent(world))
    world.wait(600)
    bob.clear()
    bob.status("idle")
    world.wait(25)
    assert view.arrow(alice, bob)["state"] == "queued"
    if kept:
        bob.read(message)
    world.wait(10)
    arrow = view.arrow(alice, bob)
    assert arrow["state"] == ("delivered" if kept else "failed")
    assert kept or "taken out of its queue" in arrow["problem"]


def test_a_held_note_stays_held_in_an_idle_chat_and_across_a_clear(world, view, pair):
    view.connect(*pair, target_note="")
    pair[1].hold(sent(world, notices=["The message was held by that session."]))
    view.card(pair[1])
    pair[1].clear()
    world.wait(3600)
    assert view.arrow(*pair)["state"] == "held"


@pytest.mark.parametrize(
    ("notices", "state"),
    [
        (["was held by that session"], "held"),
        (["was held by that session", "was approved and released"], "queued"),
        (["was held by that session", "was denied by the recipient user"], "failed"),
        (["was held by that session", "was not approved before expiry"], "failed"),
        (["was refused"], "failed"),
        (["was dropped at that session's inbox"], "failed"),
    ],
)
def test_notices(world, view, pair, notices, state):
    view.connect(*pair, target_note="")
    sent(world, notices=[f"The message {notice}." for notice in notices])
    assert view.arrow(*pair)["state"] == state


def test_the_transcript_outweighs_a_failed_step(world, view, pair):
    view.connect(*pair, target_note="")
    plan, step = world.steps(Relay)[0]
    world.finish(plan, step.id, "failed", "The relay died.")
    assert view.arrow(*pair)["problem"] == "The note to bob failed. The relay died."
    pair[1].receive(Message(step.verb.text))
    assert view.arrow(*pair)["state"] == "delivered"


def test_a_rewording_is_shown(world, view, pair):
    view.connect(*pair, target_note="")
    message = sent(world, model="haiku", why="A policy exists.", sent="Other words")
    pair[1].receive(Message("Other words", msg_id=message.msg_id))
    [note] = view.entries(*pair)
    assert (note["state"], note["reworded"]) == ("delivered", "Other words")
    assert "haiku" in note["route"]


@pytest.mark.parametrize("steps", range(1, 6))
def test_a_browser_closed_at_any_moment_neither_loses_nor_repeats_a_note(world, view, pair, steps):
    world.settle()
    view.browser.begin(
        "connect", board=view.id, **view.ends(*pair), reason="", source_note=None, target_note=""
    )
    for _ in range(steps):
        view.browser.step()
    view.browser.close()
    again = Board(world.browser(view.browser.cache))
    world.browser()
    assert len(world.steps(Relay)) == 1
    pair[1].receive(sent(world))
    assert again.arrow(*pair)["state"] == "delivered"


@pytest.mark.parametrize("store", ["disk", "browser"])
def test_a_note_leaves_only_once_its_arrow_is_stored_somewhere(world, view, pair, store):
    view.card(pair[0])
    world.wait(5)
    browser, stalled = view.browser, []
    carry_out = browser._carry_out

    def store_of(effect):
        if isinstance(effect, CacheGet | CachePut):
            return "browser"
        return "disk" if isinstance(effect, Post) and effect.route == "/api/save" else None

    browser._carry_out = lambda effect: stalled.append(effect) if store_of(effect) else carry_out(effect)
    view.connect(*pair, target_note="")
    assert world.steps(Relay) == []
    for effect in [effect for effect in stalled if store_of(effect) == store]:
        carry_out(effect)
    assert len(world.steps(Relay)) == 1

    browser.close()
    again = Board(world.browser(browser.cache if store == "browser" else None))
    assert again.arrow(*pair)["state"] == "sending"


@pytest.mark.parametrize(("reason", "kept"), [("short", 50), ("long " * 790, 22)], ids=["many", "long"])
def test_old_notes_leave_the_board_but_not_those_that_an_arrow_shows(
    world, view, pair, monkeypatch, reason, kept
):
    monkeypatch.setattr(notes, "KEPT_CHARACTERS", 100_000)
    alice, bob = pair
    first, second = view.connect(alice, bob, target_note=""), view.connect(bob, alice)
    plan, step = world.steps(Relay)[0]
    world.finish(plan, step.id, "failed", "The relay died.")
    for number in range(30):
        view.do("set_reason", arrow=second, reason=f"{reason} {number}", tell=True)
        bob.receive(sent(world, -2))
        alice.receive(sent(world, -1))
    oldest, *entries = view.entries(alice, bob)
    assert (oldest["id"], view.see()["arrows"][first]["state"]) == (step.id, "failed")
    assert [entry["id"] for entry in entries] == [step.id for _, step in world.steps(Relay)[-kept:]]
    assert len(json.loads(world.document(f"boards/{view.id}").data)["notes"]) == kept + 1


def test_nothing_is_sent_from_a_board_that_cannot_be_saved(world, view, pair):
    view.card(pair[0])
    world.disk_full = True
    view.do("rename_board", name="Unsaved")
    view.connect(*pair, target_note="")
    assert "disk is full" in view.see()["problem"]
    world.wait(600)
    world.disk_full = False
    world.wait(10)
    assert world.steps(Relay) == []
    assert (view.see()["problem"], view.arrow(*pair)["state"]) == (None, "failed")


def test_no_note_is_queued_while_the_bridge_is_away(world, view, pair):
    view.card(pair[0])
    world.stop()
    with pytest.raises(Refused, match="not running"):
        view.connect(*pair, target_note="")
    world.start()
    assert world.steps(Relay) == [] and view.see()["arrows"] == {}


def test_undo_does_not_unsend(world, view, pair):
    view.connect(*pair, target_note="")
    pair[1].receive(sent(world))
    assert view.see()["undo"] == "connecting (notes stay sent)"
    view.do("undo")
    assert view.see()["arrows"] == {}
    view.do("redo")
    assert view.arrow(*pair)["state"] == "delivered" and len(world.steps(Relay)) == 1


def test_disconnecting_and_removing_can_tell(world, view, pair):
    alice, bob = pair
    view.do("disconnect", arrow=view.connect(alice, bob), tell=True)
    assert {step.verb.session for _, step in world.steps(Relay)} == {alice.session_id, bob.session_id}
    view.connect(alice, bob)
    view.do("remove_card", card=view.card(bob)["id"], tell=True)
    last = world.steps(Relay)[-1][1].verb
    assert last.session == alice.session_id and 'disconnected you from the chat "bob"' in last.text


@pytest.mark.parametrize(
    ("event", "kind", "receiver", "words"),
    [
        (lambda bob: bob.rename("robert"), "renamed", 0, 'to: "robert"'),
        (lambda bob: bob.clear(), "cleared", 1, 'the chat "alice" (SendMessage, to: "alice"): the schema'),
        (lambda bob: bob.close(), "ended", 0, "has ended"),
    ],
)
def test_partners_are_kept_informed(world, view, pair, event, kind, receiver, words):
    alice, bob = pair
    arrow = view.connect(alice, bob, "the schema", target_note="")
    bob.receive(sent(world))
    assert view.arrow(alice, bob)["alerts"] == []
    event(bob)
    [alert] = view.arrow(alice, bob)["alerts"]
    assert alert["id"].startswith(kind)
    view.do("settle_alert", arrow=arrow, alert=alert["id"], tell=True)
    verb = world.steps(Relay)[-1][1].verb
    assert verb.session == pair[receiver].session_id and words in verb.text
    assert view.arrow(alice, bob)["alerts"] == []


def go_back(chat, session):
    chat.world.wait(60)
    chat.session_id = session
    chat.update(sessionId=session, sessionSince=chat.world.stamp())
    chat.world.wait(60)


@pytest.mark.parametrize("told_in", [(0,), (1,), (2,), (0, 2)])
def test_only_a_conversation_that_was_never_told_has_forgotten_its_partners(world, view, pair, told_in):
    alice, bob = pair
    sessions, arrow = [], None
    for number in range(3):
        if number:
            bob.clear()
        bob.prompt("Hello")
        sessions.append(bob.session_id)
        if number in told_in and arrow:
            view.do("settle_alert", arrow=arrow, alert=view.arrow(alice, bob)["alerts"][0]["id"], tell=True)
        elif number in told_in:
            arrow = view.connect(alice, bob, target_note="")
        world.wait(60)
    for number in (1, 0, 2):
        go_back(bob, sessions[number])
        alerts = [alert["id"].partition(":")[0] for alert in view.arrow(alice, bob)["alerts"]]
        assert alerts == ([] if number in told_in else ["cleared"])
    assert view.see("activity")[0]["text"] == "bob went back to an earlier session"


@pytest.mark.parametrize(("source", "target", "opener"), [(1, 1, 0), (1, 0, 0), (0, 1, 1), (0, 0, None)])
def test_the_drafts_say_who_speaks_first(view, pair, source, target, opener):
    ends = view.ends(*pair)
    drafts = view.do("draft_notes", **ends, reason="", tell_source=bool(source), tell_target=bool(target))
    assert drafts["opener"] == (None if opener is None else pair[opener].name)
