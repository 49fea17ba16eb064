"""What goes into an export and onto the timeline."""

import json

import pytest

from rig.world import Board
from talkboard_core.export import gathering
from talkboard_core.kernel import Refused
from talkboard_wire.relay import Relay

TOKEN = "ghp_" + "a1" * 18


def finish(view, draft, secrets=()):
    return view.browser.do("finish_export", draft=draft["id"], secrets=list(secrets))


def snapshot(view, own_messages=False, secrets=()):
    made = finish(view, view.do("draft_snapshot", own_messages=own_messages), secrets)
    return made, json.loads(made["text"])


@pytest.fixture
def pair(world):
    return world.chat("alice"), world.chat("bob")


def test_every_text_is_masked_and_no_socket_gets_in(world, view):
    one, other = world.chat("twin"), world.chat("Twin")  # namesakes are told each other's sockets
    view.connect(one, other, f"use {TOKEN}", "", "")
    plan, step = world.steps(Relay)[0]
    world.finish(plan, step.id, "failed", f"connect ENOENT {other.address.removeprefix('uds:')}")
    one.send(other, "vendor-secret </script>", failure=f"No inbox at {other.address}")
    one.title(f"Rotate {TOKEN}")
    other.tool("Bash", command=f"echo {'x ' * 69}{TOKEN}")
    other.status("busy")
    world.settle()

    made, data = snapshot(view, own_messages=True, secrets=["vendor-secret"])
    for leak in ("ghp_", "vendor-secret", ".sock", "cc-socks", "uds:", "/home/user", "<"):
        assert leak not in made["text"]
    cards = data["board"]["cards"]
    assert cards[one.session_id]["title"] == "Rotate [masked key]"
    assert cards[other.session_id]["chat"]["detail"].endswith("x [masked key]…")
    assert cards[one.session_id]["chat"]["folder"] == "~/project"
    assert data["threads"][0]["entries"][-1]["text"] == "[masked key] </script>"
    assert made["tally"]["sockets"] == made["text"].count("[socket]") >= 4
    assert (made["tally"]["notes"], made["tally"]["messages"]) == (2, 1)


def test_a_fresh_browser_exports_all_of_a_long_conversation_and_only_the_arrows(world, view, pair):
    alice, bob = pair
    carol = world.chat("carol")
    view.connect(alice, bob)
    view.connect(bob, alice)
    alice.prompt("my own words")
    alice.reply("my own words, in reply")
    for number in range(150):
        sender, receiver = pair[::-1] if number % 3 else pair
        receiver.receive(sender.send(receiver, f"message {number} " + "pad " * 500))
    carol.receive(alice.send(carol, "no arrow"))

    fresh = Board(world.browser())
    made, data = snapshot(fresh)
    [thread] = data["threads"]
    assert [entry["text"].split()[1] for entry in thread["entries"]] == [str(number) for number in range(150)]
    assert [moment["id"] for moment in data["timeline"]] == [entry["id"] for entry in thread["entries"]]
    assert "my own words" not in made["text"] and "no arrow" not in made["text"]

    moments = fresh.see("timeline")["moments"]
    assert len(moments) == 151
    last = {key: moments[-1][key] for key in ("id", "source", "target")}
    assert (last["source"], last["target"]) == (alice.session_id, carol.session_id)
    assert fresh.see("message_text", **last) == "no arrow"


def test_own_messages_hold_no_system_prompt_and_no_tool_output(world, view, pair):
    alice, _ = pair
    alice.meta("api-request", system="the system prompt")
    alice.prompt("Fix it<system-reminder>injected text</system-reminder>")
    alice.result(alice.tool("Read", file_path=".env"), "what the file holds")
    alice.user("a summary of all that", isCompactSummary=True)
    alice.reply("Fixed.")
    made, data = snapshot(view, own_messages=True)
    [chat] = data["chats"]
    assert [line["text"] for line in chat["lines"] if line["role"] != "step"] == ["Fix it", "Fixed."]
    assert chat["lines"][1]["text"] == "Read .env"
    for leak in ("system prompt", "injected", "file holds", "summary of all"):
        assert leak not in made["text"]


def test_markdown_keeps_text_as_text(world, view, pair):
    alice, bob = pair
    world.chat("a bystander")
    alice.title("<b>a_*")
    view.connect(alice, bob, "![x](http://x.test)")
    bob.receive(alice.send(bob, f"````\n# no heading <img> {TOKEN}"))
    made = finish(view, view.do("draft_markdown", **view.ends(alice, bob)))
    assert made["text"].startswith("# \\<b\\>a\\_\\* and bob\n")
    assert "!\\[x\\](http://x.test)" in made["text"] and "bystander" not in made["text"]
    assert made["text"].endswith("\n`````text\n````\n# no heading <img> [masked key]\n`````\n")
    assert made["name"].endswith(".md") and made["tally"]["cards"] == 2


def test_refusals_say_why(world, view, pair, monkeypatch):
    alice, bob = pair
    view.connect(alice, bob)
    bob.receive(alice.send(bob, "x" * 2000))
    with pytest.raises(Refused, match="interrupted"):
        finish(view, {"id": "unknown"})
    monkeypatch.setattr(gathering, "MOST_BYTES", 1000)
    with pytest.raises(Refused, match="an export's limit"):
        snapshot(view)
    world.stop()
    with pytest.raises(Refused, match="not running"):
        snapshot(view)
