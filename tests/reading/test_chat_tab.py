"""Reading in a browser."""

import json
import threading

from playwright.sync_api import expect

from rig.mock_api import text
from rig.page import button, card, open_board
from talkboard_wire.summaries import Summarise

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
SCROLL_UNTIL = """async (log, [words, to]) => {
    let most = 0;
    for (const deadline = Date.now() + 60_000; !log.textContent.includes(words); ) {
        if (Date.now() > deadline) throw new Error(`stuck at ${log.textContent.slice(0, 80)}`);
        log.scrollTo(0, to);
        await new Promise(requestAnimationFrame);
        most = Math.max(most, log.querySelectorAll("[data-entry]").length);
    }
    return most;
}"""
TOP_OF = "row => Math.round(row.getBoundingClientRect().top)"


def test_scrolling_through_a_long_chat_and_opening_what_is_in_it(sandbox, board, page, axe):
    chat = sandbox.fake("alice")
    for number in range(150):
        chat.prompt(f"ask {number}.")
        chat.result(chat.tool("Read", file_path="a"), "x" * 5000)
        chat.reply(f"answer {number}.")
    source = {"type": "base64", "media_type": "image/png", "data": PIXEL}
    chat.user([{"type": "image", "source": source}, {"type": "text", "text": "look"}])
    patch = {"structuredPatch": [{"newStart": 7, "lines": ["-old", "+new"]}]}
    chat.result(chat.tool("Edit", file_path="b.py", old_string="old", new_string="new"), "ok", patch)
    chat.reply("**Bold** <img src=x onerror=alert(1)>\n```python\ndef f(): pass\n```")
    open_board(page, board, chat)
    card(page, chat).click()
    log = page.get_by_role("log", name="Conversation")
    expect(log.locator("[data-message]").last).to_be_in_viewport()
    expect(log.locator("strong")).to_have_text("Bold")
    expect(log.locator(".hljs-keyword").first).to_have_text("def")
    expect(log.locator("img")).to_have_js_property("naturalWidth", 1)
    button(log, "Edit b.py").click()
    expect(log.locator('[data-sign="+"]')).to_have_text("+new")

    def scroll_until(words, to):
        assert log.evaluate(SCROLL_UNTIL, [words, to]) <= 160
        return log.get_by_text(words, exact=True)

    row = scroll_until("answer 60.", 0)
    row.scroll_into_view_if_needed()
    top = row.evaluate(TOP_OF)
    chat.prompt("while you were reading")
    chat.status("busy")
    expect(card(page, chat)).to_have_attribute("data-state", "working")
    assert abs(row.evaluate(TOP_OF) - top) <= 1
    scroll_until("ask 0.", 0)
    scroll_until("answer 100.", 10**6)
    button(page, "Newest").click()
    expect(log.get_by_text("while you were reading")).to_be_in_viewport()
    expect(log.locator("[data-now]")).to_contain_text("Thinking")

    options = [{"label": "SQLite", "description": "one file"}, {"label": "Postgres"}]
    asked = chat.tool("AskUserQuestion", questions=[{"question": "Which?", "options": options}])
    chat.result(asked, "", {"answers": {"Which?": "SQLite"}})
    chat.result(chat.tool("ExitPlanMode", plan="# The plan\nStep one"))
    chat.tool("Bash", command="rm -r build\necho done")
    chat.status("waiting", "permission prompt")
    expect(log.locator('[data-state="asking"] pre')).to_have_text("rm -r build\necho done")
    expect(log.locator('[data-state="asking"] pre')).to_be_in_viewport()
    expect(log.locator("[data-picked]")).to_have_text("SQLite one file")
    expect(log.get_by_text("Step one")).to_be_visible()
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        axe(page, ".log")


def test_a_real_chats_summary_and_subagent(sandbox, api, board, page, axe):
    summarise, finish = threading.Event(), threading.Event()

    @api.add
    def model(request):
        if "TL;DR" in request.system:
            summarise.wait(60)
            return [text("It works now.")]
        if "Count the tests" in request.prompt and "CALL" not in request.prompt and request.tools:
            finish.wait(60)
            return [text("There are three.")]
        return None

    chat = sandbox.start("--name", "alice")
    page.goto(board.url)
    card(page, chat).click()
    chat.say("SAY " + "I fixed it. " * 25 + "Shall I push?")
    reply = page.locator('[data-message][data-kind="reply"]').first
    full = reply.get_by_text("I fixed it. I fixed it.")
    expect(full).to_be_visible()
    summarise.set()
    expect(reply.locator("[data-summary]")).to_contain_text("It works now. Shall I push?")
    expect(full).to_be_hidden()
    button(reply, "Show the full reply").click()
    expect(full).to_be_visible()

    chat.call("Agent", description="Counter", subagent_type="Explore", prompt="Count the tests")
    page.locator(".satellite", has_text="Counter").click()
    log = page.get_by_role("log", name="Conversation")
    expect(log.get_by_text("Count the tests")).to_be_visible()
    finish.set()
    expect(log.get_by_text("There are three.")).to_be_visible()
    expect(page.locator(".satellite")).to_have_count(0)
    button(page, "Pass it a message").click()
    page.get_by_role("dialog").get_by_label("Text").fill("Count again")
    button(page, "Ask it to pass this on").click()
    chat.wait_until(lambda: "Count again" in json.dumps(chat.received), "the request")
    button(page, "All subagents").click()
    expect(page.locator('li[data-state="done"]')).to_contain_text("tokens")
    axe(page, ".subagents")

    page.get_by_role("tab", name="Chat").click()
    button(page, "Settings").click()
    page.get_by_role("switch", name="TL;DR").uncheck()
    expect(page.locator("[data-summary]")).to_have_count(0)
    [run] = [request for request in api.requests if "TL;DR" in request.system]
    assert run.tools == [] and "haiku" in run.body["model"]
    assert board.client().call(Summarise(chat.replies[0])) == "It works now."
    assert len([request for request in api.requests if "TL;DR" in request.system]) == 1
