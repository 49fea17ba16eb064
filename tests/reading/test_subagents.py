"""Subagents in the three layouts that Claude Code has had, and workflows."""

import json

from rig.reading import read_all
from rig.world import Board
from talkboard_wire.files import FileStat, SideFiles
from talkboard_wire.relay import Relay


def lay_out(world, session, folder, without=()):
    """Serve the files of a session's own folder."""
    files = []
    for file in sorted(path for path in folder.rglob("*") if path.is_file() and path.name not in without):
        path = f"c0/projects/p/{session}/{file.relative_to(folder)}"
        world.files[path] = file.read_bytes()
        files.append(FileStat(path, len(world.files[path]), 1))
    world.publish(f"side {session}", SideFiles(session, files))


def records_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def check_transcripts(world, path):
    """Each subagent's transcript starts with its call's prompt, and ends with what the call returned."""
    world.write("chat", path.read_bytes())
    browser, records = world.browser(), records_of(path)
    blocks = [
        (block, record.get("toolUseResult"))
        for record in records
        if isinstance(record.get("message", {}).get("content"), list)
        for block in record["message"]["content"]
    ]
    calls = {b["id"]: b["input"] for b, _ in blocks if b.get("name") in ("Task", "Agent")}
    results = {b["tool_use_id"]: result for b, result in blocks if b.get("tool_use_id") in calls}
    agents = browser.see("subagents", session="chat")["all"]
    assert [agent["id"] for agent in agents] == list(calls)
    done = [agent for agent in agents if agent["state"] == "done"]
    for agent in done:
        result = results[agent["id"]]
        assert (agent["tokens"], agent["took"]) == (result["totalTokens"], result["totalDurationMs"])
        entries = read_all(browser, "chat", "subagent_log", id=agent["id"])
        assert calls[agent["id"]]["prompt"].strip() in entries[0]["text"]
        assert entries[-1]["text"] == result["content"][0]["text"].strip()
    return [agent["state"] for agent in agents]


def test_inside_the_chats_file(world, shared):
    [path] = (shared / "transcripts").rglob("5c0375b4*.jsonl")
    assert check_transcripts(world, path).count("done") == 2


def test_beside_the_chats_file(world, shared):
    [agent] = (shared / "transcripts").rglob("agent-ea02459f.jsonl")
    world.write(agent.stem, agent.read_bytes())
    assert check_transcripts(world, agent.with_name(records_of(agent)[0]["sessionId"] + ".jsonl")) == ["done"]


def test_in_the_sessions_folder(world, shared):
    [path] = (shared / "transcripts").rglob("ef958aa1*.jsonl")
    lay_out(world, "chat", path.with_suffix(""))
    assert check_transcripts(world, path) == ["done"] * 6


def test_a_workflow_as_it_runs_and_ends(world, shared):
    folder = shared / "claude-code/recorded/agents/transcripts/subagents-workflow"
    lines = folder.with_suffix(".jsonl").read_bytes().splitlines(keepends=True)
    ending = next(at for at, line in enumerate(lines) if b"<task-id>wmtmmfp3o" in line)
    chat, view = world.chat("alice", startedAt=1), Board(world.browser())
    chat.write(b"".join(lines[:ending]))
    lay_out(world, chat.session_id, folder, without=["wf_d9179fa1-338.json"])
    card = view.card(chat)["id"]
    [running] = view.see("running_subagents")[card]
    assert (running["title"], running["phase"]) == ("review", "Read")
    view.browser.begin("ask_about_subagent", board=view.id, card=card, id=running["id"], to="stop")
    assert 'TaskStop (task_id: "wmtmmfp3o")' in world.steps(Relay)[0][1].verb.text

    chat.write(b"".join(lines[ending:]))
    lay_out(world, chat.session_id, folder)
    assert view.see("running_subagents") == {}
    agents = view.browser.see("subagents", session=chat.session_id)["all"]
    assert [(a["title"], a["state"], a["model"], a["took"], a["tokens"]) for a in agents] == [
        ("Scan the tests", "done", "Opus 5.6", 4060, 1210),
        ("review", "done", "Opus 5.6", 4061, 2420),
        ("a", "done", "Opus 5.6", 66, 1210),
        ("b", "done", "Opus 5.6", 4019, 1210),
    ]


def test_none_outlives_the_process_that_began_it(world):
    chat, browser = world.chat("alice", status="busy"), world.browser()
    chat.result(chat.tool("Agent", description="a"), "", {"status": "async_launched", "agentId": "a1"})
    chat.result(chat.tool("Agent", description="b"), "No such type", "Error: no such type", error=True)
    chat.tool("Agent", description="c")

    def states():
        return [agent["state"] for agent in browser.see("subagents", session=chat.session_id)["all"]]

    assert states() == ["running", "failed", "running"]
    chat.close()
    chat.resume()
    assert states() == ["ended", "failed", "ended"]


def test_one_that_is_resumed_runs_again(world):
    chat, browser = world.chat("alice", status="busy"), world.browser()
    chat.result(chat.tool("Agent", description="a"), "", {"agentId": "a1", "totalDurationMs": 5})

    def state():
        [agent] = browser.see("subagents", session=chat.session_id)["all"]
        return agent["state"]

    assert state() == "done"
    call = chat.tool("SendMessage", to="a1", message="More")
    chat.result(call, "", {"success": True, "resumedAgentId": "a1"})
    assert state() == "running"
    chat.user(
        f"<task-notification><task-id>a1</task-id><tool-use-id>{call}</tool-use-id>"
        "<status>failed</status></task-notification>"
    )
    assert state() == "failed"
