"""The send box, in a browser, with real chats."""

import base64
import json
import re
import stat
import threading
from pathlib import Path

from playwright.sync_api import expect

from rig.chats import wait_for
from rig.mock_api import text, tool_use
from rig.page import arrow, button, card, connect_silently

AWKWARD = ["--help me", "!touch ran", "/model opus", "@notes.txt says “é”"]
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
GIVE_FILE = """(box, [kind, name, bytes]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], name, { type: "image/png" }));
    const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
    box.dispatchEvent(kind === "paste" ? new ClipboardEvent(kind, init) : new DragEvent(kind, init));
}"""

STORED_DRAFTS = """() => new Promise((resolve) => {
    indexedDB.open("talkboard-images").onsuccess = ({ target: { result } }) => {
        const drafts = result.transaction("drafts").objectStore("drafts");
        drafts.count().onsuccess = ({ target }) => resolve(target.result);
    };
})"""


def send(box, words):
    box.fill(words)
    box.press("Enter")


def prompts(chat):
    contents = (record["message"]["content"] for record in chat.records if record["type"] == "user")
    return [content for content in contents if isinstance(content, str)]


def states(page):
    return page.locator(".talk .said-state")


def stall(api, word):
    """The model does not answer a prompt that ends in `word` until the event is set."""
    release = threading.Event()
    api.add(lambda request: request.tools and word in request.new_texts and release.wait(120) and None)
    return release


def test_through_the_mod_text_is_the_users_prompt(sandbox, api, page, with_mod, open_chat, axe):
    gate = {"type": "command", "command": "! grep -q secret || { echo no secrets >&2; exit 2; }"}
    sandbox.settings(hooks={"UserPromptSubmit": [{"hooks": [gate]}]})
    settings = (sandbox.config / "settings.json").read_text()
    chat = with_mod()
    box = open_chat(chat)
    expect(page.get_by_text("Goes in as your prompt")).to_be_visible()
    chat.press("half a draft")
    for words in AWKWARD:
        send(box, words)
    chat.wait_until(lambda: len(prompts(chat)) == 4, "the prompts")
    assert [prompt.removeprefix("\u2060") for prompt in prompts(chat)] == AWKWARD
    assert "half a draft" in chat.screen
    assert not (sandbox.project / "ran").exists()
    assert (sandbox.config / "settings.json").read_text() == settings
    expect(states(page)).to_have_text(["Read"])

    box.press("ArrowUp")
    expect(box).to_have_value(AWKWARD[-1])
    box.press("ArrowUp")
    expect(box).to_have_value(AWKWARD[-2])
    box.fill("one")
    box.press("Shift+Enter")
    box.press_sequentially("two")
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    page.reload()
    expect(box).to_have_value("one\ntwo")

    send(box, "a secret")
    expect(states(page)).to_have_text([re.compile("Will never be read.*no secrets", re.DOTALL)])
    button(page, "Discard").click()

    # The same text three times: the first is read, and the others wait behind it.
    release = stall(api, "again")
    for _ in range(3):
        send(box, "again")
    expect(states(page)).to_have_text(["Not read yet"] * 2)
    page.reload()
    expect(states(page)).to_have_text(["Not read yet"] * 2)
    axe(page, ".talk")
    chat.kill()
    release.set()
    expect(states(page)).to_have_text([re.compile("Will never be read. The chat ended")] * 2)
    page.get_by_role("button", name="Put back to edit").first.click()
    expect(box).to_have_value("again")
    expect(states(page)).to_have_count(1)


def test_a_sleeping_agent_is_woken_and_never_copied(sandbox, page, open_chat):
    settings = (sandbox.config / "settings.json").read_text()
    agent = sandbox.background("SAY first", "--name", "sleeper")
    wait_for(lambda: agent.replies, "its first reply")
    box = open_chat(agent)
    for count, words in enumerate([*AWKWARD, "a long one\n" * 300 + "ends"], start=2):
        agent.stop()
        expect(page.get_by_text("Wakes it with your prompt")).to_be_visible()
        send(box, words)
        wait_for(lambda count=count: len(agent.replies) == count, f"the reply to {words[:20]}")
        assert prompts(agent)[-1].removeprefix("Prompt: ") == words
        expect(states(page)).to_have_text(["Read"])
    assert [job.name for job in sandbox.config.glob("jobs/*/")] == [agent.job]
    assert not (sandbox.project / "ran").exists()
    assert (sandbox.config / "settings.json").read_text() == settings


def test_without_the_mod_it_is_a_message_and_a_conversation_reaches_both(sandbox, page, with_mod, open_chat):
    plain, modded = sandbox.start("--name", "plain"), with_mod("--name", "modded")
    box = open_chat(plain)
    expect(page.get_by_text("Arrives as a message")).to_be_visible()
    for words in AWKWARD:
        send(box, words)
    plain.wait_until(lambda: len(plain.received) == 4, "the messages")
    assert [message["body"].partition("\n")[2] for message in plain.received] == AWKWARD
    assert not (sandbox.project / "ran").exists()
    expect(states(page)).to_have_text(["Read"])

    too_long = "x" * 100_001
    box.evaluate(GIVE_FILE, ["paste", "shot.png", list(PNG)])
    send(box, too_long)
    expect(page.get_by_text("characters too long")).to_be_visible()
    expect(box).to_have_value(too_long)
    expect(page.get_by_alt_text("shot.png")).to_be_visible()

    connect_silently(page, plain, modded)
    arrow(page, plain, modded).click()
    send(page.get_by_placeholder("Write to both chats"), "/agree on a name")
    said = page.locator("[data-message]", has_text="/agree on a name")
    expect(said.get_by_text(re.compile("^(plain|modded): Read$"))).to_have_count(2)
    assert plain.received[-1]["body"].endswith('"modded" gets this too.]\n/agree on a name')
    assert prompts(modded) == ['[The chat "plain" gets this too.]\n/agree on a name']
    page.reload()
    expect(said.get_by_text(re.compile("^(plain|modded): Read$"))).to_have_count(2)

    card(page, modded).click()
    card(page, plain).click(modifiers=["Shift"])
    button(page, "Message").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("to each")
    button(page, "Send to 2 chats").click()
    wait_for(lambda: "to each" in prompts(modded) and "to each" in plain.received[-1]["body"], "both")

    # Last, as a running chat may load the mod by itself once it is installed.
    page.keyboard.press("Escape")
    open_chat(plain)
    offer = page.get_by_role("button", name="Install the mod for all chats")
    offer.click()
    expect(page.get_by_text("type /reload-plugins")).to_be_visible()
    assert "talkboard@talkboard-local" in sandbox.run("plugin", "list").stdout
    page.reload()
    expect(page.get_by_text("type /reload-plugins")).to_be_visible()
    expect(offer).to_be_hidden()
    page.locator(".talk").get_by_role("button", name="Dismiss").first.click()
    expect(page.get_by_text("With talkboard’s mod")).to_be_hidden()


def test_a_chat_reads_an_image_unasked_and_its_suggestion_is_offered(api, page, with_mod, open_chat):
    @api.add
    def model(request):
        if "Suggest the message" in request.prompt:
            return [text("crop it")]
        paths = re.findall(r"\[Image: source: (.+)\]", request.prompt) if request.tools else []
        return [tool_use("Read", {"file_path": path}) for path in paths]

    chat = with_mod()
    box = open_chat(chat)
    expect(page.get_by_text("Goes in as your prompt")).to_be_visible()
    box.evaluate(GIVE_FILE, ["drop", "fake.png", list(b"<svg>not an image</svg>")])
    expect(page.get_by_text("fake.png is not a PNG, JPEG, GIF or WebP image.")).to_be_visible()
    box.evaluate(GIVE_FILE, ["paste", "shot.png", list(PNG)])
    expect(page.get_by_alt_text("shot.png")).to_have_js_property("naturalWidth", 1)
    wait_for(lambda: page.evaluate(STORED_DRAFTS), "the image to be stored")
    box.fill("look")
    page.reload()
    expect(page.get_by_alt_text("shot.png")).to_be_visible()
    expect(page.get_by_text("Goes in as your prompt")).to_be_visible()
    box.press("Enter")

    chat.wait_until(lambda: chat.replies, "the reply")
    assert any(base64.b64encode(PNG).decode() in json.dumps(request.new_blocks) for request in api.requests)
    path = Path(re.fullmatch(r"look\n\n\[Image: source: (.+)\]", prompts(chat)[0])[1])
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path, path.parent)] == [0o600, 0o700]
    expect(card(page, chat)).to_contain_text("look [Image]")
    expect(page.locator("[data-message]").first).to_contain_text("look [Image]")

    assert not any("Suggest the message" in request.prompt for request in api.requests)
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("switch", name="Suggest a reply").check()
    page.keyboard.press("Escape")
    expect(box).to_have_attribute("placeholder", "crop it")
    box.press("Tab")
    expect(box).to_have_value("crop it")
    assert sum("Suggest the message" in request.prompt for request in api.requests) == 1


def test_an_agents_own_suggestion_shows_until_it_is_cleared(sandbox, page, open_chat):
    agent = sandbox.fake("asker", background=True)
    agent.prompt("set up a database")
    agent.reply("Which one?")
    agent.update_job(state="blocked", tempo="blocked", suggestedReply="SQLite")
    box = open_chat(agent)
    expect(box).to_have_attribute("placeholder", "SQLite")
    agent.clear()
    expect(box).to_have_attribute("placeholder", "Write to this chat")
