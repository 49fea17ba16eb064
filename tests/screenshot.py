"""Takes the README's picture: `PYTHONPATH=tests .venv/bin/python tests/screenshot.py [light|dark] [FILE]`.

The two chats whose conversation is open are real, with a scripted model. The other four are stand-ins.
"""

import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from rig.bridge import Bridge
from rig.browser import chromium
from rig.chats import Sandbox
from rig.mock_api import MockApi, text

TALK = [
    "I'm adding `POST /orders`. It takes `items` and an optional `coupon`. What does the form need back?",
    "The order's `id` and `total`, and **one error per field**, so I can show it beside the input.",
    "Done. A bad coupon gives 422 with `errors.coupon`. The types are in `api/orders.ts`.",
]


def connect(page, source, target, reason, tell):
    page.click(f'[data-card="{source.session_id}"] [data-handle]')
    page.click(f'[data-card="{target.session_id}"]')
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Reason").fill(reason)
    for box in dialog.get_by_role("checkbox").all():
        box.set_checked(tell)
    dialog.get_by_role("button", name="Connect", exact=True).click()
    dialog.wait_for(state="hidden")


def stand_ins(sandbox):
    docs, migration = sandbox.fake("docs"), sandbox.fake("migration", background=True)
    review, tests = sandbox.fake("review"), sandbox.fake("tests", background=True)
    docs.reply("The guide now covers refunds and coupons.")
    migration.tool("Bash", command="alembic upgrade head")
    migration.status("waiting", "permission prompt")
    review.tool("Read", file_path=f"{sandbox.project}/api/orders.py")
    tests.tool("Bash", command="pytest tests/orders -x")
    for chat in (review, tests):
        chat.status("busy")
    return migration, tests


def main(scheme="light", file="docs/images/board.png"):
    with (
        tempfile.TemporaryDirectory() as scratch,
        MockApi() as api,
        Sandbox(Path(scratch), api.url) as sandbox,
        sync_playwright() as playwright,
    ):
        server, client = sandbox.start_named("api", "checkout")
        migration, tests = stand_ins(sandbox)
        last_words = {
            server.session_id: "The orders endpoint is ready.",
            client.session_id: "The form shows each error.",
        }
        api.add(
            lambda request: (
                None
                if "CALL" in request.prompt or not request.tools
                else [text(last_words[request.session_id])]
            )
        )
        with Bridge(sandbox.env, sandbox.project) as bridge:
            browser = playwright.chromium.launch(executable_path=chromium())
            page = browser.new_page(viewport={"width": 1500, "height": 800}, color_scheme=scheme)
            page.goto(bridge.url)
            connect(page, server, client, "the orders API", tell=True)
            connect(page, migration, tests, "new schema", tell=False)
            page.click(f'[data-arrow="{server.session_id}>{client.session_id}"][data-state="delivered"]')
            for number, words in enumerate(TALK):
                sender, name = (client, "api") if number % 2 else (server, "checkout")
                sender.call("SendMessage", to=name, message=words)
                page.locator("[data-message]", has_text=words[:10]).wait_for()
            page.mouse.move(0, 0)
            page.wait_for_timeout(3000)
            page.screenshot(path=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
