"""lets on the board, with the real CLI: a sketch, its window and session, and a plan that becomes a team."""

from playwright.sync_api import expect

from rig.chats import Agent, wait_for
from rig.lets import TOOL, chat_with_plugin, tool_result
from rig.mock_api import tool_use
from rig.page import arrow, button, card, open_board


def opened_by(page, control):
    with page.context.expect_page() as opened:
        control.click()
    return opened.value


def test_a_sketch_is_asked_for_opened_and_resumed(sandbox, api, board, page, axe):
    @api.add
    def opens_graph(request):
        if request.tools and "Sketch with me" in request.prompt:
            return [tool_use(TOOL + "open", {"unique": "graph"})]
        return None

    chat, plain = chat_with_plugin(sandbox), sandbox.fake("plain")
    open_board(page, board, chat, plain)
    for asked in (plain, chat):
        card(page, asked).click(button="right")
        page.get_by_role("menuitem", name="Sketch with this chat").click()
    expect(card(page, plain)).to_contain_text("does not have lets")

    satellite = page.locator("[data-window]")
    window = opened_by(page, satellite)
    expect(window.locator(".react-flow__pane")).to_be_visible()
    assert window.evaluate("window.opener") is None
    window.locator(".react-flow__pane").dblclick(position={"x": 300, "y": 300})
    window.get_by_label("Node label").fill("Checkout")
    window.keyboard.press("Enter")
    expect(satellite).to_contain_text("unread")
    button(window, "Send to Claude").click()

    card(page, chat).click()
    page.get_by_role("tab", name="Windows").click()
    resumed = opened_by(page, page.get_by_role("button", name="Resume Checkout"))
    expect(resumed.locator(".react-flow__node")).to_contain_text("Checkout")
    axe(page, "[aria-label=Details]")

    chat.kill()
    expect(satellite).to_have_count(0)


def test_a_plan_becomes_a_running_team(sandbox, board, page):
    chat = chat_with_plugin(sandbox)
    tasks = [
        {"id": "a", "title": "Schema", "kind": "migration"},
        {"id": "b", "title": "Docs", "kind": "docs", "depends": ["a"]},
    ]
    plan = tool_result(chat, "plan", tasks=tasks)["plan"]
    open_board(page, board, chat)
    page.get_by_role("button", name="Plan of 2 tasks").click()
    dialog = page.get_by_role("dialog")
    for number, task in enumerate(plan["tasks"].values(), 1):
        row = dialog.get_by_role("group", name=f"Agent {number}")
        for label, field in (("Role", "title"), ("Model", "model"), ("Effort", "effort")):
            expect(row.get_by_label(label)).to_have_value(task[field])
    assert not list(sandbox.config.glob("jobs/*/state.json")), "nothing starts until the user says so"
    dialog.get_by_label("Team name").fill("Shop")
    button(dialog, "Start master and 2 agents").click()

    def jobs():
        found = {entry.get("name"): entry.get("jobId") for entry in sandbox.registry()}
        return "shop-master" in found and found

    running = wait_for(jobs, "the master to start")
    master, schema, docs = (Agent(sandbox, running[name]) for name in ("shop-master", "schema", "docs"))
    for ends in ((master, schema), (master, docs), (schema, docs)):
        expect(arrow(page, *ends)).to_be_visible()
    expect(card(page, schema)).to_contain_text("Opus")
    expect(card(page, docs)).to_contain_text("Haiku")
    told = wait_for(lambda: [record for record in master.records if record["type"] == "user"], "its prompt")
    assert "Wave 1: Schema\nWave 2: Docs" in told[0]["message"]["content"]
