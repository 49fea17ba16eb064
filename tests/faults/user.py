"""One user's browser, which can be made to lose its worker, its tab and its sense of time."""

import json
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.sync_api import Error

from rig.browser import VIEWPORT, chromium, watch
from rig.chats import wait_for

HAND = (Path(__file__).parent / "hand.js").read_text()
PATIENCE = 90_000
DEATHS_A_PAGE = 3  # a page gives up on a worker that keeps stopping, and has to be reloaded
FUSE = "(globalThis.fuse = new BroadcastChannel('fuse')).onmessage = () => close(); 0"
SHIFT = "globalThis.realNow ??= Date.now; Date.now = () => realNow() + %d; 0"


class Refused(Exception):
    """The core said no."""


class User:
    """A Chromium of its own, with its storage on disk."""

    def __init__(self, playwright, profile, url):
        self.context = playwright.chromium.launch_persistent_context(
            profile, executable_path=chromium(), viewport=VIEWPORT
        )
        self.context.set_default_timeout(PATIENCE)
        self.context.add_init_script(HAND)
        self.faults = watch(self.context)
        children = psutil.Process().children(recursive=True)
        self.process = next(child for child in children if f"--user-data-dir={profile}" in _options(child))
        self.url = url
        self.open()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()

    def open(self):
        """Open a new tab in place of the last one."""
        old, self.page, self._deaths = self.context.pages, self.context.new_page(), 0
        for page in old:
            page.close()
        self.page.goto(self.url)

    def pause(self, milliseconds):
        self.page.wait_for_timeout(milliseconds)

    def wait(self, *states):
        wait_for(lambda: self._ask(None, 1000).get("status") in states, f"a worker that is {states}", 90)

    def see(self, topic, **args):
        reply = self._ask({"op": "watch", "key": "seen", "topic": topic, "args": args})
        assert reply["op"] == "patch", (topic, reply)
        return reply["changes"][0][2]

    def do(self, intent, **args):
        reply = self._ask({"op": "do", "id": 1, "intent": intent, "args": args})
        if reply["op"] == "failed":
            raise Refused(reply["message"])
        assert reply["op"] == "done", (intent, reply)
        return reply["value"]

    def begin(self, intent, **args):
        """Send an intent and do not wait. `answers` tells how it ended."""
        request = {"op": "do", "id": 1, "intent": intent, "args": args}
        self.page.evaluate("asked => { hand.begun.push(hand.ask(...asked)) }", [request, PATIENCE])

    def answers(self):
        """The replies to what this tab has begun, in order."""
        return self.page.evaluate("Promise.all(hand.begun.splice(0))")

    def send_off(self, name, intent, **args):
        """`begin`, for slow work that several faults may hit. `errands` tells how it ended."""
        request = {"op": "do", "id": 1, "intent": intent, "args": args}
        script = "([name, ...asked]) => { hand.errands.push(Promise.all([name, hand.ask(...asked)])) }"
        self.page.evaluate(script, [name, request, 2 * PATIENCE])

    def errands(self):
        """The replies by name, unless the tab has gone since."""
        return dict(self.page.evaluate("Promise.all(hand.errands.splice(0))"))

    def kept(self):
        return self.page.evaluate("hand.kept()")

    def drawn(self):
        return self.page.evaluate("hand.drawn()")

    def kill_worker(self):
        """DevTools has let go by then: a worker that ends under it may be started again paused."""
        self.in_worker("Runtime.evaluate", expression=FUSE)
        self.page.evaluate("new BroadcastChannel('fuse').postMessage(0)")
        self._deaths += 1

    def revive_worker(self):
        """Wait for the page to start another, and reload it before it would give up."""
        if self._deaths >= DEATHS_A_PAGE:
            self.open()

    def kill_tab(self):
        """Kill the processes that hold the page and its worker, as the system does when memory runs out."""
        renderers = [
            child
            for child in self.process.children(recursive=True)
            if "--type=renderer" in _options(child) and "--top-chrome-webui" not in _options(child)
        ]
        with suppress(Error), self.page.expect_event("crash"):
            for renderer in renderers:
                with suppress(psutil.NoSuchProcess):
                    renderer.kill()
        # Until the browser has reaped its spare one it may give that to a new tab, which then never opens.
        wait_for(lambda: not any(each.is_running() for each in renderers), "the browser to notice")
        self.open()

    def shift_clock(self, milliseconds):
        self.in_worker("Runtime.evaluate", expression=SHIFT % milliseconds)

    def worker(self):
        """The running worker's own id, or None. DevTools may give a new worker the id of the last."""
        return self._ask(None, 5000).get("worker")

    def _worker_target(self):
        session = self.context.browser.new_browser_cdp_session()
        targets = session.send("Target.getTargets")["targetInfos"]
        session.detach()
        return next((target["targetId"] for target in targets if target["type"] == "shared_worker"), None)

    def in_worker(self, method, **params):
        """Give the worker a DevTools command."""
        worker = wait_for(self._worker_target, "a worker")
        session, heard = self.context.browser.new_browser_cdp_session(), []
        session.on("Target.receivedMessageFromTarget", lambda got: heard.append(json.loads(got["message"])))
        session.on("Target.detachedFromTarget", lambda _: heard.append({"id": 1}))
        attached = session.send("Target.attachToTarget", {"targetId": worker, "flatten": False})
        message = json.dumps({"id": 1, "method": method, "params": params})
        session.send("Target.sendMessageToTarget", {**attached, "message": message})

        def answer():
            self.pause(1)
            return next((each for each in heard if "id" in each), None)

        result = wait_for(answer, f"the worker to answer {method}").get("result")
        session.send("Target.detachFromTarget", attached)
        session.detach()
        return result

    def _ask(self, request, patience=PATIENCE):
        return self.page.evaluate("asked => hand.ask(...asked)", [request, patience])


def _options(process):
    with suppress(psutil.Error):
        return " ".join(process.cmdline()).split()
    return []
