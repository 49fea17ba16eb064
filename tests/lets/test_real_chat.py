"""The whole way round: the real CLI with the plugin, a new unique, and Chromium."""

import psutil
from playwright.sync_api import expect

from rig.chats import running
from rig.lets import chat_with_plugin, tool_result
from talkboard_lets import authoring


def test_a_chat_works_in_a_window_and_resumes_it(sandbox, api, new_page):
    home = sandbox.home / ".lets"
    authoring.create("notes", home / "uniques")
    (sandbox.project / "json.py").write_text("raise SystemExit('the project must not shadow our imports')")
    chat = chat_with_plugin(sandbox)
    other = chat_with_plugin(sandbox)

    def model_hears(who, prompt):
        who.say(prompt)
        heard = who.wait_until(
            lambda: [r.prompt for r in api.requests if r.tools and prompt.split()[-1] in r.prompt], prompt
        )
        who.wait_until(lambda: who.entry.get("status") == "idle", "the turn to end")
        return heard[0]

    def add(text):
        page.get_by_label("New item").fill(text)
        with page.expect_response(lambda response: text in (response.request.post_data or "")):
            page.get_by_role("button", name="Add", exact=True).click()

    assert "Working in a window" in model_hears(chat, "/lets notes for-groceries")
    page = new_page()
    page.goto(tool_result(chat, "open", unique="notes")["url"])

    def click_while_it_listens():
        expect(page.locator(".lets-shell")).to_have_attribute("data-listening", "true")
        add("milk")

    (event,) = tool_result(chat, "listen", click_while_it_listens, types=["notes.*"], wait_ms=60_000)[
        "events"
    ]
    assert (event["t"], event["data"]) == ("notes.added", {"text": "milk"})

    sent = tool_result(chat, "send", commands=[{"type": "notes.add", "data": {"text": "eggs"}}], ack=True)
    assert sent["results"][0]["ack"] == {"ok": True}
    expect(page.locator("main li")).to_have_text(["milk", "eggs"])

    first_session = chat.session_id
    chat.say("/clear")
    chat.wait_until(lambda: chat.session_id != first_session, "a new session")
    add("flour")
    assert "flour" not in model_hears(other, "prompt-in-another-chat")
    heard = model_hears(chat, "prompt-after-clear")
    assert "notes.added from notes#" in heard and "flour" in heard and "milk" not in heard

    page.get_by_role("button", name="Send to Claude").click()
    expect(page.locator(".lets-farewell")).to_be_visible()
    assert '"handoff":true' in model_hears(chat, "prompt-after-handoff")
    opened = tool_result(chat, "open", unique="notes", resume="last")
    page = new_page()
    page.goto(opened["url"])
    expect(page.locator("main li")).to_have_text(["milk", "eggs", "flour"])
    (saved,) = home.glob("sessions/notes/*.json")
    assert chat.session_id in saved.read_text()

    (run_file,) = home.glob("run/host-*.json")
    engine = psutil.Process(int(run_file.stem.removeprefix("host-")))
    chat.kill()
    chat.wait_until(lambda: not running(engine), "the engine to end with its chat")
    assert not run_file.exists()
