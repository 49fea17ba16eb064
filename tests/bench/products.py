"""Starting and driving the two boards: talkboard, and let-them-talk as the baseline."""

import json
import re
import socket
import subprocess
import sys
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from rig.chats import Sandbox
from rig.mock_api import Request, tool_use

PEER = "let-them-talk==0.4.0"
BIN = Path(sys.executable).parent


class Product:
    """A server on one port, with its own data folder and browser profile."""

    name: str
    card: str  # selectors
    message: str

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.data = sandbox.home / f"{self.name}-data"
        self.profile = sandbox.home.parent / f"{self.name}-profile"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Run the command, and give the address of the project's board."""
        command, env = self.command()
        with subprocess.Popen(
            command, env=self.sandbox.env | env, stdout=subprocess.PIPE, text=True
        ) as server:
            self.process = psutil.Process(server.pid)
            try:
                urls = (found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
                yield self.board_at(next(urls))
            finally:
                server.terminate()

    def command(self) -> tuple[list, dict[str, str]]:
        raise NotImplementedError

    def board_at(self, printed: str) -> str:
        return printed

    def open_dialog(self, page, source: str, target: str) -> None:
        raise NotImplementedError

    def click_arrow(self, page, source: str, target: str) -> None:
        raise NotImplementedError

    def submit_dialog(self, page, tell: bool) -> list[str]:
        """Press Connect. Returns the texts that the dialog showed."""
        dialog = page.get_by_role("dialog")
        for box in dialog.get_by_role("checkbox", name=re.compile("^Tell")).all():
            box.set_checked(tell)
        shown = dialog.locator("textarea").evaluate_all("boxes => boxes.map(box => box.value)")
        dialog.get_by_role("button", name="Connect", exact=True).click()
        return list(filter(None, shown))


class Talkboard(Product):
    name = "talkboard"
    card = "[data-card]"
    message = "[data-message]"

    def command(self):
        options = [self.sandbox.project, "--no-open", "--port", str(self.port)]
        return [BIN / "talkboard", *options], {"TALKBOARD_DATA": str(self.data)}

    def open_dialog(self, page, source, target):
        page.locator(f'[data-card="{source}"] [data-handle]').click()
        page.locator(f'[data-card="{target}"]').click()
        page.get_by_role("dialog").get_by_role("checkbox").first.wait_for()

    def click_arrow(self, page, source, target):
        page.locator(f'[data-arrow="{source}>{target}"]').click()


class Peer(Product):
    """Its cards may lie outside the window, so its dialog is opened and its arrow pressed by script."""

    name = "let-them-talk"
    card = "#nodes .node"
    message = ".talk .msg"

    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__(sandbox)
        self._venv = sandbox.home.parent / "peer-venv"
        subprocess.run([_newer_python(), "-m", "venv", "--without-pip", self._venv], check=True)
        pip = [sys.executable, "-m", "pip", "--python", self._venv / "bin/python"]
        installed = subprocess.run([*pip, "install", "-q", PEER], capture_output=True, text=True)
        if installed.returncode:
            raise RuntimeError(f"{PEER} could not be installed:\n{installed.stderr}")

    def command(self):
        env = {"LTT_PORT": str(self.port), "LTT_DATA": str(self.data)}
        return [self._venv / "bin/let-them-talk", "--no-open"], env

    def board_at(self, printed):
        if not any(self.data.glob("boards/*.json")):  # what its first dialog does
            body = json.dumps({"folder": str(self.sandbox.project)}).encode()
            request = urllib.request.Request(f"{printed}/api/boards", body, {"X-Let-Them-Talk": "1"})
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()
        return printed

    def open_dialog(self, page, source, target):
        page.evaluate("([source, target]) => openConnectDialog(source, target)", [source, target])

    def click_arrow(self, page, source, target):
        page.locator(".wire-label").first.dispatch_event("pointerdown")


def copy_peer_notes(request: Request):
    """The mock model's part in the peer's relay: a perfect copy of each note."""
    items = re.findall(r"^TO: (.*?)\nBEGIN\n(.*?)\nEND$", request.prompt, re.MULTILINE | re.DOTALL)
    return [tool_use("SendMessage", {"to": to, "message": note}) for to, note in items]


def _newer_python() -> str:
    """The peer needs Python 3.12."""
    if sys.version_info >= (3, 12):
        return sys.executable
    if found := sorted(Path.home().glob(".pyenv/versions/3.1[2-9]*/bin/python")):
        return str(found[0])
    asked = subprocess.run([BIN / "uv", "python", "find", ">=3.12"], capture_output=True, text=True)
    if asked.returncode:
        raise RuntimeError(f"{PEER} needs Python 3.12 or later: install it, or pass --only talkboard.")
    return asked.stdout.strip()
