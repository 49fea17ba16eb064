"""Calls that fail and news that comes late lose nothing, and make no note fail."""

from contextlib import contextmanager

import pytest

from rig.records import Message
from rig.world import PROJECT, Board
from talkboard_core.kernel import Away, Refused
from talkboard_wire.files import Folder, Follow, Grep, Look, Read
from talkboard_wire.plans import Submit
from talkboard_wire.relay import Relay


def texts(view, *pair):
    return [entry["text"] for entry in view.entries(*pair)]


def failures(view):
    return [line["text"] for line in view.see("activity") if "failed" in line["text"]]


def note_to(world, view, alice, bob):
    view.connect(alice, bob, target_note="")
    [(plan, step)] = world.steps(Relay)
    message = Message(step.verb.text)
    world.finish(plan, step.id, msg_id=message.msg_id, notices=[])
    return message


@pytest.mark.parametrize("kind", [Read, Grep])
@pytest.mark.parametrize("after", [0, 1, 2])
def test_history_is_whole_whichever_call_fails(world, kind, after):
    alice, bob = world.chat("alice"), world.chat("bob")
    alice.result(alice.tool("SendMessage", to="bob", message="declined"), "No.", "Error", error=True)
    alice.send(bob, "old")
    alice.result(alice.tool("Read", file_path="/x"), "x" * 1_500_000)
    alice.reply("Done.")
    alice.user("y" * 400_000)
    alice.meta("ai-title", aiTitle="Automatic")
    world.fail_once(kind, Refused("The disk is busy."), after)
    view = Board(world.browser())
    world.wait(10)
    assert view.see("conversation", **view.ends(alice, bob), limit=9)["complete"]
    assert texts(view, alice, bob) == ["declined", "old"]


def test_every_declined_send_in_history_is_found(world):
    alice, bob = world.chat("alice"), world.chat("bob")
    for number in range(40):
        alice.result(alice.tool("SendMessage", to="bob", message=str(number)), "No.", "Error", error=True)
    alice.user("x" * 400_000)
    alice.reply("Done.")
    assert texts(Board(world.browser()), alice, bob) == [str(number) for number in range(40)]


def test_a_first_prompt_after_a_long_opening_is_the_title(world):
    chat = world.chat("derived", titled=False, nameSource="derived")
    chat.meta("file-history-snapshot", snapshot="x" * 400_000)
    chat.reply("Ready.")
    view = Board(world.browser())
    chat.prompt("Fix the build")
    assert view.titles == ["Fix the build"]


def test_a_note_whose_plan_did_not_get_through_is_submitted_again(world, view):
    alice, bob = world.chat("alice"), world.chat("bob")
    world.wait(10)
    world.fail_once(Submit, Away())
    view.connect(alice, bob, target_note="")
    world.wait(10)
    assert len(world.steps(Relay)) == 1


def test_a_note_read_while_the_bridge_was_away_never_counts_as_failed(world, view):
    alice, bob = world.chat("alice"), world.chat("bob")
    message = note_to(world, view, alice, bob)
    world.stop()
    bob.receive(message)
    world.wait(600)
    world.start()
    assert (view.arrow(alice, bob)["state"], failures(view)) == ("delivered", [])


def test_a_clear_is_not_the_death_of_a_notes_receiver(world, view):
    alice, bob = world.chat("alice"), world.chat("bob")
    message = note_to(world, view, alice, bob)
    world.settle()
    bob.clear()
    world.settle()
    bob.receive(message)
    assert (view.arrow(alice, bob)["state"], failures(view)) == ("delivered", [])


def test_a_failure_outlasts_its_plan(world, view):
    alice, bob = world.chat("alice"), world.chat("bob")
    bob.enqueue(note_to(world, view, alice, bob))
    bob.close()
    world.wait(10)
    bob.resume()
    world.stop()
    del world.state[world.steps(Relay)[0][0]]
    world.start()
    assert view.arrow(alice, bob)["state"] == "failed"


def test_notes_leave_with_the_card_that_got_them(world, view):
    alice, bob = world.chat("alice"), world.chat("bob")
    bob.receive(note_to(world, view, alice, bob))
    view.do("disconnect", arrow=view.arrow(alice, bob)["id"], tell=False)
    bob.close()
    world.wait(200)
    assert b'"notes":{}' in world.document(f"boards/{view.id}").data


def test_an_arrow_is_started_once(world, view):
    arrow = view.connect(world.chat("alice"), world.chat("bob"))
    view.do("start_arrow", arrow=arrow)
    with pytest.raises(Refused, match="already"):
        view.do("start_arrow", arrow=arrow)
    assert len(world.steps(Relay)) == 2


@pytest.mark.parametrize("replaced", [False, True])
@pytest.mark.parametrize("steps", range(1, 12))
def test_a_file_may_be_moved_or_replaced_at_any_moment_of_its_search(world, view, steps, replaced):
    def fill(title):
        chat.meta("custom-title", customTitle=title)
        chat.user("x" * 300_000)
        chat.reply("Done.")

    view.see()
    chat = world.chat("derived", titled=False, nameSource="derived")
    fill("Before")
    for _ in range(steps):
        view.browser.step()
    if replaced:
        world.write(chat.session_id, b"", replace=True)
        fill("After")
    else:
        world.move(chat.session_id, "c0/projects/worktree/moved.jsonl")
    world.wait(5)
    assert view.titles == ["After" if replaced else "Before"]


def test_a_queued_note_dies_with_its_process_although_the_relay_never_reported(world, view):
    alice, bob = world.chat("alice"), world.chat("bob")
    view.connect(alice, bob, target_note="")
    [(plan, step)] = world.steps(Relay)
    bob.enqueue(Message(step.verb.text))
    world.finish(plan, step.id, "failed", "The relay died.")
    assert view.arrow(alice, bob)["state"] == "queued"
    bob.close()
    bob.resume()
    assert view.arrow(alice, bob)["state"] == "failed"


@pytest.fixture(params=[Away(), Refused("Too many open files.")], ids=["lost", "refused"])
def outage(request, world):
    """`with outage(kind)`: such calls fail for a while, though the stream stays open."""

    def fail(call):
        raise request.param

    @contextmanager
    def during(kind):
        answer, world.answers[kind] = world.answers[kind], fail
        yield
        world.wait(20)
        world.answers[kind] = answer
        world.wait(60)

    return during


def test_a_chat_is_followed_after_an_outage(world, view, outage):
    with outage(Follow):
        chat = world.chat("alice")
        chat.reply("Done")
        assert view.card(chat)["chat"]["detail"] is None
    assert view.card(chat)["chat"]["detail"] == "Done"


def test_a_message_is_shown_after_an_outage(world, outage):
    alice, bob = world.chat("alice"), world.chat("bob")
    bob.receive(alice.send(bob, "Hello"))
    alice.reply("Filler " * 100_000)
    alice.reply("Done")
    view = Board(world.browser())
    with outage(Read):
        assert texts(view, alice, bob) == [None]
    assert texts(view, alice, bob) == ["Hello"]


def test_tokens_are_counted_after_an_outage(world, view, outage):
    chat = world.chat("alice")
    chat.reply("Done", output=7)
    card = view.card(chat)["id"]
    with outage(Grep):
        assert view.see("card_spend", card=card)["counted"] == 0
    spent = view.see("card_spend", card=card)
    assert (spent["counted"], spent["tokens"]["output"]) == (None, 7)


def test_a_chat_in_a_worktree_gets_its_card_after_an_outage(world, view, outage):
    world.folders["/work/tree"] = Folder("/work/tree", checkout="/work/tree", main_checkout=PROJECT)
    with outage(Look):
        world.chat("alice", cwd="/work/tree")
        assert view.titles == []
    assert view.titles == ["alice"]


def test_a_folder_is_looked_at_again_when_the_bridge_comes_back(world, view):
    world.folders[PROJECT] = Folder(PROJECT, problem="There is no such folder.")
    assert view.see()["problem"] == "There is no such folder."
    world.stop()
    del world.folders[PROJECT]
    world.start()
    assert view.see()["problem"] is None


def test_a_call_that_keeps_failing_is_tried_once_a_minute(world, view):
    def refuse(call):
        raise Refused("It cannot be read.")

    chat = world.chat("alice")
    chat.prompt("Hello")
    world.answers[Grep] = refuse
    view.see("card_spend", card=view.card(chat)["id"])
    world.wait(600)
    world.calls.clear()
    world.wait(600)
    assert 9 <= len(world.calls) <= 11
