"""Launching a team of eight, until its master has asked the model for its first turn."""

import json
import statistics
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import sync_playwright

from bench.products import Peer, Product, Talkboard
from bench.screen import Screen, cpu_seconds, settle
from rig.chats import Sandbox, wait_for
from rig.mock_api import MockApi

AGENTS = 8
ROUNDS = 5
WRITING_SECONDS = 5  # nobody has a team written sooner, and a first visit stores the app meanwhile
GOAL = "Tidy the shop"

Parts = dict[str, str]  # prompts by role
Press = Callable[[], float]  # launches the team, and says when


def prepare_talkboard(product: Product, screen: Screen, parts: Parts) -> Press:
    """Fill in the dialog."""
    page = screen.page
    page.get_by_role("button", name="New team").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Goal").fill(GOAL)
    for number, (role, prompt) in enumerate(parts.items(), 1):
        row = dialog.get_by_role("group", name=f"Agent {number}", exact=True)
        if not row.count():
            dialog.get_by_role("button", name="Add an agent").click()
        row.get_by_label("Role").fill(role)
        row.get_by_label("Prompt").fill(prompt)

    def press() -> float:
        dialog.get_by_role("button", name="Start master").click()
        return screen.pressed()

    return press


def prepare_peer(product: Product, screen: Screen, parts: Parts) -> Press:
    """The press sends what its dialog sends, which spares it the page's share of the time."""
    [board] = product.data.glob("boards/*.json")
    team = {
        "name": "shop",
        "prompt": GOAL,
        "folder": str(product.sandbox.project),
        "permissionMode": "manual",
        "agents": [{"role": role, "prompt": prompt} for role, prompt in parts.items()],
    }
    url = f"http://127.0.0.1:{product.port}/api/board/{board.stem}/launch-team"
    request = urllib.request.Request(url, json.dumps(team).encode(), {"X-Let-Them-Talk": "1"})

    def press() -> float:
        pressed = time.time()
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()
        return pressed

    return press


def master_asked(api: MockApi, parts: Parts) -> float | None:
    """Only the master's first request holds every agent's part."""
    masters = (
        one for one in api.requests if one.tools and all(part in one.prompt for part in parts.values())
    )
    return next((request.received_at for request in masters), None)


def cpu_used(product: Product, screen: Screen) -> dict[str, float]:
    """Seconds so far. The server's children that have ended were `claude` commands."""
    server, agents = product.process.cpu_times(), product.sandbox.processes()
    tops = [process for process in agents if process.parent() not in agents]
    return {
        "Claude Code": cpu_seconds(tops) + server.children_user + server.children_system,
        "browser": cpu_seconds([screen.process]),
        "server": server.user + server.system,
    }


def measure(playwright, kind: type[Product], prepare, parts: Parts) -> dict[str, float]:
    """One launch in a fresh home, so that Claude Code's supervisor starts cold: its time, and its CPU."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        MockApi(latency=1) as api,
        Sandbox(Path(scratch), api.url) as sandbox,
    ):
        product = kind(sandbox)
        with product.serving() as url, Screen(playwright, product.profile) as screen:
            screen.page.goto(url)
            time.sleep(WRITING_SECONDS)
            press = prepare(product, screen, parts)
            settle([screen.process, product.process], most=10)
            before, pressed = cpu_used(product, screen), press()
            asked = wait_for(lambda: master_asked(api, parts), "the master's first request", 180)
            used = {who: seconds - before[who] for who, seconds in cpu_used(product, screen).items()}
            assert sum(entry.get("kind") == "bg" for entry in sandbox.registry()) == len(parts) + 1
            return {"time": asked - pressed} | used


def run(scale: float = 1, only: str | None = None) -> list[tuple[str, str]]:
    agents = min(16, max(2, round(AGENTS * scale)))
    parts = {f"role{number}": f"Do part number {number} of it" for number in range(1, agents + 1)}
    sides = {"talkboard": (Talkboard, prepare_talkboard), "peer": (Peer, prepare_peer)}
    samples = {side: [] for side in sides if only in (None, side)}
    with sync_playwright() as playwright:
        for _ in range(max(1, round(ROUNDS * scale))):
            for side, launches in samples.items():
                launches.append(measure(playwright, *sides[side], parts))
    rows, times = [], {}
    for side, launches in samples.items():
        seconds = [launch["time"] for launch in launches]
        medians = {name: statistics.median(launch[name] for launch in launches) for name in launches[0]}
        times[side] = medians.pop("time")
        spread = f"{times[side]:.2f} s median ({min(seconds):.2f} to {max(seconds):.2f})"
        rows.append((f"{agents} agents, {sides[side][0].name}", spread))
        rows.append(("  CPU meanwhile", ", ".join(f"{who} {used:.2f} s" for who, used in medians.items())))
    if len(times) == 2:
        rows.append(("times faster (goal: 2)", f"{times['peer'] / times['talkboard']:.1f}"))
    return rows
