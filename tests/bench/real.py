"""Other people's real transcripts, from ../shared/transcripts, as the cards of one board."""

import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from bench.export import prepared
from bench.screen import Screen, settle
from bench.search import COMPLETE, first_hit, open_search
from bench.tenfold import fresh_board, memory
from rig.page import card

SAMPLES = Path(__file__).resolve().parents[3] / "shared/transcripts"


def _spread(seconds: list[float]) -> str:
    return f"{median(seconds) * 1000:.0f} ms (worst {max(seconds) * 1000:.0f})"


def _has_replies(path: Path) -> bool:
    """Whether it is a chat's own transcript, and holds a conversation."""
    return not path.name.startswith("agent-") and b'"assistant"' in path.read_bytes()


def run() -> list[tuple[str, str]]:
    """A file is linked in under its own name, which stands for its session, so no name is used twice."""
    paths = {path.stem: path for path in sorted(SAMPLES.rglob("*.jsonl")) if _has_replies(path)}
    if not paths:
        return [("skipped", "the third-party samples in ../shared are absent")]
    with fresh_board() as (sandbox, board), sync_playwright() as playwright:
        chats = [sandbox.fake(session[:8], session_id=session, titled=False) for session in paths]
        for chat in chats:
            chat.path.parent.mkdir(parents=True, exist_ok=True)
            chat.path.symlink_to(paths[chat.session_id])
        with Screen(playwright, board.profile) as screen:
            page, began = screen.page, time.time()
            screen.watch("cards", board.card, count=len(chats), on_load=True)
            with board.serving() as url:
                page.goto(url, wait_until="commit")
                rows = [
                    (f"{len(chats)} chats: first start → cards", f"{screen.drawn('cards') - began:.2f} s")
                ]
                time.sleep(4)
                settle([board.process, screen.process], most=15)
                clicks = []
                for chat in chats:
                    screen.watch(chat.session_id, board.message)
                    card(page, chat).dispatch_event("pointerdown")
                    card(page, chat).dispatch_event("click")
                    clicks.append(screen.drawn(chat.session_id) - screen.pressed())
                    page.get_by_role("button", name="Close panel").click()
                    page.locator(board.message).first.wait_for(state="detached")
                rows.append(("click → a chat's newest messages", _spread(clicks)))

                open_search(screen)
                hits = [first_hit(screen, word) for word in ("test", "file", "commit", "error", "agent")]
                page.get_by_text(COMPLETE).wait_for()
                page.keyboard.press("Escape")
                rows.append(("search → first hits", _spread(hits)))

                screen.watch("counted", ".figures")
                page.get_by_role("button", name="Spend").click()
                rows.append(
                    ("spend → totals", f"{(screen.drawn('counted') - screen.pressed()) * 1000:.0f} ms")
                )

                prepared(page, page.get_by_role("button", name="Export snapshot"))
                exported = prepared(page, page.get_by_label("own messages"))
                rows.append(("export, with the chats' own messages", f"{exported:.2f} s"))
                return [*rows, ("memory", memory(board, screen))]
