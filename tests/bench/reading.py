"""Opening a chat's details and scrolling back, in a small transcript and in one of 500 MB."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from bench.busy import changes
from bench.history import MB, History
from bench.products import Talkboard
from bench.screen import Screen, p95, settle
from rig.chats import Sandbox
from rig.mock_api import MockApi
from rig.page import card

FRAMES = 400
PIXELS = 60  # a frame: a brisk, steady scroll

SCROLL = """async ([frames, pixels]) => {
    const log = document.querySelector("[role=log]");
    const gaps = [];
    let stalled = 0, most = 0;
    for (let last = await new Promise(requestAnimationFrame); gaps.length < frames; ) {
        stalled += log.scrollTop === 0;
        log.scrollTop -= pixels;
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        last = now;
        most = Math.max(most, log.firstElementChild.childElementCount);
    }
    return { gaps, stalled, most };
}"""


def measure(screen: Screen, chat, size: str) -> list[tuple[str, str]]:
    page, opening = screen.page, []
    for attempt in range(5):
        mark = f"newest {size} {attempt}."
        chat.reply(mark)
        time.sleep(0.5)
        screen.watch(mark, "[data-message]", mark)
        card(page, chat).click()
        opening.append(screen.drawn(mark) - screen.pressed())
        page.keyboard.press("Escape")
    card(page, chat).click()
    appends = changes(screen, "[data-message]", [chat.reply] * 20)
    scrolled = page.evaluate(SCROLL, [FRAMES, PIXELS])
    page.keyboard.press("Escape")
    gaps = scrolled["gaps"]
    return [
        (
            f"{size}: click → newest message",
            f"{median(opening) * 1000:.0f} ms (first {opening[0] * 1000:.0f})",
        ),
        (f"{size}: append → on screen", f"{median(appends) * 1000:.0f} ms (p95 {p95(appends) * 1000:.0f})"),
        (
            f"{size}: a frame while scrolling back",
            f"{median(gaps):.0f} ms (p95 {p95(gaps):.0f}, worst {max(gaps):.0f})",
        ),
        (f"{size}: frames spent waiting at the top", f"{scrolled['stalled']} of {FRAMES}"),
        (f"{size}: most entries in the page", str(scrolled["most"])),
        (f"{size}: worker memory so far", f"{screen.worker_bytes() / MB:.0f} MB"),
    ]


def run(scale: float = 1) -> list[tuple[str, str]]:
    with (
        tempfile.TemporaryDirectory(prefix="bench") as scratch,
        MockApi() as api,
        Sandbox(Path(scratch), api.url) as sandbox,
        sync_playwright() as playwright,
    ):
        chats = {}
        for megabytes in 6, max(7, round(500 * scale)):
            chat = chats[f"{megabytes} MB"] = sandbox.fake(f"chat-{megabytes}")
            History(chat).grow_to(megabytes * MB)
        os.sync()
        product = Talkboard(sandbox)
        with product.serving() as url, Screen(playwright, product.profile) as screen:
            screen.page.goto(url)
            card(screen.page, chat).wait_for()
            time.sleep(3)
            settle([product.process, screen.process], most=30)
            return [row for size, chat in chats.items() for row in measure(screen, chat, size)]
