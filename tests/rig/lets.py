"""Drives the lets engine as a chat does, over standard input and output, in a scratch home.

    with Engine(tmp_path) as engine:
        opened = engine.call("open", unique="graph")
        page.goto(opened["url"])
        engine.event("lip.ready")

The engine's "system browser" only notes the address it was given: `engine.launched_url()` returns it.
That is how a test plays the person on the consent page.
"""

import html
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx

from talkboard_lets.plugin import pin

COMMAND = [sys.executable, "-m", "talkboard_lets"]
PATIENCE = 90
PLUGIN = Path(__file__).resolve().parents[2] / "mods" / "lets"
TOOL = "mcp__plugin_lets_lets__"


def eventually(probe, what):
    """Poll `probe` until it returns something truthy, and return that."""
    deadline = time.monotonic() + PATIENCE
    while not (found := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return found


def write_unique(parent, name, files=None, **fields):
    """Make a valid unique in `parent/name`. `fields` go into its manifest."""
    manifest = {"lip": 1, "name": name, "version": "1.0.0", "title": name.title(), "entry": "index.html"}
    manifest |= {"domains": [name.replace("-", "_")], **fields}
    files = {"unique.json": json.dumps(manifest), manifest["entry"]: f"<!doctype html><h1>{name}</h1>"} | (
        files or {}
    )
    for relative, content in files.items():
        path = Path(parent, name, relative)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    return Path(parent, name)


def git(repo, *args):
    """Run git in `repo`, with no settings but its own."""
    identity = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "init.defaultBranch=main",
    ]
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    done = subprocess.run(
        ["git", *identity, *args], cwd=repo, env=env, capture_output=True, text=True, check=True
    )
    return done.stdout.strip()


def commit(repo):
    """Commit all of `repo`, making it a repository if need be, and return the commit's hash."""
    git(repo, "init", "-q")
    git(repo, "add", "-A")
    git(repo, "commit", "-qm", "change")
    return git(repo, "rev-parse", "HEAD")


def write_store(folder, entries):
    """Make or update a local store whose index lists `entries`, each like {name, repo, sha}."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "index.json").write_text(json.dumps({"lip": 1, "store": folder.name, "uniques": entries}))
    commit(folder)
    return folder


def copy_plugin(folder):
    """The plugin as it is installed, in `folder`."""
    for name in (".claude-plugin", "hooks", "skills"):
        shutil.copytree(PLUGIN / name, folder / name)
    shutil.copy(PLUGIN / ".mcp.json", folder)
    pin(folder)
    return folder


def chat_with_plugin(sandbox, *args):
    """Start a real chat that may use every lets tool, as `chat.call(TOOL + "open", …)`, in ~/.lets."""
    plugin = sandbox.home / "lets-plugin"
    if not plugin.exists():
        copy_plugin(plugin)
    chat = sandbox.start("--plugin-dir", str(plugin), "--allowedTools", TOOL.rstrip("_"), *args)

    def engine_is_up():
        statuses = sandbox.home.glob(".lets/status/*.json")
        return any(json.loads(path.read_text())["chatPid"] == chat.pid for path in statuses)

    chat.wait_until(engine_is_up, "the lets engine")
    return chat


def tool_result(chat, tool, meanwhile=None, /, **arguments):
    """Have a real chat call a lets tool, and return the JSON that its model got back."""

    def results():
        contents = (record["message"]["content"] for record in chat.records if record["type"] == "user")
        blocks = (block for content in contents if isinstance(content, list) for block in content)
        return [block["content"] for block in blocks if block["type"] == "tool_result"]

    before = len(results())
    chat.call(TOOL + tool, **arguments)
    if meanwhile:
        meanwhile()
    content = chat.wait_until(lambda: results()[before:], f"the result of {tool}")[0]
    chat.wait_until(lambda: chat.entry.get("status") == "idle", "the turn to end")
    assert isinstance(content, list), content
    return json.loads(content[0]["text"])


class Engine:
    """One engine process. Two that are given the same `scratch` share a LETS_HOME, as two chats do."""

    def __init__(self, scratch, env=None, command=COMMAND):
        scratch = Path(scratch).resolve()
        self.home = scratch / "lets"
        self.uniques = self.home / "uniques"
        self.project = scratch / "project"
        self.project.mkdir(parents=True, exist_ok=True)
        self._launches = scratch / f"launches-{time.monotonic_ns()}"
        self._launches.touch()
        self._launches_seen = 0
        browser = self._launches.with_suffix(".sh")
        browser.write_text(f'#!/bin/sh\necho "$(cat "$LETS_HOME/run/${{1##*/}}")" >> "{self._launches}"\n')
        browser.chmod(0o755)
        self.env = {
            "PATH": os.defpath,
            "HOME": str(scratch / "home"),
            "CLAUDE_CONFIG_DIR": str(scratch / "home" / ".claude"),
            "LETS_HOME": str(self.home),
            "BROWSER": str(browser),
            "LANG": "C.UTF-8",
            **(env or {}),
        }
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=self.project, env=self.env)
        self.pid = self.process.pid
        self.http = httpx.Client(timeout=PATIENCE, trust_env=False, verify=False)
        self._ids = itertools.count(1)
        self._waiting = {}
        self._writing = threading.Lock()
        threading.Thread(target=self._read, daemon=True).start()
        hello = {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "rig", "version": "1"},
        }
        self.greeting = self.request("initialize", hello).result(PATIENCE)
        self.notify("notifications/initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        """End the engine as a chat does, by closing its input."""
        self.http.close()
        self.process.stdin.close()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                message = json.loads(line)
                if future := self._waiting.pop(message.get("id"), None):
                    future.set_result(message.get("result", message))
        for future in self._waiting.values():
            future.set_exception(EOFError("the engine ended"))

    def notify(self, method, params=None, **fields):
        """Send a JSON-RPC message."""
        message = {"jsonrpc": "2.0", "method": method, "params": params or {}, **fields}
        with self._writing:
            self.process.stdin.write(json.dumps(message).encode() + b"\n")
            self.process.stdin.flush()

    def request(self, method, params=None):
        """Send a JSON-RPC request, and return a future of its result."""
        future = Future()
        future.id = next(self._ids)
        self._waiting[future.id] = future
        self.notify(method, params, id=future.id)
        return future

    def start(self, tool, /, **arguments):
        """Call a tool without waiting. Returns a future of its JSON result."""
        outcome = Future()

        def unwrap(done):
            try:
                assert not done.result().get("isError"), done.result()
                outcome.set_result(json.loads(done.result()["content"][0]["text"]))
            except Exception as error:
                outcome.set_exception(error)

        request = self.request("tools/call", {"name": tool, "arguments": arguments})
        outcome.id = request.id
        request.add_done_callback(unwrap)
        return outcome

    def call(self, tool, /, **arguments):
        """Call a tool, and return its JSON result."""
        return self.start(tool, **arguments).result(PATIENCE + 30)

    def event(self, kind):
        """Wait for the next event of one type, and return it. Other events stay unread."""
        events = self.call("listen", types=[kind], max=1, wait_ms=PATIENCE * 1000)["events"]
        assert events, f"no {kind} arrived"
        return events[0]

    def window(self, unique, **arguments):
        """Open a window, to be played without a browser."""
        return Window(self.http, self.call("open", unique=unique, **arguments))

    def launched_url(self):
        """Wait for the engine to open the person's browser once more, and return where it points."""
        lines = eventually(
            lambda: self._launches.read_text().split("\n")[self._launches_seen : -1], "a browser"
        )
        self._launches_seen += 1
        return html.unescape(re.search(r'url=([^"]+)', lines[0])[1])

    def answer_consent(self, agree=True, url=None):
        """Answer the next consent page without a browser, and return its HTML."""
        url = url or self.launched_url()
        origin, page = url.partition("/ask/")[0], self.http.get(url).text
        form = {
            "proof": re.search(r'name="proof" value="([^"]+)', page)[1],
            "choice": "yes" if agree else "no",
        }
        self.http.post(f"{origin}/answer", data=form, headers={"origin": origin}).raise_for_status()
        return page

    def as_host(self, method, path, **options):
        """Make a request as a local program that has read the run file."""
        run = json.loads((self.home / "run" / f"host-{self.pid}.json").read_text())
        url = f"http://127.0.0.1:{run['port']}{path}"
        return self.http.request(method, url, headers={"x-lets-token": run["token"]}, **options)

    def status(self):
        """The status file, or {} while there is none."""
        path = self.home / "status" / f"{self.pid}.json"
        return json.loads(path.read_text()) if path.exists() else {}

    def command(self, *args):
        """Run `talkboard lets ARGS…` beside this engine."""
        options = {"cwd": self.project, "env": self.env, "stdin": subprocess.DEVNULL, "timeout": PATIENCE}
        return subprocess.run([*COMMAND, *map(str, args)], capture_output=True, text=True, **options)


class Window:
    """What a page does, in plain HTTP."""

    def __init__(self, http, opened):
        assert "url" in opened, opened
        self.http, self.opened, url = http, opened, urlsplit(opened["url"])
        fragment = parse_qs(url.fragment)
        self.id, self.token, self.origin = fragment["w"][0], fragment["t"][0], f"http://{url.netloc}"

    def request(self, method, path, params=None, headers=None, **options):
        """Make a request with this window's id and token."""
        params, headers = {"w": self.id} | (params or {}), {"x-lets-token": self.token} | (headers or {})
        return self.http.request(method, self.origin + path, params=params, headers=headers, **options)

    def emit(self, kind, data=None, **fields):
        """Post one event, and return the host's answer."""
        event = {"lip": 1, "dir": "up", "type": kind, "data": data or {}, **fields}
        return self.request("POST", "/lip/event", content=json.dumps(event)).json()

    @contextmanager
    def stream(self):
        """Connect. Yields `take(type=None)`, which returns the next command, or the next of that type."""
        with self.http.stream(
            "GET", f"{self.origin}/lip/stream", params={"w": self.id, "t": self.token}
        ) as response:
            response.raise_for_status()
            commands = (json.loads(line[6:]) for line in response.iter_lines() if line.startswith("data: "))
            yield lambda kind=None: next(command for command in commands if kind in (None, command["type"]))
