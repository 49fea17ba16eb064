"""The rig itself: its stand-ins write what the real CLI writes, and it leaves nothing running."""

import json

from rig.chats import Sandbox, running, wait_for
from rig.records import Transcript


def about_messages(records):
    """The keys of a send, of its result and of its receipt."""
    shapes = set()
    for record in records:
        content = record.get("message", {}).get("content")
        if record["type"] == "assistant" and content[0].get("name") == "SendMessage":
            shapes.add(tuple(content[0]["input"]))
        if record.get("origin", {}).get("kind") == "peer":
            shapes.add(tuple(record["origin"]))
        if "toolUseResult" in record:
            shapes.add(tuple(record["toolUseResult"]))
        if record["type"] == "queue-operation":
            shapes.add(tuple(record))
    return shapes


def test_stand_ins_match_real_chats_and_nothing_is_left_running(tmp_path, api):
    with Sandbox(tmp_path, api.url) as sandbox:
        bob = sandbox.background("SAY Which database?", "--name", "bob")
        alice = sandbox.start("--name", "alice")
        wait_for(lambda: bob.state.get("needs") == "Which database?", "bob's question")
        alice.call("SendMessage", to="bob", message="SQLite")
        wait_for(lambda: bob.received and alice.replies, "the message")
        real = alice.records + bob.records
        assert set(sandbox.fake("carol").entry) <= set(alice.entry)
        processes = sandbox.processes()

    assert len(processes) > 2
    assert not any(map(running, processes))
    built = Transcript()
    built.receive(built.send("bob", "SQLite"))
    assert about_messages(map(json.loads, built.take().splitlines())) == about_messages(real)
