"""Counting tokens: how long it takes, and what it does to live changes and to memory."""

import os
import time
from contextlib import ExitStack
from statistics import median

from playwright.sync_api import expect, sync_playwright

from bench.busy import changes, start
from bench.history import MB, History
from bench.screen import Screen, cpu_share, p95, settle
from bench.tenfold import fresh_board, memory

PATIENCE = 900_000


def counting(playwright, label: str, sizes: list[float]) -> list[tuple[str, str]]:
    with (
        fresh_board() as (sandbox, board),
        ExitStack() as serving,
        Screen(playwright, board.profile) as screen,
    ):
        chats = [sandbox.fake(f"chat-{number}") for number in range(len(sizes))]
        for chat, size in zip(chats, sizes, strict=True):
            History(chat).grow_to(size)
        os.sync()
        page = screen.page
        still = page.get_by_text("Still counting")

        def retitling() -> str:
            makers = [
                lambda mark, chat=chat: chat.meta("custom-title", customTitle=mark)
                for chat in (chats * 12)[:12]
            ]
            times = changes(screen, board.card, makers)
            return f"median {median(times) * 1000:.0f} ms, p95 {p95(times) * 1000:.0f} ms"

        def until_counted(started: float) -> str:
            page.locator(".figures").wait_for()
            expect(still).to_be_hidden(timeout=PATIENCE)
            return f"{time.time() - started:.1f} s"

        start(board, screen, chats, len(chats), serving)
        everything = [board.process, screen.process]
        settle(everything, most=60)
        rows = [(f"{label}: a change → card, at rest", retitling())]
        started = time.time()
        page.get_by_role("button", name="Spend").click()
        rows.append(
            ("  the same while counting", retitling() + ("" if still.count() else " (it ended first)"))
        )
        rows += [("  all counted in", until_counted(started)), ("  memory", memory(board, screen))]
        time.sleep(20)  # the count is stored, and the browser tidies up
        rows.append(("  idle CPU with the totals open", f"{cpu_share(everything, 5):.1%}"))
        return rows


def run(scale: float = 1) -> list[tuple[str, str]]:
    day = [(50 - 45 * number / 29) * MB * scale for number in range(30)]
    with sync_playwright() as playwright:
        rows = counting(playwright, f"30 chats, {sum(day) / MB:,.0f} MB", day)
        return rows + counting(playwright, f"one chat of {4000 * scale:,.0f} MB", [4000 * MB * scale])
