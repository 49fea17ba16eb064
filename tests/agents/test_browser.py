"""Agents and teams as a user meets them: in Chromium, with the real CLI."""

import base64
import json
import re

import pytest
from playwright.sync_api import expect

from agents.standins import make_repository
from rig.chats import Agent, wait_for
from rig.mock_api import ApiError, text, tool_use
from rig.page import button, connect_silently, settled
from rig.page import card as card_of
from talkboard.mod import plugin_folder

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)

pytestmark = pytest.mark.usefixtures("same_settings")


@pytest.fixture
def board(programs, board):
    """The bridge, started once the stand-ins are in its environment."""
    return board


def agent_named(sandbox, name):
    def job():
        return next((entry.get("jobId") for entry in sandbox.registry() if entry.get("name") == name), None)

    return Agent(sandbox, wait_for(job, f"the agent {name}"))


def first_prompt(agent):
    def prompts():
        return [record["message"]["content"] for record in agent.records if record["type"] == "user"]

    return wait_for(prompts, "its first prompt")[0]


def choose(page, chat, item):
    settled(page)
    card_of(page, chat).click(button="right")
    page.get_by_role("menuitem", name=item).and_(page.locator(":not([aria-disabled])")).click()


def press(scope, name):
    button(scope, name).click()


def fill_team(page, roles):
    press(page, "New team")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Goal").fill("Ship the shop")
    dialog.get_by_label("Team name").fill("Shop")
    for number, role in enumerate(roles, 1):
        if number > 2:
            press(dialog, "Add an agent")
        row = dialog.get_by_role("group", name=f"Agent {number}")
        row.get_by_label("Role").fill(role)
        row.get_by_label("Prompt").fill(f"Do the {role} part")
    return dialog


def test_a_team_of_three_talks_on_its_arrows(sandbox, api, board, new_page, axe):
    def plays_team(request):
        if request.tools and "the master of a team" in request.prompt:
            return [tool_use("SendMessage", {"to": to, "message": f"Go, {to}"}) for to in ("api", "tests")]
        if request.tools and "Go, api" in request.prompt:
            return [tool_use("SendMessage", {"to": "shop-master", "message": "Routes are in"})]
        return None

    api.add(plays_team)
    page = new_page()
    page.goto(board.url)
    dialog = fill_team(page, ["API", "Tests", "--docs"])
    dialog.get_by_role("group", name="Agent 1").get_by_label("Model").fill("haiku")
    press(dialog, "Save as template")
    expect(dialog.get_by_label("Template", exact=True)).to_have_value("Shop")
    axe(page, "[role=dialog]")
    press(dialog, "Start master and 3 agents")
    expect(dialog).to_be_hidden()
    page.context.close()

    master, *members = (agent_named(sandbox, name) for name in ("shop-master", "api", "tests", "docs"))
    assert "Do the --docs part" in first_prompt(master)
    assert "did not start" not in first_prompt(master)
    page = new_page()
    page.goto(board.fresh_url())
    dialog = page.get_by_role("dialog")
    for member, line in zip(
        members, ["Reported back: Routes are in", "Working on it", "Waiting for"], strict=True
    ):
        expect(card_of(page, member)).to_contain_text(line)
        arrow = page.locator(f'[data-arrow="{master.session_id}>{member.session_id}"]')
        expect(arrow).to_have_attribute("data-state", "connected")
    expect(card_of(page, members[0])).to_contain_text("Haiku")
    page.locator(f'[data-arrow="{master.session_id}>{members[0].session_id}"]').click()
    expect(page.locator("[data-message]")).to_contain_text(["Go, api", "Routes are in"])
    assert len(list(sandbox.config.glob("jobs/*/state.json"))) == 4
    assert members[2].received == [], "no note goes with a team's arrows"

    choose(page, master, "Stop team")
    press(dialog, "Stop team")
    wait_for(lambda: not sandbox.registry(), "the team to stop")
    choose(page, master, "Delete team")
    press(dialog, "Delete team")
    expect(page.locator("[data-card]")).to_have_count(0)
    assert list(sandbox.config.glob("jobs/*/state.json")) == []

    press(page, "New team")
    dialog.get_by_label("Template", exact=True).select_option("Shop")
    expect(dialog.get_by_role("group", name="Agent 3").get_by_label("Role")).to_have_value("--docs")


def test_an_agent_that_did_not_start_goes_to_the_master_and_can_be_retried(sandbox, board, page):
    make_repository(sandbox)
    obstacle = sandbox.project / ".claude/worktrees"
    obstacle.parent.mkdir()
    obstacle.write_text("not a folder")
    page.goto(board.url)
    dialog = fill_team(page, ["one", "two"])
    press(dialog, "Remove agent 2")
    dialog.get_by_label("The agents work in").select_option("A worktree each")
    expect(dialog).to_contain_text("commit and push it unasked")
    press(dialog, "Start master and 1 agent")
    failure = page.get_by_role("alert").filter(has_text="did not start")
    expect(failure).to_contain_text("worktree")
    master = agent_named(sandbox, "shop-master")
    assert "It did not start, so do its part yourself" in first_prompt(master)

    obstacle.unlink()
    press(failure, "Retry")
    member = agent_named(sandbox, "one")
    expect(page.locator(f'[data-arrow="{master.session_id}>{member.session_id}"]')).to_be_visible()
    assert '"one"' in wait_for(lambda: master.received, "the master to be told")[0]["body"]
    assert "worktrees" in member.entry["cwd"]


def test_an_agent_from_start_to_deletion(sandbox, api, programs, board, page, axe):
    page.goto(board.url)
    press(page, "New agent")
    dialog = page.get_by_role("dialog")
    prompt = "--help\nSLEEP 200"
    dialog.get_by_label("Prompt").fill(prompt)
    dialog.get_by_label("Name").fill("worker")
    dialog.get_by_label("Effort").select_option("low")
    dialog.locator("[type=file]").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": PIXEL})
    dialog.get_by_label("Runs").select_option("terminal")
    dialog.get_by_label("Folder").fill("~/bin")
    press(dialog, "Start agent")
    expect(dialog.get_by_role("alert")).to_contain_text("not trusted")
    expect(dialog.get_by_label("Prompt")).to_have_value(prompt)
    axe(page, "[role=dialog]")
    dialog.get_by_label("Folder").fill("~/project")
    press(dialog, "Start agent")
    agent = agent_named(sandbox, "worker")
    card, pid = card_of(page, agent), agent.entry["pid"]
    assert first_prompt(agent).startswith(f"{prompt}\n\n[Image")
    wait_for(lambda: any('"type": "image"' in json.dumps(one.body) for one in api.requests), "the image")
    assert f"attach {agent.job}" in programs.calls("terminal")[0][-1]

    expect(card).to_contain_text("Working")
    choose(page, agent, "Show its screen")
    expect(dialog).to_contain_text("SLEEP 200")
    press(dialog, "Close")
    choose(page, agent, "Interrupt")
    expect(card).to_contain_text("Interrupted")
    wait_for(lambda: agent.entry["status"] == "idle", "the turn to end")
    assert agent.entry["pid"] == pid

    choose(page, agent, "Turn ultracode on")
    expect(card.get_by_label("Ultracode is on")).to_be_visible()
    choose(page, agent, re.compile("^End"))
    expect(card).to_contain_text("Asleep")
    assert not agent.entry
    choose(page, agent, "Wake")
    expect(card).to_contain_text("Woken")
    assert agent.entry["pid"] != pid
    expect(card.get_by_label("Ultracode is on")).to_be_hidden()

    choose(page, agent, "Delete agent")
    expect(dialog).to_contain_text("no worktree")
    press(dialog, "Delete agent")
    expect(card).to_have_count(0)
    assert not agent.state


def test_compacting_a_terminal_chat_and_an_ended_agent(sandbox, api, board, page):
    chat = sandbox.start("--name", "chat", "--plugin-dir", str(plugin_folder(board.settings)))
    chat.say("hello")
    agent = sandbox.background("hello", "--name", "agent")
    wait_for(lambda: chat.replies and agent.replies, "both replies")
    agent.stop()
    page.goto(board.url)
    dialog = page.get_by_role("dialog")

    def compact(one, instructions):
        card_of(page, one).click()
        press(page, "Compact")
        dialog.get_by_label("Instructions").fill(instructions)
        press(dialog, "Compact now")

    def refuses(request):
        if "doomed" in request.prompt:
            raise ApiError(400, "The model is away.")

    api.add(refuses)
    for one in (chat, agent):
        compact(one, f"keep {one.session_id}")
        expect(card_of(page, one)).to_contain_text(re.compile(r"Compacted: [\d.,]+k? → [\d.,]+k? tokens"))
        assert any(f"keep {one.session_id}" in request.prompt for request in api.requests)

    choose(page, agent, "Rename in Claude Code")  # it now runs without the mod, so it is stopped and woken
    dialog.get_by_label("Name").fill("-renamed")
    press(dialog, "Rename")
    expect(card_of(page, agent)).to_contain_text("Renamed")
    assert agent.entry["name"] == "-renamed"

    chat.say("more")
    wait_for(lambda: len(chat.replies) > 1, "the second reply")
    compact(chat, "doomed")
    expect(card_of(page, chat).locator("[data-activity=failed]")).to_contain_text("The model is away")
    page.reload()
    press(card_of(page, chat), "Dismiss")
    expect(card_of(page, chat).locator("[data-activity]")).to_have_count(0)


def test_handing_off_a_chat_moves_its_arrows(sandbox, api, board, page):
    old = sandbox.start("--name", "old", "--model", "sonnet", "--permission-mode", "acceptEdits")
    partner = sandbox.start("--name", "partner")
    old.say("hello")
    wait_for(lambda: old.replies, "its reply")
    api.add(lambda request: [text("Finish the cart.")] if "Write a handoff" in request.prompt else None)
    page.goto(board.url)
    dialog = page.get_by_role("dialog")
    connect_silently(page, partner, old)

    choose(page, old, "End this chat")
    expect(dialog).to_contain_text(f"claude --resume {old.session_id}")
    press(dialog, "End this chat")
    wait_for(lambda: not old.entry, "the chat to end")
    card_of(page, old).click()
    press(page, "Hand off")
    dialog.get_by_label("Let me edit").check()
    press(dialog, "Write the handoff")
    press(page, "Review")
    box = dialog.get_by_role("textbox", name="Handoff")
    expect(box).to_have_value("Finish the cart.")
    box.fill("Finish the cart, then the till.")
    press(dialog, "Start the new agent")

    new = agent_named(sandbox, "old-2")
    assert "Finish the cart, then the till." in first_prompt(new)
    wait_for(lambda: new.replies, "its reply")
    facts = json.dumps(new.records)
    assert set(re.findall(r'"permissionMode": "(\w+)"', facts)) == {"acceptEdits"}
    assert (
        "sonnet"
        in next(record for record in new.records if record["type"] == "assistant")["message"]["model"]
    )
    expect(page.locator(f'[data-arrow="{partner.session_id}>{new.session_id}"]')).to_be_visible()
    expect(page.locator(f'[data-arrow="{partner.session_id}>{old.session_id}"]')).to_have_count(0)
    assert "old-2" in wait_for(lambda: partner.received, "the partner to be told")[0]["body"]


def test_an_editor_chat_moves_to_a_terminal_and_back(sandbox, programs, board, page):
    programs.add("code")
    chat = sandbox.fake("in the editor", entrypoint="claude-vscode")
    chat.prompt("hello")
    chat.reply("hi")
    page.goto(board.url)
    card, dialog = card_of(page, chat), page.get_by_role("dialog")
    choose(page, chat, "Move to a terminal")
    press(dialog, "End it and move")
    assert f"--resume {chat.session_id}" in programs.calls("terminal")[0][-1]
    assert chat.process.poll() == -2
    expect(card.locator("[data-activity=running]")).to_be_visible()
    chat.resume()
    expect(card).to_contain_text("Opened in a terminal")

    choose(page, chat, "Continue in VS Code")
    press(dialog, "End it and move")
    assert programs.calls("code", 2)[1][1] == f"vscode://anthropic.claude-code/open?session={chat.session_id}"
    assert chat.process.poll() is not None
    chat.resume(entrypoint="claude-vscode")
    expect(card).to_contain_text("Opened in VS Code")
