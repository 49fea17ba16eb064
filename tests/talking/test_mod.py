"""The mod in real chats, driven through the bridge."""

import json
import re
import shutil
import subprocess
from contextlib import suppress

import psutil
import pytest

from rig.bridge import Refused
from rig.chats import REPO, read_json, wait_for
from talkboard.mod import plugin_folder
from talkboard_wire.mod import (
    Answer,
    ModChat,
    ModCommand,
    ModInterrupt,
    ModModel,
    ModPrompt,
    SetAnswering,
)


def reported(stream, session, test=lambda report: True):
    return stream.wait(ModChat, lambda event: event.report and test(event.report), session=session).report


def test_it_steers_a_terminal_chat_and_acts_once_when_loaded_twice(sandbox, api, board, with_mod):
    twin = shutil.copytree(plugin_folder(board.settings), sandbox.home / "twin")
    manifest = twin / ".claude-plugin/plugin.json"
    manifest.write_text(json.dumps(read_json(manifest) | {"name": "twin"}))
    settings = (sandbox.config / "settings.json").read_text()
    client = board.client()
    stream = client.stream()
    chat = with_mod("--plugin-dir", str(twin))
    session = chat.session_id
    reported(stream, session)

    client.run(ModModel(session, "haiku"), ModPrompt(session, "SAY once"))
    assert reported(stream, session, lambda report: report.cost_usd and report.context_tokens).context_window
    assert "haiku" in next(r for r in api.requests if r.tools and "SAY once" in r.prompt).body["model"]

    client.run(ModCommand(session, "rename", "-a name"), ModCommand(session, "compact"))
    chat.wait_until(lambda: any(r.get("subtype") == "compact_boundary" for r in chat.records), "a compaction")
    assert chat.entry["name"] == "-a name"
    assert chat.replies == ["once"]
    assert "default effort" in client.run(ModCommand(session, "effort", "low"))[0].problem

    client.run(ModPrompt(session, "SLEEP 200"))
    wait_for(lambda: any("SLEEP 200" in request.prompt for request in api.requests), "the turn")
    client.run(ModInterrupt(session))
    chat.wait_until(lambda: chat.entry.get("status") == "idle", "the interrupt")

    chat.say("/clear")
    stream.wait(ModChat, session=session, report=None)
    chat.wait_until(lambda: chat.session_id != session, "a new session")
    reported(stream, chat.session_id)
    assert client.run(ModPrompt(session, "too late"))[0].progress == "failed"
    assert (sandbox.config / "settings.json").read_text() == settings
    chat.kill()
    stream.wait(ModChat, session=chat.session_id, report=None)


def test_a_stale_answer_leaves_the_next_request_alone(sandbox, board, with_mod):
    client = board.client()
    stream = client.stream()
    chat = with_mod()
    session = chat.session_id

    def request_for(command):
        found = reported(stream, session, lambda report: any(command in r.input for r in report.requests))
        return found.requests[-1].nonce

    chat.say('CALL Bash {"command": "touch a"}\nCALL Bash {"command": "touch b"}')
    first = request_for("touch a")
    with pytest.raises(Refused, match="turned off"):
        client.call(Answer(session, first, True))
    client.call(SetAnswering(True))
    chat.wait_until(lambda: "Do you want to proceed" in chat.screen, "the terminal's own dialog")
    while not (sandbox.project / "a").exists():
        chat.press("1")  # a dialog ignores keys for its first moment
        with suppress(TimeoutError):
            wait_for((sandbox.project / "a").exists, "the command", timeout=2)
    second = request_for("touch b")
    with pytest.raises(Refused, match="already answered"):
        client.call(Answer(session, first, True))

    board.restart()
    client = board.client()
    stream = client.stream()
    assert request_for("touch b") == second
    client.call(Answer(session, second, False, message="not b"))
    chat.wait_until(lambda: "not b" in json.dumps(chat.records), "the denial")
    assert not (sandbox.project / "b").exists()
    (logged,) = map(json.loads, (board.data / "mod/answers.jsonl").read_text().splitlines())
    assert (logged["allow"], logged["tool"], json.loads(logged["input"])) == (
        False,
        "Bash",
        {"command": "touch b"},
    )


def test_an_editors_session_takes_prompts_and_a_one_off_run_is_not_held(sandbox, board):
    """The mod is the repository's here, so it finds the bridge by the environment."""
    mod = shutil.copytree(REPO / "mods/board", sandbox.home / "mod")
    sandbox.env |= {"TALKBOARD_DATA": str(board.data), "CLAUDE_CODE_ENTRYPOINT": "claude-vscode"}
    assert sandbox.run("-p", "--plugin-dir", str(mod), stdin="SAY done").stdout.strip() == "done"

    client = board.client()
    stream = client.stream()
    session = "0f0f0f0f-0000-4000-8000-000000000001"
    formats = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    with subprocess.Popen(
        [sandbox.cli, "-p", *formats, "--plugin-dir", mod, "--session-id", session],
        env=sandbox.env,
        cwd=sandbox.project,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as editor:
        reported(stream, session)
        client.run(ModPrompt(session, "SAY from the board"))
        events = map(json.loads, editor.stdout)
        assert next(event for event in events if event["type"] == "result")["result"] == "from the board"
        editor.stdin.close()
        assert editor.wait(60) == 0


def test_its_command_starts_the_board(sandbox, api, board, with_mod):
    opener = sandbox.bin / "xdg-open"
    opener.write_text("#!/bin/sh\n")
    opener.chmod(0o755)
    board.client()  # so it has started
    board.stop()
    chat = with_mod()
    try:
        chat.say("/talkboard")
        chat.wait_until(lambda: f"The board is at {board.origin}/#" in chat.screen, "the address")
        chat.say("SAY after")
        chat.wait_until(lambda: chat.replies, "a reply")
        assert not any(re.search("#code=", json.dumps(request.body)) for request in api.requests)
        chat.kill()
        assert board.client().stream().hello.data_folder == str(board.data)
    finally:
        for process in psutil.process_iter(["cmdline"]):
            if (process.info["cmdline"] or [])[-3:] == ["--port", str(board.port), str(sandbox.project)]:
                process.kill()
