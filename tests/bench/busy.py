"""A busy day, beside let-them-talk: 30 chats of 5 to 50 MB, 200 messages on an arrow, 2,000 old chats.

Both boards get the same files, browser and steps. Each is started seven times with nothing stored, and seven
times in a browser that has been there. They take turns, as a machine's speed drifts. Figures are medians, and
count until the frame is painted.
"""

import itertools
import os
import random
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from bench.history import MB, History, old_transcripts, words
from bench.products import Peer, Product, Talkboard, copy_peer_notes
from bench.screen import Screen, cpu_share, p95, peak_bytes, settle
from rig.chats import Sandbox, wait_for
from rig.mock_api import MockApi

MODEL_SECONDS = 1
STARTS = 7
GLANCE_SECONDS = 1  # between seeing a board or a dialog and clicking in it
CHANGE_SECONDS = 0.37  # between changes: no divisor of a polling period
ROWS = (  # label, measure, summary, goal
    ("a transcript changes → open conversation, median", "conversation", median, 20),
    ("a transcript changes → open conversation, p95", "conversation", p95, 20),
    ("a transcript changes → card, median", "card", median, 20),
    ("a transcript changes → card, p95", "card", p95, 20),
    ("Connect → both notes in real transcripts", "notes", median, 5),
    ("first click on an arrow → newest messages", "click", median, 2),
    ("command started → board painted", "painted", median, 2),
    ("command started → board live", "live", median, 1),
    ("the very first start → board live", "first", median, 1),
    ("reload → board painted", "reload", median, 1),
    ("idle CPU after a minute: server and browser", "idle", median, 10),
)

_marks = (f"mark{number:04}" for number in itertools.count())


class Day:
    """The chats. The two longest have talked to each other, and three more are real."""

    def __init__(self, sandbox: Sandbox, scale: float) -> None:
        count = max(4, round(30 * scale))
        self.scale = scale
        self.dice = random.Random(1)
        self.chats = [sandbox.fake(f"chat-{number}") for number in range(count)]
        sizes = [(50 - 45 * number / (count - 1)) * MB * scale for number in range(count)]
        histories = [History(chat) for chat in self.chats]
        self.pair = [chat.session_id for chat in self.chats[:2]]
        for number in range(200):
            for history, size in zip(histories[:2], sizes, strict=False):
                history.grow_to(size * number / 200)
            self.talk(next(_marks), backwards=number % 2)
        for history, size in zip(histories, sizes, strict=True):
            history.grow_to(size)
        old_transcripts(sandbox.config, sandbox.project, round(2000 * scale))
        self.real = sandbox.start_named("real-a", "real-b", "real-c")
        for chat in self.real:
            chat.say("Hello")
            chat.wait_until(lambda chat=chat: chat.replies, "a first turn")
        self.cards = count + len(self.real)
        os.sync()

    def talk(self, mark: str, backwards: bool = False) -> None:
        """One more message on the arrow."""
        sender, receiver = self.chats[1::-1] if backwards else self.chats[:2]
        receiver.receive(sender.send(receiver, f"{mark} {words(self.dice, 300)}"))
        self.newest = mark


def start(product: Product, screen: Screen, chats: list, cards: int, serving) -> tuple[float, float]:
    """Start the command. It is live once every card has the title that it was given meanwhile."""
    mark = next(_marks)
    for chat in chats:
        chat.meta("custom-title", customTitle=f"{chat.name} {mark}")
    screen.watch("painted", product.card, count=cards, on_load=True)
    screen.watch("live", product.card, mark, len(chats), on_load=True)
    started = time.time()
    screen.page.goto(serving.enter_context(product.serving()), wait_until="commit")
    return screen.drawn("painted") - started, screen.drawn("live") - started


def changes(screen: Screen, selector: str, makers: list) -> list[float]:
    """Make changes at a steady pace, each with a mark to look out for, and time each."""
    made = {}
    for make in makers:
        mark = next(_marks)
        screen.watch(mark, selector, mark)
        time.sleep(CHANGE_SECONDS)
        made[mark] = time.time()
        make(mark)
    return [screen.drawn(mark) - at for mark, at in made.items()]


def connect(product: Product, screen: Screen, pair: list) -> tuple[float, bool]:
    """How long until both notes are in the transcripts, and whether they are what the dialog showed."""
    wait_for(lambda: all(chat.entry.get("status") == "idle" for chat in pair), "idle chats")
    files = [next(product.sandbox.config.glob(f"projects/*/{chat.session_id}.jsonl")) for chat in pair]
    unread = {file: file.stat().st_size for file in files}
    product.open_dialog(screen.page, *(chat.session_id for chat in pair))
    time.sleep(GLANCE_SECONDS)

    def arrival() -> float:
        deadline = time.monotonic() + 60
        while unread and time.monotonic() < deadline:
            for file, offset in list(unread.items()):
                with file.open("rb") as transcript:
                    transcript.seek(offset)
                    if b'"kind":"peer"' in transcript.read():
                        del unread[file]
            time.sleep(0.004)
        return time.time()

    with ThreadPoolExecutor() as watcher:
        arrived = watcher.submit(arrival)
        shown = product.submit_dialog(screen.page, tell=True)
    if unread:
        raise TimeoutError("the notes did not arrive")
    bodies = [chat.received[-1]["body"] for chat in pair]
    return arrived.result() - screen.pressed(), all(any(text in body for text in shown) for body in bodies)


def idle(product: Product, screen: Screen, scale: float) -> float:
    """The share of a core used while nothing happens. A browser tidies up for a minute after a load."""
    everything = [product.process, screen.process]
    settle(everything, most=30)
    time.sleep(max(5, 55 * scale))
    return cpu_share(everything, max(5, 60 * scale))


def rounds(playwright, product: Product, day: Day, found: dict[str, list[float]]) -> Iterator[None]:
    """Add every figure for one board to `found`, pausing whenever nothing of it runs."""
    for _ in range(STARTS - 1):
        with ExitStack() as serving, Screen(playwright, product.profile) as screen:
            found["first"].append(start(product, screen, day.chats, day.cards, serving)[1])
        shutil.rmtree(product.data)
        shutil.rmtree(product.profile)
        yield

    with ExitStack() as serving, Screen(playwright, product.profile) as screen:
        found["first"].append(start(product, screen, day.chats, day.cards, serving)[1])
        product.open_dialog(screen.page, *day.pair)
        product.submit_dialog(screen.page, tell=False)
        screen.page.keyboard.press("Escape")
        settle([product.process, screen.process], most=30)
        retitle = [lambda mark, chat=chat: chat.meta("custom-title", customTitle=mark) for chat in day.chats]
        found["card"] = changes(screen, product.card, retitle)
        product.click_arrow(screen.page, *day.pair)
        screen.page.locator(product.message, has_text=day.newest).first.wait_for()
        found["conversation"] = changes(screen, product.message, [day.talk] * len(day.chats))
        screen.page.keyboard.press("Escape")
        found["server memory"].append(peak_bytes(product.process))
        found["tab memory"].append(screen.renderer_bytes())
        if isinstance(product, Talkboard):
            found["of which the worker"].append(screen.worker_bytes())
    yield

    pairs = itertools.pairwise([*day.real, day.real[0]])
    for _, pair in itertools.zip_longest(range(STARTS), pairs):
        with ExitStack() as serving, Screen(playwright, product.profile) as screen:
            painted, live = start(product, screen, day.chats, day.cards, serving)
            time.sleep(GLANCE_SECONDS)
            screen.watch("newest", product.message, day.newest)
            product.click_arrow(screen.page, *day.pair)
            click = screen.drawn("newest") - screen.pressed()
            screen.page.keyboard.press("Escape")
            time.sleep(GLANCE_SECONDS)
            screen.page.reload(wait_until="commit")
            reload = screen.drawn("painted") - screen.loaded()
            screen.drawn("live")
            for name, figure in {"painted": painted, "live": live, "click": click, "reload": reload}.items():
                found[name].append(figure)
            if not found["idle"]:
                found["idle"].append(idle(product, screen, min(day.scale, 1)))
            if pair:
                notes, exact = connect(product, screen, list(pair))
                found["notes"].append(notes)
                found["exact"].append(exact)
                if isinstance(product, Talkboard):
                    found["relay memory"] += map(peak_bytes, product.process.children())
                time.sleep(2 * MODEL_SECONDS)  # the peer's relay is still in its last turn
        yield


def table(ours: dict, peer: dict) -> list[tuple[str, str]]:
    """Both sets of figures, with ratios and goals."""

    def columns(*cells: str) -> str:
        return "".join(f"{cell:>14}" for cell in cells)

    rows = [("", columns("talkboard", "let-them-talk", "ratio", "goal"))]
    for label, name, summary, goal in ROWS:
        figures = [summary(side[name]) if side else None for side in (ours, peer)]
        write = "{:.2%}".format if name == "idle" else lambda seconds: f"{seconds * 1000:,.0f} ms"
        cells = ["" if figure is None else write(figure) for figure in figures]
        if ours and peer:
            ratio = figures[1] / figures[0] if figures[0] else float("inf")
            cells += [f"{ratio:.1f}x", f"{goal}x {'met' if ratio >= goal else 'MISSED'}"]
        rows.append((label, columns(*cells)))
    exact = ("" if not side else "yes" if all(side["exact"]) else "NO" for side in (ours, peer))
    rows.append(("notes arrive word for word", columns(*exact)))
    for name in ("server memory", "tab memory", "of which the worker", "relay memory"):
        peaks = (f"{max(side[name]) / MB:.0f} MB" if side.get(name) else "" for side in (ours, peer))
        rows.append((name, columns(*peaks)))
    return rows


def run(scale: float = 1, only: str | None = None) -> list[tuple[str, str]]:
    with (
        tempfile.TemporaryDirectory(prefix="bench") as scratch,
        MockApi(latency=MODEL_SECONDS) as api,
        Sandbox(Path(scratch), api.url) as sandbox,
        sync_playwright() as playwright,
    ):
        api.add(copy_peer_notes)
        sides = {"talkboard": Talkboard, "peer": Peer}
        products = {side: kind(sandbox) for side, kind in sides.items() if only in (None, side)}
        day = Day(sandbox, scale)
        found = {side: defaultdict(list) for side in sides}
        turns = (rounds(playwright, product, day, found[side]) for side, product in products.items())
        for _ in zip(*turns, strict=True):
            pass
        return table(*found.values())
