"""/sdk/lets-shell.js: cards, chat, media, toasts, themes and the farewell."""

from pathlib import Path

from playwright.sync_api import expect

MEMBERS = {
    "": "lets root listening destroy toast theme onInline onMedia",
    "entity": "show hide toggle say mood react suggest move persona onPick profile state el",
    "chat": "open close toggle append stream typing attach isOpen",
    "components": "create update remove get list onAction register",
    "media": "enablePaste enableDrop pick upload",
}
VARIABLES = "bg bg-2 bg-3 line line-2 fg fg-dim accent accent-2 accent-3 ok warn err grid-dot radius chat-w"
VARIABLES += " glass glow shadow font mono"


def variable(page, name):
    return page.evaluate("(name) => getComputedStyle(document.body).getPropertyValue(`--lets-${name}`)", name)


def test_members_markdown_toasts_themes_and_farewell(show):
    view = show("plain")
    page = view.page
    for part, names in MEMBERS.items():
        assert set(names.split()) <= set(
            page.evaluate("(p) => Object.keys(probe.shell[p] ?? probe.shell)", part)
        )
    assert all(variable(page, name) for name in VARIABLES.split())
    assert (variable(page, "accent"), variable(page, "radius")) == ("#a66bff", "3px")
    expect(page.locator("#own")).to_have_css("background-color", "rgb(36, 23, 70)")
    assert page.evaluate("probe.shell.listening") in (True, False)

    def rendered(text):
        render = (
            "(text) => { const p = document.createElement('p'); p.append(probe.shellModule.Shell.md(text)); "
        )
        return page.evaluate(render + "return p.innerHTML.replace(/ (class|tabindex)=\".*?\"/g, '') }", text)

    assert rendered("**a** *b* `<i>`\r\nsnake_case_name 2 * 3 * 4 <img src=x>") == (
        "<strong>a</strong> <em>b</em> <code>&lt;i&gt;</code><br>snake_case_name 2 * 3 * 4 &lt;img src=x&gt;"
    )
    assert rendered("x\n```py\n**1**\n```\ny ```\nopen") == (
        "x<pre><code>**1**</code></pre>y <pre><code>open</code></pre>"
    )

    page.evaluate("for (const n of '12345') window.dismiss = probe.shell.toast(n, 'danger', 60000)")
    page.evaluate("dismiss()")
    view.send("ui.toast", text="<b>6</b>", level="error", ttl=60_000)
    expect(page.locator(".lets-toast[data-level=error]")).to_have_text(["2", "3", "4", "<b>6</b>"])

    view.send("ui.theme", name="sunset", vars={"accent": "red", "--lets-ok": "blue"})
    expect(page.locator("html")).to_have_attribute("data-lets-theme", "sunset")
    assert (variable(page, "accent"), variable(page, "ok")) == ("red", "blue")
    page.evaluate("probe.shell.theme({ accent: null })")
    assert variable(page, "accent") == "#a66bff"

    page.clock.install()
    page.clock.pause_at("2100-01-01")
    page.evaluate("window.closes = 0; window.close = () => closes++; null")
    view.send("session.close", reason="idle", text="Until later")
    expect(page.locator(".lets-shell[data-closing] .lets-farewell")).to_contain_text("Until later")
    assert view.event("session.closing") == {"reason": "idle"}
    page.get_by_role("button", name="Keep working").click()
    view.event("session.stay")
    page.clock.run_for(2000)
    assert page.evaluate("closes") == 0
    view.send("session.close", reason="claude")
    page.clock.run_for(1400)
    assert page.evaluate("closes") == 1

    page.evaluate("probe.shell.destroy()")
    view.send("component.remove", id="nothing-answers-now")
    expect(page.locator(".lets-shell")).to_have_count(0)


def test_all_eight_cards_in_four_slots(show, axe):
    view = show("plain", {"reduced_motion": "reduce"})
    page = view.page

    def card(name, kind=None, slot=None, **props):
        view.send("component.create", id=name, type=kind or name, slot=slot, props=props)
        return page.locator(f".lets-card[data-id={name}]")

    def action():
        return tuple(view.event("component.action").values())

    card("options", items=[{"id": "a", "label": "Ay", "hint": "first"}]).get_by_text("Ay").click()
    assert action() == ("options", "pick", "a")
    several = card("options", items=["a", "b", "c"], multi=True, value=["c"], submit="Go")
    for name in ("a", "Go"):
        several.get_by_role("button", name=name, exact=True).click()
    assert action() == ("options", "pick", ["a", "c"])
    card("slider", value=5, step=5, label="Size").get_by_role("slider").press("ArrowRight")
    assert action() == ("slider", "change", 10)
    card("toggle", label="Loud").get_by_label("Loud").check()
    assert action() == ("toggle", "change", True)

    fields = [
        {"id": "who", "label": "Who"},
        {"id": "age", "label": "Age", "type": "number"},
        {"id": "pet", "label": "Pet", "type": "select", "options": ["cat", "dog"], "value": "dog"},
        {"id": "why", "label": "Why", "type": "textarea", "value": "so"},
    ]
    form = card("form", slot="panel", fields=fields)
    form.get_by_label("Who").fill("Zoë")
    view.send("component.update", id="form", props={"title": "About you"})
    page.locator(".lets-panel").get_by_role("button", name="Send").click()
    assert action() == ("form", "submit", {"who": "Zoë", "age": None, "pet": "dog", "why": "so"})

    card("image-drop", slot="panel")
    view.transfer("drop", ".lets-drop")
    assert Path(action()[2]).read_bytes() == view.png
    assert view.event("media.image")["componentId"] == "image-drop"
    bar = card("progress", label="Reading").get_by_role("progressbar")
    expect(bar).to_have_attribute("data-indeterminate", "")
    view.send("component.update", id="progress", props={"value": 0.4})
    expect(bar).to_have_attribute("aria-valuenow", "40")
    expect(card("odd", answer=42)).to_contain_text('"answer": 42')

    floating = card("code", slot="inline", title="Snippet", code="<b>x</b>")
    expect(floating).to_have_attribute("data-slot", "float")
    floating.get_by_role("button", name="Copy").click()
    assert action() == ("code", "copy")
    before = floating.bounding_box()
    floating.get_by_text("Snippet").drag_to(
        page.locator("html"), target_position={"x": 400, "y": 20}, force=True
    )
    assert floating.bounding_box()["y"] < before["y"] - 100
    view.send("component.remove", id="code")

    page.evaluate("void probe.shell.onInline((card) => document.querySelector('#inline').append(card.el))")
    note = card("note", slot="inline", text="**Hi**", tone="ok")
    expect(page.locator("#inline .lets-card strong")).to_have_text("Hi")
    axe(page, ".lets-shell")
    note.get_by_role("button", name="Close").click()
    assert action() == ("note", "close")
    expect(note).to_have_count(0)
    assert view.ack("component.update", id="note", props={})["error"] == "unknown component: note"

    page.evaluate("""probe.shell.components.register("own", ({ props, emit }) => ({
      el: Object.assign(document.createElement("b"), { textContent: props.a, onclick: () => emit("hit", 0) }),
      update: (props, patch) => probe.calls.push([props, patch]),
      destroy: () => probe.calls.push("destroyed"),
    }))""")
    card("own", a="Hit").get_by_text("Hit").click()
    assert action() == ("own", "hit", 0)
    assert page.evaluate("probe.shell.components.get('own').update({ b: 1 }).remove()") is True
    assert page.evaluate("probe.calls") == [[{"a": "Hit", "b": 1}, {"b": 1}], "destroyed"]


def test_chat_and_media(show, axe):
    view = show("plain", {"reduced_motion": "reduce"})
    page = view.page
    page.evaluate("void probe.shell.onMedia((media) => probe.calls.push([media.source, media.blob.name]))")
    page.keyboard.press("Control+/")
    expect(page.locator(".lets-shell")).to_have_attribute("data-chat", "open")
    page.keyboard.type("Look at this")
    view.transfer("paste", ".lets-chat textarea")
    page.keyboard.press("Enter")
    message = view.event("chat.message")
    assert message["text"] == "Look at this"
    assert [Path(file["path"]).read_bytes() for file in message["attachments"]] == [view.png]

    view.send("chat.typing", on=True)
    expect(page.locator(".lets-chat .lets-dots")).to_be_visible()
    view.send("chat.say", re="s", seq=0, text="**one ")
    view.send("chat.say", text="whole")
    view.send("chat.say", re="s", seq=2, text="three", done=True)
    view.send("chat.say", re="s", seq=1, text="two** ")
    view.engine.call("say", to=view.id, text="a", stream_id="s", done=False)
    view.engine.call("say", to=view.id, text="b", stream_id="s")
    expect(page.locator(".lets-msg")).to_have_text(["Look at this", "one two three", "whole", "ab"])
    expect(page.locator("[data-streaming], .lets-typing:visible")).to_have_count(0)
    axe(page, ".lets-shell")
    page.keyboard.press("Escape")
    expect(page.locator(".lets-chat")).to_be_hidden()

    page.evaluate("void probe.shell.media.enablePaste()")
    view.transfer("paste", "h1")
    page.wait_for_function("() => probe.calls.length")
    with page.expect_file_chooser() as chooser:
        page.evaluate("void (window.picked = probe.shell.media.pick())")
    chooser.value.set_files({"name": "mine.png", "mimeType": "image/png", "buffer": view.png})
    assert page.evaluate("picked")[0]["w"] == 1
    assert page.evaluate("probe.calls") == [["paste", "dot.png"], ["file", "mine.png"]]
    page.route("**/lip/upload*", lambda route: route.fulfill(status=413, json={"error": "too large"}))
    assert page.evaluate("probe.shell.media.upload(new Blob(['x']))") is None
    expect(page.locator(".lets-toast")).to_contain_text("(413): too large")
