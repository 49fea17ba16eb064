"""Chromium, pages that report their own faults, and an accessibility check."""

import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

AXE = Path(__file__).resolve().parents[1] / "node_modules/axe-core/axe.min.js"
VIEWPORT = {"width": 1400, "height": 900}
TIMEOUT = 30_000


def chromium() -> str | None:
    """The browser to drive. None stands for Playwright's own."""
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome", "chrome"))
    return os.environ.get("TALKBOARD_CHROMIUM") or next(filter(None, found), None)


def watch(context) -> list[str]:
    """A list that collects the context's uncaught errors, the core's too, and its requests to other hosts."""
    faults = []

    def requested(request):
        url = urlsplit(request.url)
        if url.scheme in {"http", "https"} and url.hostname not in {"127.0.0.1", "localhost"}:
            faults.append(f"a request to another host: {request.url}")

    def logged(message):
        if message.type == "error" and "Traceback (most recent call last)" in message.text:
            faults.append(f"a fault in the core: {message.text}")

    context.on("request", requested)
    context.on("console", logged)
    context.on("weberror", lambda event: faults.append(f"a page error: {event.error.stack or event.error}"))
    return faults


def axe_violations(page, selector: str | None = None) -> list[str]:
    """What axe-core finds wrong with the page, or with a part of it."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text() + ";null")  # not a script tag, which the CSP would refuse
    found = page.evaluate("async part => (await axe.run(part ?? document)).violations", selector)
    return [
        f"{violation['id']}: {node['html'][:200]}: {node.get('failureSummary', violation['help'])}"
        for violation in found
        for node in violation["nodes"]
    ]
