"""Bridges in scratch homes that have no Claude Code, only files like its own."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from starlette.routing import Route

from rig.bridge import Bridge
from rig.fakes import FakeChat
from talkboard import server
from talkboard.settings import Settings
from talkboard.static import AppFiles


class Home:
    """A scratch home. Its PATH holds a `claude` that only tells its version."""

    def __init__(self, folder, cleanup):
        self.path = folder.resolve()
        self.config = self.path / ".claude"
        self.project = self.path / "project"
        self.project.mkdir()
        self.env = {
            "HOME": str(self.path),
            "PATH": str(self.path / "bin"),
            "CLAUDE_CONFIG_DIR": str(self.config),
        }
        self.program("claude", "echo '2.1.358 (Claude Code)'")
        self._cleanup = cleanup

    def program(self, name, script):
        file = self.write(f"bin/{name}", f"#!/bin/sh\nPATH={os.defpath}\n{script}\n")
        file.chmod(0o755)
        return file

    def write(self, path, content):
        file = self.path / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def chat(self, name, **options):
        chat = FakeChat(options.pop("config", self.config), options.pop("cwd", self.project), name, **options)
        self._cleanup.callback(chat.kill)
        return chat

    def bridge(self, env=(), **options):
        bridge = Bridge(self.env | dict(env), self.project, **options)
        self._cleanup.callback(lambda: no_traceback(bridge))
        return self._cleanup.enter_context(bridge)


def no_traceback(bridge):
    assert "Traceback" not in bridge.errors, bridge.errors


@pytest.fixture
def home(tmp_path):
    with ExitStack() as cleanup:
        yield Home(tmp_path, cleanup)


@pytest.fixture(scope="module")
def shared_home(tmp_path_factory):
    with ExitStack() as cleanup:
        yield Home(tmp_path_factory.mktemp("home"), cleanup)


@pytest.fixture(scope="module")
def running(shared_home):
    """One bridge for a whole module. Its config folder does not exist when it starts."""
    return shared_home.bridge()


@pytest.fixture
def client(running):
    client = running.client()
    yield client
    client.close()


@pytest.fixture
def stream(client):
    return client.stream()


@pytest.fixture
def routes(home):
    """The paths that the real apps serve, on the port and on the Unix socket."""

    async def assemble():
        bridge = server.Bridge(Settings.read(home.env | {"TALKBOARD_DATA": "~/data"}))
        await bridge.context.stop()
        *public, files = bridge.public._app.routes
        assert isinstance(files.app, AppFiles) and all(isinstance(route, Route) for route in public)
        return SimpleNamespace(
            public=[route.path for route in public], local=[route.path for route in bridge.local.routes]
        )

    return in_own_loop(assemble())


def in_own_loop(coroutine):
    """Playwright keeps a loop running in the main thread, once any test has used it."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


@pytest.fixture(name="in_own_loop")
def in_own_loop_fixture():
    return in_own_loop
