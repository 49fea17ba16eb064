"""The den unique. The test plays Claude, which applies each edit as the guide says."""

from playwright.sync_api import expect

SECTIONS = ["persona", "traits", "likes", "dislikes", "nicknames", "memory", "skills", "secrets", "profile"]


def test_the_companion_is_edited_in_den(show, web_engine, axe):
    def entity(action, **fields):
        return web_engine.call("entity", action=action, **fields)

    entity("learn", text="Works <late>", likes=["tea"], dislikes=["emoji"], nicknames={"it": "the app"})
    entity("teach", name="Sketch", body="Start at the left.")
    view = show("den", {"reduced_motion": "reduce"})
    page = view.page

    def click(name):
        page.get_by_role("button", name=name, exact=True).click()

    def enter(label, text):
        page.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Enter")

    expect(page.locator("[data-section] h2")).to_have_text(SECTIONS)
    enter("Name", " Pip ")
    page.get_by_role("slider", name="chatty").press("End")
    enter("Something you like", "maps")
    click("Forget emoji")
    page.get_by_label("Word").fill("it")
    enter("Meaning", "the site")
    click("Sketch works")
    click("Forget Works <late>")
    click("Forget for good")
    expect(page.locator(".waiting")).to_have_text("7 edits waiting for Claude")
    page.reload()
    expect(page.locator("[data-pending]")).to_have_count(7)
    assert entity("full")["persona"]["name"] == "Doto"
    assert len(view.query("den.snapshot")["pending"]) == 7
    axe(page)

    entity("set", **view.event("den.persona.set"))
    entity("set", **view.event("den.persona.set"))
    entity("learn", likes=[view.event("den.like.add")["text"]])
    entity("unlearn", dislikes=[view.event("den.dislike.forget")["text"]])
    entity("learn", nicknames=dict([view.event("den.nickname.set").values()]))
    entity("reinforce", **view.event("den.skill.rate"))
    entity("unlearn", memory=[view.event("den.memory.forget")["ts"]])
    view.send("den.refresh")
    expect(page.locator("[data-pending]")).to_have_count(0)
    expect(page.get_by_label("Name", exact=True)).to_have_value("Pip")
    expect(page.get_by_role("slider", name="chatty")).to_have_value("1")
    expect(page.locator(".chips li")).to_have_text(["tea", "maps", "it → the site"])
    expect(page.locator("[data-section=skills]")).to_contain_text("65% sure")
    expect(page.get_by_text("Works <late>")).to_have_count(0)

    click("Forget it")
    click("Reset name, look and traits")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Doto")
    click("Forget Sketch")
    click("Forget for good")
    click("Undo")
    restored = view.event("den.persona.set")
    assert (restored["name"], restored["traits"]["chatty"]) == ("Pip", 1)
    page.keyboard.press("Control+z")
    assert view.event("den.nickname.set") == {"key": "it", "value": "the site"}
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()

    view.send("den.highlight", section="likes", id="tea", ttl=0)
    expect(page.locator("[data-highlight]")).to_have_text("tea")
    assert "unknown section" in view.ack("den.focus", section="attic")["error"]
    view.send("den.load", entity={"persona": {"likes": ["rain"]}}, merge=True)
    expect(page.locator("[data-section=likes] li")).to_have_text(["rain"])
    click("Ask about likes")
    click("Is any of this out of date?")
    assert view.event("den.ask")["about"] == {"section": "likes"}
    click("Send to Claude")
    assert view.event("den.export")["session"]["handoff"] is True


def test_a_file_that_cannot_be_read_is_named(show, web_engine):
    persona = web_engine.home / "entity/persona.json"
    persona.parent.mkdir(exist_ok=True)
    persona.write_text('{"likes": "tea"}')
    page = show("den").page
    expect(page.get_by_role("alert")).to_contain_text("likes must be a list")
    persona.write_text('{"likes": ["tea"]}')
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("button", name="Forget tea")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
