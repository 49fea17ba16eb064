"""Ten times a busy day: 300 cards and 600 arrows, a 4 GB transcript, and 20,000 old ones."""

import os
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

import msgspec
from playwright.sync_api import sync_playwright

from bench.busy import start
from bench.history import MB, History, old_transcripts
from bench.products import Talkboard
from bench.screen import Screen, p95, peak_bytes, settle
from rig.chats import Sandbox
from rig.mock_api import MockApi
from rig.records import Transcript, new_id, slug
from talkboard_core.boards.document import Arrow, Board, arrow_id

FRAME_MS = 1000 / 60
PAN_FRAMES = 180
# Drags the board a little on every frame, so the pace is the page's own and not the driver's.
PAN = """async (frames) => {
  const pane = document.querySelector(".react-flow__pane");
  const { x, y, width, height } = pane.getBoundingClientRect();
  const mouse = (type, step) => pane.dispatchEvent(new MouseEvent(type, {
    bubbles: true, view: window, buttons: 1,
    clientX: x + width / 2 + 200 * Math.sin(step / 15), clientY: y + height / 2 + 100 * Math.sin(step / 10),
  }));
  const frame = () => new Promise(requestAnimationFrame);
  const times = [await frame()], places = new Set();
  mouse("mousedown", 0);
  for (let step = 1; step <= frames; step++) {
    mouse("mousemove", step);
    times.push(await frame());
    places.add(document.querySelector(".react-flow__viewport").style.transform);
  }
  mouse("mouseup", frames);
  if (places.size < frames / 2) throw new Error("the board did not pan");
  return times.slice(1).map((time, at) => time - times[at]);
}"""


@contextmanager
def fresh_board():
    with (
        tempfile.TemporaryDirectory(prefix="bench") as scratch,
        MockApi() as api,
        Sandbox(Path(scratch), api.url) as sandbox,
    ):
        yield sandbox, Talkboard(sandbox)


def memory(board: Talkboard, screen: Screen) -> str:
    sizes = {
        "bridge": peak_bytes(board.process),
        "worker": screen.worker_bytes(),
        "tab": screen.renderer_bytes(),
    }
    return ", ".join(f"{name} {size / MB:.0f} MB" for name, size in sizes.items())


def pan(screen: Screen) -> str:
    frames = screen.page.evaluate(PAN, PAN_FRAMES)
    late = sum(frame > 1.5 * FRAME_MS for frame in frames)
    return f"{late} of {len(frames)} frames late; median {median(frames):.1f} ms, p95 {p95(frames):.1f} ms"


def crowd(playwright, scale: float) -> list[tuple[str, str]]:
    count = max(10, round(300 * scale))
    with fresh_board() as (sandbox, board):
        chats = [sandbox.fake(f"chat-{number}") for number in range(count)]
        for chat in chats:
            History(chat).grow_to(0.2 * MB)
        with ExitStack() as serving, Screen(playwright, board.profile) as screen:
            start(board, screen, chats, count, serving)
            settle([board.process, screen.process], most=15)
        draw_arrows(board, 2)
        with ExitStack() as serving, Screen(playwright, board.profile) as screen:
            live = start(board, screen, chats, count, serving)[1]
            screen.page.locator("[data-arrow]").first.wait_for(state="attached")
            settle([board.process, screen.process], most=15)
            label = f"{count} cards and {2 * count} arrows"
            rows = [(f"{label}: start → live", f"{live * 1000:,.0f} ms"), ("  pan, all in view", pan(screen))]
            while not screen.page.locator('[data-detail="full"]').count():
                screen.page.get_by_role("button", name="Zoom in").click()
                time.sleep(0.3)
            settle([screen.process], most=5)
            return [*rows, ("  pan, close enough to read", pan(screen)), ("  memory", memory(board, screen))]


def draw_arrows(board: Talkboard, each: int) -> None:
    """Give every card of the stored board arrows to the next ones."""
    [path] = board.data.glob("documents/boards/*.json")
    stored = msgspec.json.decode(path.read_bytes(), type=Board)
    cards = list(stored.cards)
    for number, source in enumerate(cards):
        for target in (cards + cards)[number + 1 : number + 1 + each]:
            stored.arrows[arrow_id(source, target)] = Arrow(source, target, "review the schema")
    path.write_bytes(msgspec.json.encode(stored))


def ended_chat(sandbox: Sandbox, size: float, line: int) -> Transcript:
    """A transcript with a long line just before its last reply."""
    chat = Transcript(session_id=new_id(), cwd=str(sandbox.project))
    chat.path = sandbox.config / "projects" / slug(chat.cwd) / f"{chat.session_id}.jsonl"
    History(chat).grow_to(size)
    chat.result(chat.tool("Bash", command="cat build.log"), "x" * line, detail={"stdout": ""})
    chat.reply("The build passes.")
    chat.meta("ai-title", aiTitle="Its own title")
    return chat


def giant(playwright, scale: float) -> list[tuple[str, str]]:
    with (
        fresh_board() as (sandbox, board),
        ExitStack() as serving,
        Screen(playwright, board.profile) as screen,
    ):
        small = [ended_chat(sandbox, 0.2 * MB, 100) for _ in range(3)]
        large = ended_chat(sandbox, 4000 * MB * scale, 16 * MB)
        os.sync()
        start(board, screen, [sandbox.fake("first")], 1, serving)
        settle([board.process, screen.process], most=10)

        def resumed(chat: Transcript) -> float:
            time.sleep(0.3)
            screen.watch("card", f'[data-card="{chat.session_id}"]', "Its own title")
            started = time.time()
            sandbox.fake("resumed", session_id=chat.session_id, titled=False, nameSource="derived")
            return (screen.drawn("card") - started) * 1000

        usual, slow = median(map(resumed, small)), resumed(large)
        reading = settle([board.process, screen.process], most=60)
        label = f"a {large.path.stat().st_size / 1e9:.1f} GB transcript with a 16 MB line"
        return [
            (f"{label}: resumed → card", f"{slow:,.0f} ms (a small one: {usual:,.0f} ms)"),
            ("  then busy for", f"{reading:.1f} s"),
            ("  memory", memory(board, screen)),
        ]


def archive(playwright, scale: float) -> list[tuple[str, str]]:
    count = round(20_000 * scale)
    with fresh_board() as (sandbox, board):
        chats = [sandbox.fake(f"chat-{number}") for number in range(5)]

        def starting() -> tuple[float, str]:
            with ExitStack() as serving, Screen(playwright, board.profile) as screen:
                live = start(board, screen, chats, len(chats), serving)[1] * 1000
                settle([board.process, screen.process], most=10)
                return live, memory(board, screen)

        starting()
        without = median(starting()[0] for _ in range(3))
        old_transcripts(sandbox.config, sandbox.project, count)
        os.sync()
        times, memories = zip(*(starting() for _ in range(3)), strict=True)
        return [
            (
                f"{count:,} old transcripts: start → live",
                f"{median(times):,.0f} ms (with none: {without:,.0f} ms)",
            ),
            ("  memory", memories[-1]),
        ]


def run(scale: float = 1) -> list[tuple[str, str]]:
    with sync_playwright() as playwright:
        return [row for part in (crowd, giant, archive) for row in part(playwright, scale)]
