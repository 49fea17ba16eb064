"""Who is in the queue, in which order, and what the digest says."""

import pytest

from rig.records import Message
from rig.world import Board
from talkboard_wire.relay import Relay


def queue(view):
    return [(need["title"], need["why"]) for need in view.browser.see("needs")]


def ask_permission(chat):
    chat.tool("Bash", command="make")
    chat.status("waiting", "permission prompt")


def fail(chat):
    message = {"model": "<synthetic>", "content": [{"type": "text", "text": "API Error: 500"}]}
    chat.chain(type="assistant", message=message, isApiErrorMessage=True)
    chat.status("idle")


def test_waits_come_first_then_questions_then_other_replies_on_all_boards(world, view):
    Board(view.browser, "/home/user/other")
    done, asks, busy, plan, broke = map(world.chat, ("done", "asks", "busy", "plan", "broke"))
    far = world.chat("far", cwd="/home/user/other")
    done.reply("All green.")
    asks.reply("It builds. **Shall I push it?**")
    busy.reply("One moment."), busy.prompt("go on"), busy.status("busy")
    ask_permission(far)
    plan.tool("ExitPlanMode", plan="x"), plan.status("waiting", "permission prompt")
    fail(broke)
    assert queue(view) == [
        ("far", "permission"),
        ("plan", "plan"),
        ("broke", "error"),
        ("asks", "asked"),
        ("done", "finished"),
    ]
    assert view.browser.see("needs")[3]["detail"] == "Shall I push it?"
    far.status("busy"), plan.close()
    assert [title for title, _ in queue(view)] == ["broke", "asks", "done"]
    world.stop()
    assert queue(view) == []


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ("进行吗？", "asked"),
        ("Go on? (yes or no)", "asked"),
        ("Ready? 🙂", "asked"),
        ("Why? It was a typo.", "finished"),
    ],
)
def test_a_reply_that_ends_on_a_question(world, view, reply, why):
    world.chat("alice").reply(reply)
    assert queue(view) == [("alice", why)]


def test_what_was_said_before_the_first_start_is_no_news(world):
    world.chat("old").reply("Done long ago.")
    world.wait(1)
    assert queue(Board(world.browser())) == []


def test_a_reply_is_read_in_every_browser_and_a_wait_cannot_be_read_away(world, view):
    alice, bob = world.chat("alice"), world.chat("bob")
    view.browser.do("note_presence")
    alice.reply("Done."), ask_permission(bob)
    other = Board(world.browser())
    assert len(queue(other)) == 2
    view.browser.do("mark_read", ids=[need["id"] for need in view.browser.see("needs")])
    assert queue(view) == queue(other) == [("bob", "permission")]
    alice.reply("And more.")
    assert queue(other) == [("bob", "permission"), ("alice", "finished")]


def test_a_chat_on_two_boards_is_there_once(world, view):
    outer = Board(view.browser, "/home/user")
    ask_permission(world.chat("alice"))
    [need] = view.browser.see("needs")
    assert need["cards"].keys() == {view.id, outer.id}


def test_a_held_note_counts_though_its_chat_shows_no_prompt(world, view):
    alice, bob = world.chat("alice"), world.chat("bob")
    view.connect(alice, bob, target_note="")
    [(_, step)] = world.steps(Relay)
    bob.hold(note := Message(step.verb.text))
    assert queue(view) == [("bob", "held")]
    bob.receive(note)
    assert queue(view) == []


def test_each_event_is_given_out_once(world, view):
    def take(since):
        asked = [view.browser.begin("take_announcements", since=since) for _ in range(2)]
        world.wait(1)
        return [need["title"] for id in asked for need in view.browser.answers[id]["value"]]

    early, late = world.chat("early"), world.chat("late")
    ask_permission(early)
    since = world.stamp()
    ask_permission(late)
    assert take(since) == ["late"]
    assert take(since) == []
    late.status("busy"), ask_permission(late)
    assert take(since) == ["late"]

    agent = world.chat("agent", kind="bg")
    agent.reply("Which database?"), agent.status("idle")
    assert take(since) == ["agent"]
    agent.job(state="blocked", tempo="blocked")  # Claude Code notes the question a moment later
    assert ("agent", "question") in queue(view) and take(since) == []


def test_the_digest_has_what_happened_while_away_and_nothing_else(world, view):
    before, alice, bob, broke = map(world.chat, ("before", "alice", "bob", "broke"))
    before.reply("Seen.")
    view.browser.do("note_presence")
    bob.receive(alice.send(bob, "The schema changed")), alice.receive(bob.send(alice, "Migrated"))
    alice.reply("Finished."), fail(broke)
    assert view.browser.see("digest") is None
    world.wait(3600)
    view.browser.do("note_presence")
    before.reply("Seen too.")
    digest = view.browser.see("digest")
    assert [(line["title"], line["text"]) for line in digest["finished"]] == [("alice", "Finished.")]
    assert [(line["title"], line["text"]) for line in digest["failed"]] == [("broke", "API Error: 500")]
    assert [(line["count"], line["text"]) for line in digest["said"]] == [(2, "Migrated")]
    view.browser.do("dismiss_digest")
    assert view.browser.see("digest") is None

    for seconds, happens in ((3600, False), (300, True)):  # a quiet hour, and a short break
        view.browser.do("note_presence")
        if happens:
            alice.reply("Again.")
        world.wait(seconds)
        view.browser.do("note_presence")
        assert view.browser.see("digest") is None
