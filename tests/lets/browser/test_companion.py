"""The companion: how it is called, what it says, where it goes, and its secrets."""

import math

from playwright.sync_api import expect

STILL = {"reduced_motion": "reduce"}
KONAMI = ["ArrowUp"] * 2 + ["ArrowDown"] * 2 + ["ArrowLeft", "ArrowRight"] * 2 + ["b", "a"]


def position(page):
    return page.evaluate("[probe.shell.entity.state.x, probe.shell.entity.state.y]")


def test_it_is_summoned_speaks_and_suggests(show, axe):
    view = show("plain", STILL)
    page, sprite = view.page, view.page.locator(".lets-entity")
    layer = page.locator(".lets-entity-layer")
    page.locator("#own").click(button="right")
    page.get_by_label("Field").click(button="right")
    expect(sprite).to_be_hidden()
    page.mouse.click(600, 400, button="right")
    assert view.event("entity.summon") == {
        "x": 600,
        "y": 400,
        "context": {"reason": "summon", "place": "plain"},
    }
    parked = position(page)
    page.mouse.move(100, 700, steps=4)
    assert position(page) == parked

    page.evaluate("void probe.shell.entity.onPick((pick) => probe.calls.push(pick))")
    sprite.click()
    assert view.event("entity.click")["context"]["reason"] == "click"
    view.send("entity.suggest", items=[{"id": "theirs", "label": "Theirs"}])
    expect(page.locator(".lets-menu").get_by_role("menuitem")).to_have_text(
        ["Mine", "Theirs", "Chat", "Hide"]
    )
    axe(page, ".lets-shell")
    page.keyboard.press("Enter")
    assert view.event("entity.pick") == {"id": "mine", "label": "Mine"}
    assert page.evaluate("probe.calls") == [
        ["run", "mine"],
        {"id": "mine", "label": "Mine", "source": "local"},
    ]

    page.clock.install()
    page.clock.pause_at("2100-01-01T12:00")
    view.send("entity.mood", mood="busy")
    view.send("entity.say", text="<i>Hello</i>", mood="happy")
    expect(page.locator(".lets-bubble")).to_have_text("<i>Hello</i>")
    expect(layer).to_have_attribute("data-mood", "happy")
    page.clock.run_for(6000)
    expect(page.locator(".lets-bubble")).to_be_hidden()
    expect(layer).to_have_attribute("data-mood", "busy")
    assert page.evaluate("['wave', 'wave', 'no'].map((name) => probe.shell.entity.react(name))") == [
        True,
        False,
        False,
    ]
    expect(layer).to_have_attribute("data-react", "wave")
    assert page.evaluate("document.getAnimations().length") == 0
    for kind, data in [("mood", {"mood": "cross"}), ("react", {"name": "no"}), ("move", {"to": "#(("})]:
        assert view.ack(f"entity.{kind}", **data)["ok"] is False
    view.send("entity.move", to="center")
    assert position(page) == [700, 450]
    view.engine.call("entity", action="set", name="Pip", color="#00ff00")
    expect(page.get_by_role("button", name="Pip").locator(".lets-s-body")).to_have_css(
        "fill", "rgb(0, 255, 0)"
    )

    page.keyboard.press("Control+Space")
    view.event("entity.dismiss")
    page.reload()
    profile = view.event("entity.profile")
    assert (profile["summons"], profile["picks"], profile["dismisses"]) == (1, 1, 1)
    assert page.evaluate("JSON.parse(localStorage['lets.profile']).picks") == 1


def test_it_follows_without_getting_in_the_way(show):
    page = show("plain").page
    page.evaluate("probe.shell.entity.show({ x: 200, y: 400 })")
    page.mouse.move(900, 400, steps=5)
    page.wait_for_function(
        "() => probe.shell.entity.state.x > 750 && !document.querySelector('[data-moving]')"
    )
    x, y = position(page)
    assert 60 < math.dist((x, y), (900, 400)) < 170

    page.evaluate(
        "([x, y]) => void probe.shell.components.create({ type: 'note', slot: 'float', at: { x, y } })",
        [x - 200, y - 20],
    )
    page.mouse.move(901, 400)
    page.wait_for_function("""() => {
      const { x, y } = probe.shell.entity.state;
      const onCard = document.elementsFromPoint(x, y).some((under) => under.matches(".lets-card"));
      return !onCard && !document.querySelector("[data-moving]");
    }""")
    page.mouse.move(950, 420)
    page.mouse.down()
    expect(page.locator(".lets-entity")).to_have_css("pointer-events", "none")


def test_its_seven_secrets_are_each_reported_once(show):
    view = show("plain", STILL | {"timezone_id": "UTC"})
    page, sprite = view.page, view.page.locator(".lets-entity")
    page.evaluate("probe.shell.entity.show({ x: 600, y: 400 })")
    sprite.click(click_count=5)
    page.keyboard.type("Dotodoto")
    for key in KONAMI:
        page.keyboard.press(key)
    for step in range(26):
        page.mouse.move(600 + 80 * math.cos(step * math.pi / 4), 400 + 80 * math.sin(step * math.pi / 4))
    sprite.drag_to(page.locator("h1"))
    page.clock.install(time="2100-01-01T03:00Z")
    page.mouse.move(300, 300)
    page.clock.run_for(46_000)
    secrets = ["spin", "boop", "dance", "disco", "dizzy", "wheee", "nightcap"]
    assert [view.event("entity.secret")["name"] for _ in secrets] == secrets
    assert view.engine.call("entity", action="profile")["secrets"] == secrets
