"""The graph unique with 1,000 nodes: loading, layouts, and frames while it is dragged, panned and zoomed."""

import statistics
import tempfile
import time

from playwright.sync_api import sync_playwright

from rig.browser import chromium
from rig.lets import Engine

NODES = 1000
RECORD_FRAMES = """() => {
  const gaps = (window.gaps = []);
  let last;
  const tick = (now) => {
    if (last) gaps.push(now - last);
    last = now;
    if (window.gaps === gaps) requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
}"""
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def run(scale: float = 1) -> list[tuple[str, str]]:
    count, rows = max(30, round(NODES * scale)), []
    nodes = [
        {"id": f"n{i}", "label": f"Node {i}", "kind": ("idea", "step", "data")[i % 3]} for i in range(count)
    ]
    edges = [{"from": f"n{i - (1 if i % 3 else 3)}", "to": f"n{i}"} for i in range(1, count)]
    with tempfile.TemporaryDirectory() as scratch, Engine(scratch) as engine, sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium()).new_page()
        page.goto(engine.call("open", unique="graph")["url"])
        engine.event("lip.ready")

        def command(kind, **data):
            started = time.perf_counter()
            engine.call("send", ack=True, commands=[{"type": f"graph.{kind}", "data": data}])
            page.evaluate(PAINTED)
            label = f"{kind} {data.get('mode', '')}".strip()
            rows.append((label, f"{(time.perf_counter() - started) * 1000:.0f} ms"))
            page.wait_for_timeout(1500)

        def gesture(name, step):
            page.evaluate(RECORD_FRAMES)
            for index in range(90):
                step(index)
            gaps = sorted(
                page.evaluate("() => { const gaps = window.gaps; window.gaps = null; return gaps; }")
            )
            rate, slow = 1000 / statistics.mean(gaps), gaps[-len(gaps) // 20]
            rows.append((name, f"{rate:.0f} frames a second, p95 {slow:.0f} ms"))

        def drag(name, x, y, button):
            page.mouse.move(x, y)
            page.mouse.down(button=button)
            gesture(name, lambda index: page.mouse.move(x + 2 * index, y + index))
            page.mouse.up(button=button)

        command("load", graph={"nodes": nodes, "edges": edges})
        for mode in ("radial", "tree", "grid"):
            command("layout", mode=mode)
        middle = f"n{count // 2 + 10}"
        command("node.set", id=middle, patch={"label": "Middle"})
        for view in ("all in view", "close up"):
            box = page.locator(f"[data-node={middle}]").bounding_box()
            drag(f"drag, {view}", box["x"] + 8, box["y"] + 5, "left")
            drag(f"pan, {view}", 500, 300, "middle")
            gesture(f"zoom, {view}", lambda index: page.mouse.wheel(0, -8 if index < 45 else 8))
            command("focus", ids=[middle])
    return rows
