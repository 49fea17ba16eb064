"""The graph unique: drawn by hand, drawn by Claude, handed off and resumed."""

import itertools
import random
from pathlib import Path

from playwright.sync_api import expect

from rig.lets import chat_with_plugin, tool_result

STILL = {"reduced_motion": "reduce"}


def node(page, label):
    return page.locator("[data-node]").filter(has=page.get_by_text(label, exact=True))


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def name_it(page, label, key="Enter"):
    expect(page.get_by_label("Node label")).to_be_focused()
    page.keyboard.type(label)
    page.keyboard.press(key)


def nodes_of(view):
    return {found["id"]: found for found in view.query("graph.snapshot")["graph"]["nodes"]}


def overlap(a, b):
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in ("xw", "yh"))


def test_a_person_draws(show, axe):
    view = show("graph", STILL)
    page, nodes, edges = view.page, view.page.locator("[data-node]"), view.page.locator("[data-edge]")
    page.mouse.dblclick(300, 300)
    name_it(page, "Cart", "Tab")
    name_it(page, "Pay", "Tab")
    name_it(page, "", "Escape")
    cart, pay = (view.event("graph.node.create")["node"] for _ in range(2))
    edge = view.event("graph.edge.create")["edge"]
    assert (cart["label"], pay["label"], edge["from"], edge["to"]) == ("Cart", "Pay", cart["id"], pay["id"])
    page.get_by_role("button", name="Add data").click()
    name_it(page, "Orders", "End")
    page.mouse.click(1000, 700)
    assert view.event("graph.node.create")["node"]["kind"] == "data"
    expect(nodes).to_have_count(3)

    node(page, "Pay").hover()
    drag(page, middle(node(page, "Pay").get_by_title("Drag to connect")), middle(node(page, "Orders")))
    assert view.event("graph.edge.create")["edge"]["from"] == pay["id"]
    node(page, "Pay").dblclick()
    name_it(page, "Charge <b>")
    assert view.event("graph.node.update") == {"id": pay["id"], "patch": {"label": "Charge <b>"}}
    drag(page, middle(node(page, "Cart")), (300, 500))
    assert view.event("graph.node.update")["patch"]["y"] > cart["y"] + 100
    page.keyboard.press("Control+z")
    assert nodes_of(view)[cart["id"]] == cart

    page.mouse.click(*middle(edges.first))
    page.get_by_label("Edge label").fill("then")
    page.keyboard.press("Enter")
    expect(edges.first).to_have_text("then")
    page.keyboard.down("Shift")
    drag(page, (200, 220), (620, 360))
    page.keyboard.up("Shift")
    while view.event("graph.node.select")["labels"] != ["Cart", "Charge <b>"]:
        pass
    page.get_by_role("button", name="Ask", exact=True).click()
    page.get_by_role("dialog").get_by_role("textbox").fill("Is this right?")
    page.keyboard.press("Enter")
    asked = view.event("graph.ask")
    assert (asked["question"], asked["selection"]) == ("Is this right?", [cart["id"], pay["id"]])
    axe(page)
    page.keyboard.press("Control+d")
    expect(edges).to_have_count(3)
    page.keyboard.press("Delete")
    assert len(view.event("graph.node.delete")["ids"]) == 2

    node(page, "Cart").click()
    page.keyboard.press("g")
    name_it(page, "Shop")
    drag(page, middle(page.get_by_text("Shop", exact=True)), (300, 600))
    assert nodes_of(view)[cart["id"]]["y"] > cart["y"] + 200
    view.transfer("paste", "body")
    expect(page.locator("[data-node] img")).to_have_js_property("naturalWidth", 1)
    before = view.query("graph.snapshot")["graph"]
    assert Path(before["nodes"][-1]["meta"]["path"]).read_bytes() == view.png
    page.reload()
    expect(nodes).to_have_count(5)
    assert view.query("graph.snapshot")["graph"] == before


def test_claude_draws(show):
    view = show("graph", STILL)
    page, chance = view.page, random.Random(7)
    nodes = [{"id": f"n{i}", "label": "word " * chance.randint(1, 12)} for i in range(24)]
    edges = [{"from": f"n{chance.randrange(24)}", "to": f"n{i}"} for i in range(24)]
    view.send("graph.load", graph={"nodes": nodes, "edges": edges})
    assert view.event("graph.changed")["summary"] == {"nodes": 24, "edges": 24}
    for layout in (
        {"mode": "grid"},
        {"mode": "radial"},
        {"root": "n3", "direction": "down"},
        {"mode": "tree"},
    ):
        view.send("graph.layout", **layout)
        assert not any(overlap(*pair) for pair in itertools.combinations(nodes_of(view).values(), 2)), layout
    clipped = "(labels) => labels.filter((label) => label.scrollHeight > label.clientHeight + 1).length"
    assert page.locator("[data-node] .label").evaluate_all(clipped) == 0

    before = nodes_of(view)
    view.send("graph.node.add", id="constructor", label="Near", near="n1")
    more = [{"id": "a"}, {"id": "b"}, {"id": "box", "kind": "group", "members": ["a", "b"]}]
    view.send("graph.load", merge=True, graph={"nodes": more, "edges": [{"from": "a", "to": "b"}]})
    after = nodes_of(view)
    assert {name: after[name] for name in before} == before
    assert {(a, b) for a, b in itertools.combinations(after, 2) if overlap(after[a], after[b])} == {
        ("a", "box"),
        ("b", "box"),
    }

    view.send("graph.node.add", id="a", kind="decision")
    view.send("graph.annotate", id="a", text="Why?")
    view.send("graph.edge.add", **{"from": "a", "to": "b", "label": "yes", "kind": "bold"})
    view.send("graph.focus", ids=["a"])
    view.send("graph.highlight", ids=["a"], color="red", ttl=0)
    view.send("component.create", id="c", type="note", slot="inline", props={"near": "a", "text": "Here"})
    expect(page.locator("[data-node=a][data-kind=decision][data-highlight=red]")).to_have_text("aWhy?")
    expect(page.locator("[data-edge][data-kind=bold]")).to_have_text("yes")
    expect(page.locator("[data-edge]")).to_have_count(25)
    expect(page.locator(".react-flow .lets-card[data-id=c]")).to_be_in_viewport()
    view.send("graph.highlight")
    expect(page.locator("[data-highlight]")).to_have_count(0)

    assert view.ack("graph.node.remove", ids=["b", "ghost"])["error"] == "not on the board: ghost"
    assert "unknown layout" in view.ack("graph.layout", mode="spiral")["error"]
    view.engine.call("send", to=view.id, commands=[{"type": "graph.load", "data": {"graph": {"nodes": 3}}}])
    assert view.event("lip.error")["code"] == "bad_request"
    expect(page.locator("[data-node]")).to_have_count(27)
    page.get_by_role("button", name="Grid layout").click()
    view.send("graph.clear")
    expect(page.locator("[data-node]")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("[data-node]")).to_have_count(27)


def test_a_real_chat_draws_takes_the_handoff_and_resumes(sandbox, api, new_page):
    chat = chat_with_plugin(sandbox)
    opened = tool_result(chat, "open", unique="graph")
    assert "graph.load" in opened["guide"]
    graph = {"nodes": [{"id": "a", "label": "Browser"}, {"id": "b", "label": "Server"}]}
    graph["edges"] = [{"from": "a", "to": "b", "label": "asks"}]
    page = new_page(**STILL)
    page.goto(opened["url"])
    tool_result(chat, "send", commands=[{"type": "graph.load", "data": {"graph": graph}}])
    node(page, "Server").click()
    page.keyboard.press("n")
    name_it(page, "Database")
    page.get_by_role("button", name="Send to Claude").click()
    expect(page.locator(".lets-farewell")).to_be_visible()

    chat.say("what-did-I-draw")
    heard = chat.wait_until(
        lambda: [r.prompt for r in api.requests if r.tools and "what-did-I-draw" in r.prompt], "the prompt"
    )[0]
    assert "graph.export" in heard and '"handoff":true' in heard and "Database" in heard
    chat.wait_until(lambda: chat.entry.get("status") == "idle", "the turn to end")
    page = new_page()
    page.goto(tool_result(chat, "open", unique="graph", resume="last")["url"])
    expect(page.locator("[data-node]")).to_have_text(["Browser", "Server", "Database"])
    expect(page.locator("[data-edge]")).to_have_text(["asks", ""])
    expect(node(page, "Database")).to_be_in_viewport()


def test_reversing_one_of_two_opposite_edges_loses_neither(show):
    view = show("graph", {"reduced_motion": "reduce"})
    edges = [{"id": "e", "from": "a", "to": "b", "label": "asks"}, {"from": "b", "to": "a", "label": "tells"}]
    view.send("graph.load", graph={"nodes": [{"id": "a"}, {"id": "b"}], "edges": edges})
    view.page.locator("[data-edge=e]").dispatch_event("click")
    view.page.get_by_role("button", name="Reverse").click()
    now = view.query("graph.snapshot")["graph"]["edges"]
    assert {edge["from"]: edge["label"] for edge in now} == {"a": "tells", "b": "asks"}
