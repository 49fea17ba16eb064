"""A browser with a lasting profile, and the clocks and meters that the benchmarks read."""

import json
import statistics
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from rig.browser import VIEWPORT, chromium

STOPWATCH = (Path(__file__).parent / "stopwatch.js").read_text()
PATIENCE = 45_000


class Screen:
    """One run of the browser. Times are Unix seconds."""

    def __init__(self, playwright, profile: Path) -> None:
        self.context = playwright.chromium.launch_persistent_context(
            profile, executable_path=chromium(), viewport=VIEWPORT
        )
        self.context.set_default_timeout(PATIENCE)
        self.page = self.context.pages[0]
        self.page.add_init_script(STOPWATCH)
        children = psutil.Process().children(recursive=True)
        # Its helpers have the option too, and come later in the list.
        self.process = next(child for child in children if f"--user-data-dir={profile}" in _options(child))
        settle([self.process], most=5)

    def __enter__(self):
        return self

    def __exit__(self, kind, error, _) -> None:
        if isinstance(error, Exception):
            path = Path(tempfile.gettempdir()) / "talkboard-bench-failure.png"
            with suppress(Exception):
                self.page.screenshot(path=path, timeout=10_000)
                error.add_note(f"The page is shown in {path}")
        self.context.close()

    def watch(self, name: str, selector: str, text: str = "", count: int = 1, *, on_load=False) -> None:
        """Look out for `count` elements that hold `text`: from now, or in each page that loads."""
        wanted = {"selector": selector, "text": text, "count": count}
        script = f"stopwatch.watch({json.dumps(name)}, {json.dumps(wanted)})"
        (self.page.add_init_script if on_load else self.page.evaluate)(script)

    def drawn(self, name: str) -> float:
        """When what was watched for was first painted."""
        at = self.page.evaluate("([name, timeout]) => stopwatch.drawn(name, timeout)", [name, PATIENCE])
        if at is None:
            raise TimeoutError(f"{name!r} was never drawn")
        return at / 1000

    def pressed(self) -> float:
        """When the pointer last went down."""
        return self.page.evaluate("stopwatch.pressed()") / 1000

    def loaded(self) -> float:
        """When the present page began to load."""
        return self.page.evaluate("Date.now() - performance.now()") / 1000

    def worker_bytes(self) -> int:
        """The shared worker's heap, its buffers and Python's memory, which never shrinks."""
        session = self.context.browser.new_browser_cdp_session()
        targets = session.send("Target.getTargets")["targetInfos"]
        worker = next(target for target in targets if target["type"] == "shared_worker")
        attached = session.send("Target.attachToTarget", {"targetId": worker["targetId"], "flatten": False})
        heard = []
        session.on("Target.receivedMessageFromTarget", lambda event: heard.append(event["message"]))

        def ask(method, **params):
            heard.clear()
            message = json.dumps({"id": 1, "method": method, "params": params})
            session.send("Target.sendMessageToTarget", {**attached, "message": message})
            while not (answers := [answer for answer in map(json.loads, heard) if "id" in answer]):
                self.page.wait_for_timeout(20)
            return answers[0]["result"]

        heap = ask("Runtime.getHeapUsage")
        python = ask("Runtime.evaluate", expression="pythonBytes()")["result"]["value"]
        session.detach()
        return heap["totalSize"] + heap["backingStorageSize"] + python

    def renderer_bytes(self) -> int:
        """The peak of the process that holds the page, and its worker if it has one."""
        children = self.process.children(recursive=True)
        return max(peak_bytes(child) for child in children if "--type=renderer" in _options(child))


def _options(process: psutil.Process) -> list[str]:
    with suppress(psutil.Error):
        return " ".join(process.cmdline()).split()
    return []


def cpu_seconds(roots: list[psutil.Process]) -> float:
    """Used so far by these processes and their children, living or ended."""
    total = 0.0
    for process in (process for root in roots for process in (root, *root.children(recursive=True))):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def cpu_share(roots: list[psutil.Process], seconds: float) -> float:
    """The fraction of a core that they use in the next `seconds`."""
    before = cpu_seconds(roots)
    time.sleep(seconds)
    return (cpu_seconds(roots) - before) / seconds


def settle(roots: list[psutil.Process], most: float) -> float:
    """Wait until they are quiet, or for `most` seconds. Returns how long that took."""
    started = time.monotonic()
    while cpu_share(roots, 0.5) > 0.1 and time.monotonic() - started < most:
        pass
    return time.monotonic() - started


def peak_bytes(process: psutil.Process) -> int:
    """The most that it has had resident, or where the system does not say, what it has now."""
    with suppress(OSError):
        return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
    return process.memory_info().rss


def p95(samples: list[float]) -> float:
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]
