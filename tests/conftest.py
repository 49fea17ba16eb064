"""Fixtures for every test. The rig is imported late, as the core's tests run in Pyodide too."""

import asyncio
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "talkboard", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("talkboard")

PLAYWRIGHT_LOOP = pytest.StashKey[asyncio.AbstractEventLoop]()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Playwright leaves its loop marked as running, which would fail `asyncio.run` in every later test."""
    if loop := item.config.stash.get(PLAYWRIGHT_LOOP, None):
        asyncio._set_running_loop(loop if "playwright" in item.fixturenames else None)


@pytest.fixture(scope="session")
def shared():
    """The folder of real transcripts and recordings, which lies beside the repository."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is absent: it holds third-party transcripts, which are not in the repository")
    return folder


@pytest.fixture
def api():
    """A mock model API."""
    from rig.mock_api import MockApi

    with MockApi() as mock:
        yield mock


@pytest.fixture
def sandbox(tmp_path, api):
    """A scratch home, for real chats that talk to `api` and for stand-ins."""
    from rig.chats import Sandbox

    with Sandbox(tmp_path, api.url) as box:
        yield box


@pytest.fixture(scope="session")
def playwright(pytestconfig):
    from playwright.sync_api import expect, sync_playwright

    from rig.browser import TIMEOUT

    expect.set_options(timeout=TIMEOUT)
    with sync_playwright() as driver:
        loop = pytestconfig.stash[PLAYWRIGHT_LOOP] = asyncio.get_running_loop()
        yield driver
        asyncio._set_running_loop(loop)


@pytest.fixture(scope="session")
def browser(playwright, pytestconfig):
    from rig.browser import chromium

    with playwright.chromium.launch(executable_path=chromium()) as launched:
        yield launched
        asyncio._set_running_loop(pytestconfig.stash[PLAYWRIGHT_LOOP])


@pytest.fixture
def new_page(browser):
    """Makes a page in a fresh context, with any context options.

    The test fails on a page error or a request to another host. One that expects some clears `page.faults`.
    """
    from rig.browser import TIMEOUT, VIEWPORT, watch

    pages = []
    with ExitStack() as contexts:

        def make(**options):
            context = contexts.enter_context(browser.new_context(**{"viewport": VIEWPORT} | options))
            context.set_default_timeout(TIMEOUT)
            page = context.new_page()
            page.faults = watch(context)
            pages.append(page)
            return page

        yield make
    assert [fault for page in pages for fault in page.faults] == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def axe():
    """`axe(page)` or `axe(page, selector)` fails on any accessibility violation."""
    from rig.browser import axe_violations

    def check(page, selector=None):
        violations = axe_violations(page, selector)
        assert not violations, "\n".join(violations)

    return check


@pytest.fixture
def board(sandbox):
    """The real `talkboard` command, serving the sandbox's project. `page.goto(board.url)` opens it."""
    from rig.bridge import Bridge

    with Bridge(sandbox.env, sandbox.project) as bridge:
        yield bridge
    assert "Traceback" not in bridge.errors, bridge.errors


@pytest.fixture
def world():
    """A simulated machine and bridge, for the core alone."""
    from rig.world import World

    return World()


@pytest.fixture
def view(world):
    """The project's board in that world, open in a simulated browser."""
    from rig.world import Board

    return Board(world.browser())
