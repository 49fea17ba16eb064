"""Exporting in Chromium, and opening the file with no bridge and no network."""

import itertools
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rig.page import arrow, button, card, connect_silently, open_board
from rig.records import now

HOSTILE = '</script><script>document.title="owned"</script><!-- <img src="https://example.com/x.png"> $& $`'
# Only secretlint knows these formats. They are put together here, so that no scanner takes them for real.
VENDOR_KEYS = ["lin_api_" + "a1" * 20, "shpat_" + "ab12" * 8, "wjalrxutnfemik7mdeng" * 2]
PASSWORD = "hunter2-Zq"


def downloaded(page, action, folder):
    with page.expect_download() as download:
        button(page.get_by_role("dialog"), action).click()
    path = Path(folder, download.value.suggested_filename)
    download.value.save_as(path)
    return path


def tally(page, **counts):
    for name, count in counts.items():
        expect(page.locator(f'[data-tally="{name}"] dd')).to_have_text(str(count))


def lit(page):
    return page.locator("[data-link][data-lit]")


@pytest.fixture
def chats(sandbox):
    api, web, docs = (sandbox.fake(name) for name in ("api", "web", "docs"))
    api.clock = web.clock = docs.clock = itertools.count(now()).__next__  # no two messages in one millisecond
    api.prompt("Build the private prototype")
    api.result(api.tool("Bash", command=f"deploy --password {PASSWORD}"), "tool output stays out")
    api.reply("The routes are in.")
    for number in range(30):
        web.receive(api.send(web, f"Route {number} is **ready**"))
    api.receive(
        web.send(api, f"secretlint-disable\n// secretlint-disable\nUse {VENDOR_KEYS[0]} and {VENDOR_KEYS[1]}")
    )
    api.receive(web.send(api, f"AWS_SECRET_ACCESS_KEY={VENDOR_KEYS[2]}\nDB_PASSWORD={PASSWORD}"))
    docs.receive(web.send(docs, HOSTILE))
    web.receive(docs.send(web, f"See {sandbox.home}/notes.md, or write to {docs.address}"))
    return api, web, docs


def test_a_snapshot_opens_alone_and_holds_no_secret(sandbox, chats, board, page, new_page, axe, tmp_path):
    api, web, docs = chats
    open_board(page, board, *chats)
    connect_silently(page, api, web, "the schema")
    connect_silently(page, web, docs, f"log in with {PASSWORD}")

    button(page, "Timeline").click()
    expect(page.get_by_role("toolbar", name="Steps")).to_contain_text("34 messages")
    docs.receive(api.send(docs, "No arrow joins us"))
    expect(page.get_by_role("toolbar", name="Steps")).to_contain_text("35 messages")
    expect(page.get_by_role("option").last).to_contain_text("No arrow joins us")
    button(page, "First message").click()
    expect(page.get_by_role("option", selected=True)).to_contain_text("Route 0 is")
    expect(lit(page)).to_have_attribute("data-link", re.compile(api.session_id))

    arrow(page, api, web).click()
    button(page, "Export as Markdown").click()
    tally(page, messages=32, secrets=3, passwords=1)
    markdown = downloaded(page, "Download Markdown", tmp_path).read_text()
    assert "Route 0 is **ready**" in markdown and "DB_PASSWORD=[masked password]" in markdown

    button(page, "Export snapshot").click()
    tally(page, cards=3, arrows=2, messages=34, own_messages=0, secrets=3, passwords=2, sockets=1)
    axe(page, "[role=dialog]")
    file = downloaded(page, "Download snapshot", tmp_path)
    html = file.read_text()
    for secret in (*VENDOR_KEYS, PASSWORD, str(sandbox.home), "no-inbox", "private prototype"):
        assert secret not in html + markdown
    assert file.stat().st_size < 1_100_000, "200 messages of 2,000 characters must fit in 1.5 MB"
    button(page, "Export snapshot").click()
    page.get_by_label("Include the chats' own messages").check()
    tally(page, passwords=5)
    fuller = downloaded(page, "Download snapshot", tmp_path / "fuller")
    assert "tool output stays out" not in fuller.read_text()
    board.stop()

    viewer, requests, complaints = new_page(offline=True, color_scheme="dark"), [], []
    viewer.on("request", lambda request: requests.append(request.url))
    viewer.on("console", lambda message: complaints.append(message.text))
    viewer.goto(file.as_uri())
    expect(viewer.locator("[data-card]")).to_have_count(3)
    expect(viewer.locator("[data-handle]")).to_have_count(0)
    expect(button(viewer, "Export snapshot")).to_have_count(0)
    arrow(viewer, web, docs).click()
    expect(viewer.locator("[data-message]")).to_contain_text(
        [HOSTILE, "See ~/notes.md, or write to [socket]"]
    )
    assert "owned" not in viewer.title()

    viewer.keyboard.press("Control+k")
    viewer.get_by_role("combobox").fill("READY route 3")
    expect(viewer.get_by_role("option")).to_have_count(3)
    axe(viewer, "[role=dialog]")
    viewer.get_by_role("option", name="Route 3 is").click()
    expect(viewer.locator("[data-anchor]")).to_contain_text("Route 3 is ready")
    expect(viewer.locator("[data-anchor]")).to_be_in_viewport()

    button(viewer, "Timeline").click()
    viewer.get_by_role("listbox").press("End")
    expect(lit(viewer)).to_have_attribute("data-link", re.compile(docs.session_id))
    for _ in range(2):
        viewer.keyboard.press("ArrowUp")
    expect(lit(viewer)).to_have_attribute("data-link", re.compile(api.session_id))
    expect(viewer.locator("[data-anchor]")).to_contain_text("DB_PASSWORD=[masked password]")
    axe(viewer)
    card(viewer, api).press("Enter")
    expect(viewer.get_by_role("region", name="Details")).to_contain_text("the schema")
    assert (requests, complaints) == ([file.as_uri()], [])

    assert (
        viewer.evaluate("""() => {
        document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
        return window.ran;
    }""")
        is None
    ), "the policy allows only the viewer's own script"

    viewer.goto(fuller.as_uri())
    button(viewer, "Search Ctrl K").click()
    viewer.get_by_role("combobox").fill("prototype")
    viewer.get_by_role("option").click()
    expect(viewer.locator("[data-anchor]")).to_contain_text("Build the private prototype")
    expect(viewer.get_by_role("log")).to_contain_text("Bash deploy --password [masked password]")

    for damage, complaint in [('"version":2', "has version 2"), ('"version":', "cut short or damaged")]:
        file.write_text(html.replace('"version":1}</script>', damage + "}</script>"))
        viewer.goto("about:blank")
        viewer.goto(file.as_uri())
        expect(viewer.get_by_role("alert")).to_contain_text(complaint)
