"""Trouble is flagged, and busy, useful work is not."""

import pytest

from rig.world import PROJECT, Board
from talkboard_wire.files import Folder
from talkboard_wire.relay import Relay


@pytest.fixture
def pair(world):
    return world.chat("alice"), world.chat("bob")


def flags(view, after=1):
    view.see("flags")
    view.browser.world.wait(after)
    return view.see("flags")


def kinds(view, after=1):
    return [flag["kind"] for flag in flags(view, after)]


def say(sender, receiver, text="Thanks!"):
    receiver.receive(sender.send(receiver, text))


def chatter(alice, bob, rounds, between=lambda: None):
    for _ in range(rounds):
        say(alice, bob), between(), say(bob, alice)


def edit(chat, path, **outcome):
    chat.result(chat.tool("Edit", file_path=path, old_string="a", new_string="b"), **outcome)


def test_traffic_is_found_with_no_arrow_and_can_be_kept(world, view, pair):
    alice, bob = pair
    carol = world.chat("carol")
    assert view.see("traffic") == {}
    bob.receive(alice.send("a name that bob no longer has", "hello"))
    (
        say(bob, alice),
        alice.send(carol, "not read yet"),
        bob.send(carol, "lost", failure="No agent named carol"),
    )
    found = {(t["source"], t["target"]): t for t in view.see("traffic").values()}
    assert {ends: (t["count"], t["unread"], t["new"], t["drawn"]) for ends, t in found.items()} == {
        (alice.session_id, bob.session_id): (2, 0, 2, False),
        (alice.session_id, carol.session_id): (1, 1, 1, False),
    }
    view.connect(bob, alice)
    view.browser.do("mark_traffic_seen", **view.ends(bob, alice), until=world.now)
    say(alice, bob)
    kept = view.see("traffic")["|".join(sorted(view.ends(alice, bob).values()))]
    assert (kept["drawn"], kept["count"], kept["new"]) == (True, 3, 1)


def test_runaway_talk_is_flagged_with_its_tokens_and_one_step_stops_it(world, view, pair):
    alice, bob = pair
    edit(alice, "a.py")
    chatter(alice, bob, 4)
    assert kinds(view) == []
    chatter(alice, bob, 1, lambda: bob.result(bob.tool("Bash", command="sleep 5")))
    [flag] = flags(view)
    assert "10 messages" in flag["text"] and f"{11 * 12_050:,} tokens" in flag["text"]
    view.do("settle_flag", flag=flag["id"], tell=True)
    told = {step.verb.session: step.verb.text for _, step in world.steps(Relay)}
    assert 'stop messaging the chat "bob"' in told[alice.session_id]
    assert 'stop messaging the chat "alice"' in told[bob.session_id]
    chatter(alice, bob, 1)
    assert kinds(view) == []
    chatter(alice, bob, 4)
    assert kinds(view) == ["runaway"]
    assert kinds(view, after=1900) == []


@pytest.mark.parametrize("work", ["edits", "tests", "prompts", "pauses"])
def test_busy_collaboration_is_not_flagged(world, view, pair, work):
    alice, bob = pair
    between = {
        "edits": lambda: edit(bob, "a.py"),
        "tests": lambda: alice.result(alice.tool("Bash", command="pytest")),
        "prompts": lambda: bob.prompt("Tell alice that it is fine"),
        "pauses": lambda: world.wait(2400),
    }[work]
    for _ in range(15):
        chatter(alice, bob, 1, between)
        assert kinds(view) == []


def test_a_stream_of_reports_is_no_runaway(view, pair):
    for _ in range(20):
        say(*pair)
    assert kinds(view) == []


def test_a_message_left_unread_is_flagged_only_if_nobody_is_about_to_read_it(world, view, pair):
    alice, bob = pair
    bob.status("busy")
    bob.enqueue(message := alice.send(bob, "The schema changed"))
    assert kinds(view, after=600) == []
    bob.status("idle")
    assert kinds(view) == []
    assert [flag["text"] for flag in flags(view, after=60)] == [
        "bob is idle, and has not read 1 message from alice."
    ]
    bob.read(message)
    assert kinds(view) == []
    alice.send(bob, "And again"), bob.close()
    [flag] = flags(view, after=600)
    assert flag["text"].startswith("bob has ended")
    [flag] = flags(Board(world.browser()))  # its card has stayed, and a fresh start keeps it too
    view.do("settle_flag", flag=flag["id"], tell=False)
    assert (kinds(view), view.titles) == ([], ["alice"])


@pytest.mark.parametrize(
    ("alice_says", "bob_says", "stuck"),
    [
        ("I'll wait for bob's schema.", "Waiting for alice to send the spec.", True),
        ("Asked. Now waiting for its reply.", "I am blocked on alice.", True),
        ("Waiting for bob.", "All done.", False),
        ("Waiting for bob.", "I am no longer waiting for alice.", False),
        ("Waiting for bob.", "Waiting for your decision.", False),
        ("Waiting for bob.", "Waiting for carol's reply.", False),
        ("Waiting for bob.", "Waiting for the build.", False),
    ],
)
def test_two_chats_that_wait_on_each_other(world, view, pair, alice_says, bob_says, stuck):
    alice, bob = pair
    world.chat("carol")
    say(bob, alice, "I need the spec."), say(alice, bob, "I need the schema.")
    alice.reply(alice_says), bob.reply(bob_says)
    assert kinds(view) == []
    assert kinds(view, after=130) == ["deadlock"] * stuck
    bob.status("busy")
    assert kinds(view) == []


def test_a_collision_names_its_file_and_connecting_settles_it(world, view, pair):
    alice, bob = pair
    edit(alice, f"{PROJECT}/src/app.py"), edit(alice, "only hers.py"), edit(bob, "src/../src/app.py")
    [flag] = flags(view)
    assert flag["text"].endswith("both edited src/app.py.") and "src/app.py" in flag["reason"]
    view.connect(alice, bob, flag["reason"])
    assert kinds(view) == []
    edit(bob, "only hers.py")
    [flag] = flags(view)
    assert (flag["files"], flag["reason"]) == ([f"{PROJECT}/only hers.py"], None)
    view.do("settle_flag", flag=flag["id"], tell=False)
    edit(bob, "only hers.py")
    assert kinds(view) == []
    listed = view.see("edited_files", card=view.card(bob)["id"])
    assert ([file["label"] for file in listed["files"]], listed["complete"]) == (
        ["only hers.py", "src/app.py"],
        True,
    )


def test_what_is_no_collision(world, view, pair):
    alice, bob = pair
    tree = world.chat("tree", cwd=f"{PROJECT}/.claude/worktrees/tree")
    edit(alice, "app.py"), edit(tree, "app.py"), edit(bob, "app.py", error=True)
    bob.result(bob.tool("Read", file_path=f"{PROJECT}/app.py"))
    for chat in pair:
        edit(chat, "/home/user/.claude/projects/p/memory/MEMORY.md")
    asked = bob.tool("Write", file_path=f"{PROJECT}/app.py")
    assert kinds(view) == []
    bob.result(asked)
    assert kinds(view) == ["collision"]
    assert kinds(view, after=1800) == []
    edit(alice, "app.py"), edit(bob, "app.py"), bob.close()
    assert kinds(view) == []


def test_a_link_to_the_same_checkout_collides(world, view, pair):
    world.folders["/link"] = Folder(PROJECT, checkout=PROJECT, main_checkout=PROJECT)
    edit(pair[0], "app.py"), edit(pair[1], "/link/app.py")
    assert kinds(view) == ["collision"]
