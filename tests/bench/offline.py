"""Opening the app with the bridge stopped, in a browser that has just started: 10 cards, and 300.

Figures are medians of three, and count until the frame is painted.
"""

import random
import time
from collections import defaultdict
from contextlib import ExitStack
from statistics import median

from playwright.sync_api import sync_playwright

from bench.busy import GLANCE_SECONDS, start
from bench.history import MB, History, words
from bench.screen import Screen, settle
from bench.tenfold import draw_arrows, fresh_board
from rig.chats import wait_for
from rig.storage import AWAY, cached, wait_until_installed

MESSAGES = 200
USAGE = "navigator.storage.estimate().then(({ usageDetails }) => usageDetails.indexedDB)"


def measure(playwright, count: int) -> list[tuple[str, str]]:
    """Every chat has an arrow and a message to the next, and the first two have talked at length."""
    dice, found = random.Random(1), defaultdict(list)
    with fresh_board() as (sandbox, board):
        chats = [sandbox.fake(f"chat-{number:03}") for number in range(count)]
        for chat, partner in zip(chats, chats[1:] + chats[:1], strict=True):
            History(chat).grow_to(0.1 * MB)
            for number in range(MESSAGES if chat is chats[0] else 1):
                partner.receive(chat.send(partner, f"message {number}. {words(dice, 300)}"))
        with ExitStack() as serving, Screen(playwright, board.profile) as screen:
            start(board, screen, chats, count, serving)
            settle([board.process, screen.process], most=15)
        draw_arrows(board, 1)
        with ExitStack() as serving, Screen(playwright, board.profile) as screen:
            start(board, screen, chats, count, serving)
            wait_until_installed(screen.page)
            for prefix in ("fold/", "bodies/", "recent/"):
                wait_for(lambda prefix=prefix: len(cached(screen.page, prefix)) >= count, prefix, 300)
            stored = screen.page.evaluate(USAGE)
            screen.page.goto("about:blank")

        for _ in range(3):
            with Screen(playwright, board.profile) as screen:
                screen.watch("painted", board.card, count=count, on_load=True)
                screen.watch("usable", ".notice", AWAY, on_load=True)
                screen.page.goto(f"http://127.0.0.1:{board.port}/", wait_until="commit")
                for name in ("painted", "usable"):
                    found[name].append(screen.drawn(name) - screen.loaded())
                time.sleep(GLANCE_SECONDS)
                screen.watch("conversation", board.message, f"message {MESSAGES - 1}.")
                pair = {"from": chats[0].session_id, "to": chats[1].session_id}
                asked = time.time()
                screen.page.evaluate("pair => location.hash += `&${new URLSearchParams(pair)}`", pair)
                found["conversation"].append(screen.drawn("conversation") - asked)
                screen.page.goto("about:blank")

    labels = {
        "painted": f"{count} cards: open → board painted",
        "usable": "  open → core up, board can be edited",
        "conversation": f"  an arrow of {MESSAGES} messages → the newest",
    }
    rows = [(label, f"{median(found[name]) * 1000:,.0f} ms") for name, label in labels.items()]
    return [*rows, ("  in the browser's cache", f"{stored / MB:.1f} MB")]


def run(scale: float = 1) -> list[tuple[str, str]]:
    with sync_playwright() as playwright:
        return measure(playwright, 10) + measure(playwright, max(20, round(300 * scale)))
