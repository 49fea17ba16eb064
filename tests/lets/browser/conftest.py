"""Windows of real uniques in Chromium, on an engine of their own."""

import base64
import json
import shutil
from pathlib import Path

import pytest

from rig.lets import Engine, write_unique

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
TRANSFER = """(target, [kind, png]) => {
  const files = new DataTransfer();
  const bytes = Uint8Array.from(atob(png), (c) => c.charCodeAt());
  files.items.add(new File([bytes], "dot.png", { type: "image/png" }));
  const options = { bubbles: true, cancelable: true, clipboardData: files, dataTransfer: files };
  target.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
}"""


class View:
    """One open window: the person's page, and Claude's end of it."""

    png = base64.b64decode(PNG)

    def __init__(self, engine, page, unique, **arguments):
        self.engine, self.page = engine, page
        self.opened = engine.call("open", unique=unique, **arguments)
        self.id = self.opened["windowId"]
        page.goto(self.opened["url"])
        self.ready = self.event("lip.ready")

    def event(self, kind):
        """The data of this window's next event of one type."""
        while not (event := self.engine.event(kind))["from"].endswith(self.id):
            pass
        return event["data"]

    def ack(self, kind, /, **data):
        """Send a command, and return its ack."""
        sent = self.engine.call("send", to=self.id, ack=True, commands=[{"type": kind, "data": data}])
        return sent["results"][0]["ack"]

    def send(self, kind, /, **data):
        """Send a command that must succeed."""
        assert self.ack(kind, **data) == {"ok": True}, json.dumps(data)

    def query(self, kind):
        return self.engine.call("query", type=kind, to=self.id, timeout_ms=60_000)["reply"]["data"]

    def transfer(self, kind, selector):
        """Paste or drop a small image on an element."""
        self.page.locator(selector).evaluate(TRANSFER, [kind, PNG])


@pytest.fixture(scope="session")
def web_engine(tmp_path_factory):
    with Engine(tmp_path_factory.mktemp("web")) as engine:
        folder = write_unique(engine.uniques, "plain")
        shutil.copytree(Path(__file__).parent / "plain", folder, dirs_exist_ok=True)
        yield engine


@pytest.fixture
def show(web_engine, new_page):
    """`show(unique, context options, **arguments of open)` opens a window, with a fresh companion."""
    shutil.rmtree(web_engine.home / "entity", ignore_errors=True)

    def make(unique, context=None, **arguments):
        view = View(web_engine, new_page(**(context or {})), unique, **arguments)
        if unique == "plain":
            view.page.wait_for_function("() => window.probe && !probe.shell.root.style.opacity")
        return view

    return make
