"""Answering a real chat from the board, in a browser."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

QUESTIONS = [
    {
        "question": "Which database?",
        "header": "Database",
        "multiSelect": False,
        "options": [
            {"label": "Postgres", "description": "A server"},
            {"label": "SQLite", "description": "A file"},
        ],
    },
    {
        "question": "Which checks?",
        "header": "Checks",
        "multiSelect": True,
        "options": [{"label": "Lint", "description": "Quick"}, {"label": "Types", "description": "Slow"}],
    },
]


def test_allow_deny_answer_and_approve(sandbox, api, board, page, with_mod, open_chat, axe):
    chat = with_mod()
    open_chat(chat)
    request = page.locator("[data-request]")

    def told(words):
        chat.wait_until(lambda: words in json.dumps(chat.records, ensure_ascii=False), words)
        expect(request).to_be_hidden()
        chat.wait_until(lambda: chat.entry.get("status") == "idle", "the turn to end")

    chat.call("Write", file_path=str(sandbox.project / "yes.txt"), content="<b>safe</b>\u202eevil\x1b[2K")
    expect(request).to_contain_text("<b>safe</b>U+202EevilU+001B[2K")
    expect(request.get_by_role("button", name="Allow once")).to_be_hidden()
    request.get_by_role("button", name="Turn on answering from the board").click()
    assert not (sandbox.project / "yes.txt").exists()
    expect(request.get_by_role("button", name="Allow once")).to_be_enabled()
    axe(page, ".requests")
    request.get_by_role("button", name="Allow once").click()
    told("File created")
    assert (sandbox.project / "yes.txt").exists()

    chat.call("Write", file_path=str(sandbox.project / "no.txt"), content="x")
    request.get_by_role("textbox").fill("use the other file")
    request.get_by_role("button", name="Deny").click()
    told("The user said no: use the other file")
    assert not (sandbox.project / "no.txt").exists()
    expect(page.locator('[data-entry][data-state="declined"]')).to_contain_text("no.txt")

    chat.call("AskUserQuestion", questions=QUESTIONS)
    request.get_by_role("radio", name="SQLite").check()
    expect(request.get_by_role("button", name="Answer")).to_be_disabled()
    request.get_by_role("checkbox", name="Lint").check()
    request.get_by_role("textbox").last.fill("fuzzing")
    axe(page, ".requests")
    request.get_by_role("button", name="Answer").click()
    told('"Which database?": "SQLite", "Which checks?": "Lint, fuzzing"')

    chat.call("EnterPlanMode")
    told("Entered plan mode")
    chat.say("SAY planning")
    told('"text": "planning"')
    mentioned = re.search(r'/[^\s"]+/plans/[\w-]+\.md', json.dumps([r.body for r in api.requests]))
    Path(mentioned[0]).parent.mkdir(exist_ok=True)
    Path(mentioned[0]).write_text("# Plan\n1. Do it <!-- and hide this -->")
    chat.call("ExitPlanMode")
    expect(request).to_contain_text("1. Do it <!-- and hide this -->")
    request.get_by_role("button", name="Approve the plan").click()
    told("User has approved your plan")

    logged = map(json.loads, (board.data / "mod/answers.jsonl").read_bytes().splitlines())
    assert [(entry["tool"], entry["allow"]) for entry in logged] == [
        ("Write", True),
        ("Write", False),
        ("AskUserQuestion", True),
        ("ExitPlanMode", True),
    ]
    assert "allow" not in (sandbox.config / "settings.json").read_text()
    assert not (sandbox.project / ".claude/settings.local.json").exists()
