"""Ctrl+K on a busy day: 30 chats of 5 to 50 MB, and 2,000 old ones."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from bench.busy import changes
from bench.history import MB, History, old_transcripts
from bench.products import Talkboard
from bench.screen import Screen, p95, settle
from rig.chats import Sandbox
from rig.mock_api import MockApi

COMPLETE = "Every message"


def first_hit(screen: Screen, word: str) -> float:
    """From a word's arrival in the empty box to a hit for it."""
    box = screen.page.get_by_role("combobox")
    box.fill("")
    screen.page.locator("[data-hit]").first.wait_for(state="detached")
    screen.watch(name := f"{word} {time.time()}", "[data-hit] mark", word)
    screen.page.evaluate("addEventListener('input', () => { window.typedAt = Date.now() }, true)")
    box.fill(word)
    return screen.drawn(name) - screen.page.evaluate("typedAt") / 1000


def open_search(screen: Screen) -> None:
    screen.page.get_by_role("button", name="Search", exact=True).click()
    screen.page.get_by_role("combobox").wait_for()


def run(scale: float = 1) -> list[tuple[str, str]]:
    with (
        tempfile.TemporaryDirectory(prefix="bench") as scratch,
        MockApi() as api,
        Sandbox(Path(scratch), api.url) as sandbox,
        sync_playwright() as playwright,
    ):
        count = max(4, round(30 * scale))
        chats = [sandbox.fake(f"chat-{number}") for number in range(count)]
        for number, chat in enumerate(chats):
            chat.prompt(f"The oldest message has the word once{number:02}x.")
            History(chat).grow_to((50 - 45 * number / (count - 1)) * MB * scale)
        old_transcripts(sandbox.config, sandbox.project, round(2000 * scale))
        os.sync()
        product = Talkboard(sandbox)
        retitle = [lambda mark, chat=chat: chat.meta("custom-title", customTitle=mark) for chat in chats[:12]]

        with product.serving() as url, Screen(playwright, product.profile) as screen:
            screen.watch("complete", "[role=status]", COMPLETE, on_load=True)
            screen.page.goto(url)
            open_search(screen)
            began = time.time()
            cold = first_hit(screen, "once00x")
            live = changes(screen, product.card, retitle)
            built = screen.drawn("complete") - began
            settle([product.process, screen.process], most=30)
            rare = [first_hit(screen, f"once{number:02}x") for number in range(min(count, 10))]
            common = [first_hit(screen, word) for word in ("schema", "migration", "import", "await", "total")]
            memory = screen.worker_bytes()

        with product.serving() as url, Screen(playwright, product.profile) as screen:
            screen.page.goto(url)
            screen.page.locator(product.card).first.wait_for()
            time.sleep(5)
            open_search(screen)
            again = first_hit(screen, "once00x")

    def spread(seconds: list[float]) -> str:
        return f"{median(seconds) * 1000:.0f} ms (p95 {p95(seconds) * 1000:.0f})"

    return [
        ("first hits, a word that occurs once in the oldest message (goal 200 ms)", spread(rare)),
        ("first hits, a common word (goal 200 ms)", spread(common)),
        ("the rare word, first search after a restart", f"{again * 1000:.0f} ms"),
        ("the rare word, at the very first start with nothing read", f"{cold * 1000:.0f} ms"),
        ("the very first start: search opened → complete", f"{built:.1f} s"),
        ("a transcript changes → card, meanwhile", spread(live)),
        ("worker memory", f"{memory / MB:.0f} MB"),
    ]
