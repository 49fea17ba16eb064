"""Exporting a snapshot and opening it: 30 cards with 200 messages, and 300 cards with 6,000."""

import json
import random
import time
from contextlib import ExitStack

from playwright.sync_api import sync_playwright

from bench.busy import start
from bench.history import MB, History, words
from bench.screen import Screen, settle
from bench.tenfold import draw_arrows, fresh_board

MESSAGE_CHARACTERS = 1000


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def prepared(page, control) -> float:
    """Seconds from a click until the dialog has its counts."""
    began = time.perf_counter()
    control.click()
    page.locator("[role=dialog] [type=submit]:not([aria-disabled])").wait_for(timeout=300_000)
    return time.perf_counter() - began


def measure(playwright, cards: int, messages: int) -> list[tuple[str, str]]:
    with fresh_board() as (sandbox, board):
        chats = [sandbox.fake(f"chat-{number}") for number in range(cards)]
        for chat in chats:
            History(chat).grow_to(0.2 * MB)
        with ExitStack() as serving, Screen(playwright, board.profile) as screen:
            start(board, screen, chats, cards, serving)
            settle([board.process, screen.process], most=15)
        dice, by_id = random.Random(1), {chat.session_id: chat for chat in chats}
        draw_arrows(board, 1)
        pairs = _arrows_of(board)
        for number in range(messages):
            sender, receiver = (by_id[card] for card in pairs[number % len(pairs)])
            receiver.receive(sender.send(receiver, f"{number} {words(dice, MESSAGE_CHARACTERS)}"))

        with ExitStack() as serving, Screen(playwright, board.profile) as screen:
            page, file = screen.page, sandbox.home / "snapshot.html"
            start(board, screen, chats, cards, serving)
            settle([board.process, screen.process], most=30)
            export = page.get_by_role("button", name="Export snapshot")
            exported = prepared(page, export)
            inside = page.locator('[data-tally="messages"] dd').inner_text()
            with page.expect_download() as download:
                page.get_by_role("button", name="Download snapshot").click()
            download.value.save_as(file)
            prepared(page, export)
            with_own = prepared(page, page.get_by_label("own messages"))
            own = page.locator('[data-tally="own_messages"] dd').inner_text()
            page.goto("about:blank")
            settle([board.process, screen.process], most=15)

            screen.watch("cards", "[data-card]", count=cards, on_load=True)
            page.goto(file.as_uri())
            return [
                (f"{cards} cards, {inside} messages: export", _ms(exported)),
                (f"  with {own} of the chats' own", _ms(with_own)),
                ("  the file's size", f"{file.stat().st_size / MB:.2f} MB"),
                ("  file opened → cards painted", _ms(screen.drawn("cards") - screen.loaded())),
            ]


def _arrows_of(board) -> list[tuple[str, str]]:
    [path] = board.data.glob("documents/boards/*.json")
    return [(arrow["source"], arrow["target"]) for arrow in json.loads(path.read_bytes())["arrows"].values()]


def run(scale: float = 1) -> list[tuple[str, str]]:
    with sync_playwright() as playwright:
        large = measure(playwright, max(10, round(300 * scale)), round(6000 * scale))
        return [*measure(playwright, 30, 200), *large]
