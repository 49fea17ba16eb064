"""Which chats have cards, what the cards say, and how they follow their chats."""

import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.records import Message, new_id, stamp
from rig.world import PROJECT, Board
from talkboard_core.boards.placing import free_places
from talkboard_core.boards.shapes import CARD_HEIGHT, CARD_WIDTH
from talkboard_wire.files import Folder
from talkboard_wire.mod import ModChat, ModReport, ModRequest


def state(view, chat):
    shown = view.card(chat)["chat"]
    return shown["state"], shown["wait"], shown["detail"]


def test_chats_in_the_folder_below_it_and_in_its_worktrees_appear(world, view):
    world.folders["/trees/fix"] = Folder("/trees/fix", checkout="/trees/fix", main_checkout=PROJECT)
    world.folders["/link"] = Folder(PROJECT)
    for name, cwd in [("in", PROJECT), ("below", PROJECT + "/a"), ("linked", "/link")]:
        world.chat(name, cwd)
    tree, sibling = world.chat("tree", "/trees/fix"), world.chat("sibling", PROJECT + "-2")
    assert view.titles == ["below", "in", "linked", "tree"]
    assert view.card(tree)["chat"]["worktree"] == "fix"
    [group] = view.see("other_chats")
    assert (group["label"], [chat["title"] for chat in group["chats"]]) == ("~/project-2", ["sibling"])
    view.do("add_chat", session=sibling.session_id)
    assert "sibling" in view.titles and view.see("other_chats") == []


def test_dead_processes_and_print_runs_make_no_card(world, view):
    world.chat("script", entrypoint="sdk-cli")
    stale = world.chat("stale", "/elsewhere")
    world.register(stale.pid, stale.entry | {"cwd": PROJECT}, alive=False)
    assert view.titles == []


def test_states(world, view):
    chat = world.chat("alice")
    chat.prompt("Go")
    chat.status("busy")
    assert state(view, chat) == ("working", None, "Thinking")
    call = chat.tool("Edit", file_path=f"{PROJECT}/src/app.py")
    assert state(view, chat) == ("working", None, "Edit src/app.py")
    chat.status("waiting", "permission prompt")
    assert state(view, chat) == ("waiting", "permission", "Edit src/app.py")
    chat.result(call)
    call = chat.tool("ExitPlanMode", plan="A plan")
    assert state(view, chat)[:2] == ("waiting", "plan")
    chat.result(call)
    chat.tool("AskUserQuestion", questions=[{"question": "Which one?"}])
    assert state(view, chat) == ("waiting", "question", "Which one?")
    chat.reply("Done.")
    chat.hold(Message("text"))
    assert state(view, chat)[:2] == ("waiting", "held")
    chat.status("idle")
    assert state(view, chat) == ("idle", None, "Done.")
    error = {"model": "<synthetic>", "content": [{"type": "text", "text": "API Error: 529"}]}
    chat.chain(type="assistant", message=error, isApiErrorMessage=True)
    assert state(view, chat) == ("waiting", "error", "API Error: 529")
    assert view.card(chat)["chat"]["model"] != "<synthetic>"
    world.stop()
    assert state(view, chat)[0] == "unknown"


def test_with_no_status_in_the_registry_the_transcript_decides(world, view):
    chat = world.chat("sdk", status=None, entrypoint="claude-vscode")
    chat.tool("Bash", command="make")
    assert (state(view, chat), view.card(chat)["chat"]["kind"]) == (("working", None, "Bash make"), "editor")
    chat.user("[Request interrupted by user]")
    assert state(view, chat)[0] == "idle"


def test_an_ended_card_leaves_after_two_minutes_unless_it_has_arrows(world, view):
    alice, bob, carol = world.chat("alice"), world.chat("bob"), world.chat("carol")
    view.connect(alice, bob)
    bob.close()
    carol.close()
    world.wait(115)
    assert state(view, carol)[0] == view.arrow(alice, bob)["state"] == "ended"
    world.wait(10)
    assert view.titles == ["alice", "bob"]
    assert "carol ended" in [line["text"] for line in view.see("activity")]


def test_a_sleeping_agent_stays(world, view):
    agent = world.chat("agent", kind="bg")
    agent.job()
    agent.close()
    world.wait(3600)
    assert (state(view, agent)[0], view.card(agent)["chat"]["kind"]) == ("asleep", "agent")


def send_to_background(chat):
    old, new = chat.session_id, new_id()
    chat.meta("continued-in", continuedInSessionId=new, timestamp=stamp(chat.world.stamp()))
    chat.close()
    chat.world.settle()
    chat.session_id = new
    chat.resume(kind="bg")
    chat.world.settle()
    chat.job(movedFromSessionId=old)


def clear_agent(chat):
    first = chat.session_id
    chat.job()
    chat.clear()
    chat.job(sessionId=first)
    chat.close()


MOVES = {
    "clear": lambda chat: chat.clear(),
    "clear twice and exit": lambda chat: (chat.clear(), chat.clear(), chat.close()),
    "rename": lambda chat: chat.rename("robert"),
    "resume": lambda chat: (chat.close(), chat.resume()),
    "clear, exit, resume": lambda chat: (chat.clear(), chat.close(), chat.resume()),
    "worktree": lambda chat: chat.update(cwd="/trees/fix"),
    "background": send_to_background,
    "agent cleared": clear_agent,
}


@pytest.mark.parametrize("watched", [True, False])
@pytest.mark.parametrize("move", MOVES)
def test_a_card_and_its_arrow_follow_their_chat(world, view, move, watched):
    alice, bob = world.chat("alice"), world.chat("bob")
    view.connect(alice, bob)
    bob.receive(alice.send(bob, "before"))
    id = view.card(bob)["id"]
    if not watched:
        view.browser.close()
    MOVES[move](bob)
    alice.receive(bob.send(alice, "after"))
    view = view if watched else Board(world.browser())
    assert view.card(bob)["id"] == id and len(view.titles) == 2
    assert [entry["text"] for entry in view.entries(alice, bob)] == ["before", "after"]


def test_a_clear_while_the_bridge_was_stopped_is_followed(world, view):
    bob = world.chat("bob")
    id = view.card(bob)["id"]
    world.stop()
    bob.clear()
    world.start()
    assert view.card(bob)["id"] == id and view.titles == ["bob"]


@pytest.mark.parametrize("alone", [True, False])
def test_a_clear_that_the_registry_hides_is_followed_unless_that_is_a_guess(world, view, alone):
    bob = world.chat("bob")
    world.chat("other", PROJECT + ("/sub" if alone else ""))
    first = view.card(bob)["id"]
    bob.session_id = new_id()
    bob.user("<command-name>/clear</command-name>")
    world.wait(10)
    bob.tool("Bash", command="make")
    bob.status("busy")
    world.wait(10)
    for board in (view, Board(world.browser())):
        shown = board.see()["cards"][first]["chat"]
        assert (shown["session"], shown["state"]) == (bob.session_id if alone else first, "working")
        assert board.titles == ["bob", "other"]


def test_resuming_another_chat_in_the_same_terminal_is_not_a_clear(world, view):
    old = world.chat("old")
    old.prompt("Long ago")
    old.close()
    world.wait(600)
    alice, bob = world.chat("alice"), world.chat("bob")
    view.connect(alice, bob)
    bob.update(sessionId=old.session_id, sessionSince=world.stamp(), name="old")
    assert (state(view, bob)[0], state(view, old)[0]) == ("ended", "idle")
    assert view.arrow(alice, bob)["state"] == "ended"


def test_going_back_to_the_session_before_a_clear_keeps_the_card(world, view):
    bob = world.chat("bob")
    bob.prompt("Hello")
    world.wait(60)
    first = bob.session_id
    bob.clear()
    world.wait(60)
    bob.session_id = first
    bob.update(sessionId=first, sessionSince=world.stamp())
    assert (view.card(bob)["id"], view.titles, state(view, bob)[0]) == (first, ["bob"], "idle")


def test_pointers_that_loop_or_dangle_are_not_followed(world, view):
    alice, bob, carol = world.chat("alice"), world.chat("bob"), world.chat("carol")
    view.connect(alice, bob)
    view.connect(alice, carol)
    for chat, to in [(alice, bob.session_id), (bob, alice.session_id), (carol, new_id())]:
        chat.meta("continued-in", continuedInSessionId=to)
        chat.close()
    assert view.titles == ["alice", "bob", "carol"]


def test_a_card_can_be_renamed_and_removed(world, view):
    chat = world.chat("alice")
    id = view.card(chat)["id"]
    view.do("rename_card", card=id, title="  The <b>API</b> ")
    assert (view.titles, view.card(chat)["renamed"]) == (["The <b>API</b>"], True)
    view.do("rename_card", card=id, title=None)
    assert view.titles == ["alice"]
    view.do("remove_card", card=id, tell=False)
    chat.clear()
    world.wait(600)
    assert view.titles == []
    view.do("add_chat", session=chat.session_id)
    assert view.card(chat)["id"] == id


def test_an_ended_card_outlives_all_of_claude_codes_files(world, view):
    alice, bob = world.chat("alice"), world.chat("bob")
    view.connect(alice, bob)
    bob.close()
    world.wait(2)
    world.move(bob.session_id, None)
    world.journal.clear()
    shown = Board(world.browser()).card(bob)["chat"]
    assert (shown["title"], shown["name"], shown["state"], shown["folder"]) == (
        "bob",
        "bob",
        "ended",
        PROJECT,
    )


@given(st.lists(st.tuples(st.integers(-900, 900), st.integers(-900, 900)), max_size=12), st.integers(1, 12))
def test_new_cards_never_overlap(taken, wanted):
    new = free_places(taken, wanted)
    assert len(new) == wanted
    for one, other in [*itertools.product(new, taken), *itertools.combinations(new, 2)]:
        assert abs(one[0] - other[0]) >= CARD_WIDTH or abs(one[1] - other[1]) >= CARD_HEIGHT


@pytest.mark.parametrize(
    ("tool", "given", "wait", "detail"),
    [
        ("Bash", {"command": "touch x"}, "permission", "Bash touch x"),
        ("AskUserQuestion", {"questions": [{"question": "Which one?"}]}, "question", "Which one?"),
        ("ExitPlanMode", {"plan": "# Plan"}, "plan", "Approve its plan"),
        ("Bash", {"command": "too deep", "x": json.loads("[" * 501 + "]" * 501)}, "permission", "Bash"),
    ],
)
def test_the_mod_says_what_a_chat_waits_on_before_its_transcript_does(world, view, tool, given, wait, detail):
    chat = world.chat("alice")
    chat.status("waiting", "permission prompt")
    assert view.card(chat)["chat"]["detail"] == "It asks to use a tool"
    world.publish(
        "mod", ModChat(chat.session_id, ModReport(requests=[ModRequest("n", tool, json.dumps(given))]))
    )
    assert (view.card(chat)["chat"]["wait"], view.card(chat)["chat"]["detail"]) == (wait, detail)


@pytest.mark.parametrize(
    ("reply", "line"),
    [
        ("## Done\r\n\r\n**All** of `a_b` is in [the file](http://x/y).", "Done All of a_b is in the file."),
        (
            "| a | b |\n|:--|---|\n| 1 | 2 |\n\n---\n> Then\n```python\nx = 2 ** 3\n```",
            "a, b 1, 2 Then x = 2 ** 3",
        ),
        (
            "Use **kwargs on src/**/*.py, lib/**/x and #12 | wc",
            "Use **kwargs on src/**/*.py, lib/**/x and #12 | wc",
        ),
        ("---", "---"),
    ],
)
def test_a_reply_is_shown_without_its_markdown(world, view, reply, line):
    chat = world.chat("alice")
    chat.reply(reply)
    assert view.card(chat)["chat"]["detail"] == line
