"""/sdk/lets-client.js, as a unique that we did not write would use it."""

import re

from playwright.sync_api import expect


def test_the_client_keeps_its_contract(show):
    view = show("plain", args={"intent": "tidy up"})
    page = view.page
    assert (view.ready["unique"], view.ready["version"], view.ready["caps"]) == ("plain", "1.2.3", ["chat"])
    assert view.ready["viewport"] == {"w": 1400, "h": 900}
    assert "#" not in page.url
    assert page.evaluate("[probe.intent, probe.newGlobals]") == ["tidy up", []]
    assert page.evaluate("probe.client.default === probe.client.Lets")
    assert page.evaluate("probe.shellModule.default === probe.shellModule.Shell")
    members = page.evaluate("['base', 'from', 'status'].map((key) => probe.lets[key])")
    assert members == ["", f"unique:plain#{view.id}", "open"]
    assert page.evaluate("probe.lets.hello.windowId") == view.id
    assert page.evaluate("new probe.client.Lets().status") == "closed"
    envelope = page.evaluate("probe.lets.envelope('plain.x', { a: 1 }, { re: 'cm_1' })")
    assert re.fullmatch(r"ev_[0-9a-z]{20}", envelope["id"])
    assert (envelope["lip"], envelope["dir"], envelope["re"]) == (1, "up", "cm_1")

    view.send("plain.order", n=1)
    assert page.evaluate("probe.calls") == [[kind, {"n": 1}] for kind in ("plain.order", "plain.*", "*")]
    view.send("plain.unhandled")
    assert view.ack("plain.fail") == {"ok": False, "error": "no good"}

    upload = page.evaluate(
        "probe.lets.upload(new Blob(['hi'], { type: 'text/plain' }), { componentId: 'c' })"
    )
    assert view.event("media.file") == upload
    assert (upload["bytes"], upload["componentId"]) == (2, "c")
    assert page.evaluate("probe.lets.get('/lip/persona')")["name"] == "Doto"
    assert "404" in page.evaluate("probe.lets.get('/nowhere').catch((error) => error.message)")

    page.evaluate("addEventListener('pagehide', () => probe.lets.emit('plain.bye'))")
    page.reload()
    view.event("plain.bye")
    view.event("lip.ready")

    other = view.engine.call("open", unique="plain")
    page.goto(other["url"])
    page.wait_for_function("(id) => window.probe?.lets.windowId === id", arg=other["windowId"])


def test_events_keep_their_order_through_size_and_outages(show):
    view = show("plain")
    page = view.page
    page.route("**/lip/event*", lambda route: route.abort(), times=1)
    assert page.evaluate("""() => {
      const text = "é".repeat(1e5);
      for (let n = 0; n < 7; n++) probe.lets[n % 2 ? "emit" : "emitNow"]("plain.big", { n, text });
      return probe.lets.emitNow("plain.big", { n: 7 });
    }""")
    assert [view.event("plain.big")["n"] for _ in range(8)] == list(range(8))
    assert page.evaluate("probe.lets.emitNow('plain.huge', { text: 'x'.repeat(4e6) })") is False
    assert page.evaluate("probe.lets.emitNow('plain.small')") is True

    page.route("**/lip/stream*", lambda route: route.abort(), times=1)
    page.evaluate("""() => {
      window.statuses = [];
      probe.lets.onStatus((status) => statuses.push(status));
      probe.lets.close();
      probe.lets.open();
    }""")
    expect(page.locator(".lets-chat-tab")).not_to_have_attribute("data-presence", "offline")
    view.event("lip.ready")
    assert page.evaluate("statuses") == ["closed", "connecting", "open"]
