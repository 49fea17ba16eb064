"""The lets engine: start-up, idle cost, the prompt hook, and the way from a click to Claude and back."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from rig.browser import chromium
from rig.lets import Engine, copy_plugin, write_unique

ROUNDS = 100
STARTS = 7
IDLE_SECONDS = 10
PAGE = '<!doctype html><body data-unique="bench"><button>Go</button><p></p><script type="module" src="a.js">'
SCRIPT = """
import { Lets } from "/sdk/lets-client.js";
import { Shell } from "/sdk/lets-shell.js";

const lets = Lets.connect();
Shell.mount(lets);
const now = () => performance.timeOrigin + performance.now();
document.querySelector("button").onclick = (event) =>
  lets[window.method]("bench.click", { at: performance.timeOrigin + event.timeStamp });
lets.on("bench.show", ({ text }) => {
  document.querySelector("p").textContent = text;
  document.body.offsetHeight;
  const laidOut = now();
  requestAnimationFrame(() => lets.emitNow("bench.shown", { laidOut, frame: now() }));
});
"""


def now_ms() -> float:
    return time.time() * 1000


def spread(samples: list[float]) -> str:
    return f"{statistics.median(samples):.1f} ms median, {statistics.quantiles(samples, n=20)[-1]:.1f} ms p95"


def start_up(scratch: Path) -> str:
    samples = []
    for _ in range(STARTS):
        began = now_ms()
        with Engine(scratch) as engine:
            engine.request("tools/list").result()
            samples.append(now_ms() - began)
    return f"{statistics.median(samples):.0f} ms median"


def idle(engine: Engine) -> str:
    process = psutil.Process(engine.pid)
    time.sleep(2)
    before = sum(process.cpu_times()[:2])
    time.sleep(IDLE_SECONDS)
    used = sum(process.cpu_times()[:2]) - before
    return f"{process.memory_info().rss / 1e6:.0f} MB, {used * 1000:.0f} ms of CPU in {IDLE_SECONDS} s"


def hook(engine: Engine, command: str, before=lambda: None) -> str:
    samples, env = [], engine.env | {"CLAUDE_PID": str(os.getpid())}
    for _ in range(30):
        expected = before()
        began = now_ms()
        done = subprocess.run(command, shell=True, env=env, input=b"{}", capture_output=True, check=True)
        samples.append(now_ms() - began)
        assert bool(done.stdout) == bool(expected)
    return spread(samples)


def click_to_listen(engine: Engine, page, method: str) -> str:
    page.evaluate("method => { window.method = method }", method)
    box, samples = page.locator("button", has_text="Go").bounding_box(), []
    for _ in range(ROUNDS):
        listening = engine.start("listen", types=["bench.click"], wait_ms=30_000)
        listening.add_done_callback(
            lambda done: samples.append(now_ms() - done.result()["events"][0]["data"]["at"])
        )
        time.sleep(0.07)  # a person's pace, and time for the wait to begin
        page.mouse.click(box["x"] + 5, box["y"] + 5)
        listening.result()
    return spread(samples)


def send_to_screen(engine: Engine) -> list[tuple[str, str]]:
    laid_out, frames = [], []
    for number in range(ROUNDS):
        time.sleep(0.03 + number % 17 / 1000)  # out of step with the display
        began = now_ms()
        engine.call("send", commands=[{"type": "bench.show", "data": {"text": str(number)}}])
        shown = engine.event("bench.shown")["data"]
        laid_out.append(shown["laidOut"] - began)
        frames.append(shown["frame"] - began)
    return [("send to the page, laid out", spread(laid_out)), ("send to its next frame", spread(frames))]


def run() -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        scratch = Path(name)
        hooks = json.loads((copy_plugin(scratch / "plugin") / "hooks/hooks.json").read_text())
        command = hooks["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"]
        rows = [("start-up to the tool list", start_up(scratch))]
        with Engine(scratch) as engine:
            engine.request("tools/list").result()
            rows += [("idle, no window", idle(engine)), ("prompt hook, no window", hook(engine, command))]
            write_unique(engine.uniques, "bench", {"index.html": f"{PAGE}</script>", "a.js": SCRIPT})
            began = now_ms()
            window = engine.window("bench")
            rows.append(("first open", f"{now_ms() - began:.0f} ms"))
            rows.append(("prompt hook, with an event", hook(engine, command, lambda: window.emit("bench.x"))))
            with playwright.chromium.launch(executable_path=chromium()) as browser:
                page = browser.new_page()
                page.goto(window.opened["url"])
                engine.event("lip.ready")
                rows.append(("idle, with a window", idle(engine)))
                for method in ("emitNow", "emit"):
                    rows.append((f"click to listen, by {method}", click_to_listen(engine, page, method)))
                return rows + send_to_screen(engine)


if __name__ == "__main__":
    for what, figure in run():
        print(f"{what:30} {figure}")
