"""Browsers that edit one document while calls, replies and pushes are late or lost, in every order."""

import itertools
from collections import deque

import msgspec
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from faults.ledger import Ledger
from rig.world import Board, World
from talkboard_core.documents import Documents, put
from talkboard_core.kernel import Core, Refused
from talkboard_core.kernel.effects import CacheGet, CachePut, Fault, Post
from talkboard_core.plans import Plans
from talkboard_wire import codec
from talkboard_wire.documents import DOCUMENT_BYTES, Document, Save, Saved
from talkboard_wire.session import Hello, Synced


class Page(msgspec.Struct):
    version: int = 1
    a: str | None = None
    b: str | None = None


class Disk:
    def __init__(self):
        self.serial = itertools.count()
        self.browsers = []
        self.store(b'{"version": 1}')

    def store(self, data):
        self.document = Document("page", data, str(next(self.serial)))
        for browser in self.browsers:
            browser.pushes.append(self.document)

    @property
    def fields(self):
        page = msgspec.json.decode(self.document.data, type=Page)
        return {"a": page.a, "b": page.b}


class Browser:
    """Each method is one thing that can happen next."""

    def __init__(self, disk):
        self.disk, self.cache = disk, {}
        disk.browsers.append(self)
        self.crash()

    def crash(self):
        self.core = Core(0, lambda: f"{next(self.disk.serial):x}".ljust(32, "-"), [Documents])
        self.page = self.core[Documents].open("page", Page)
        self.calls, self.replies = deque(), deque()
        self._run()
        self.reconnect()

    def reconnect(self):
        self.core.lost()
        for id, _ in (*self.calls, *self.replies):
            self.core.replied(id, 0, b"")
        self.calls, self.replies, self.pushes = deque(), deque(), deque()
        self._run()
        self.core.opened()
        opening = (Hello("stream", "0", "/", "/", "linux", []), self.disk.document, Synced())
        self.core.streamed(b"".join(map(codec.frame, opening)))
        self.core.now += 1000
        self._run()

    def edit(self, key, value):
        self.page.edit([put(key, value=value)])
        self._run()

    def arrive(self):
        if self.calls:
            id, save = self.calls.popleft()
            if won := save.etag == self.disk.document.etag:
                self.disk.store(save.data)
            self.replies.append((id, Saved(won, self.disk.document)))

    def reply(self):
        if self.replies:
            id, saved = self.replies.popleft()
            self.core.replied(id, 200, msgspec.msgpack.encode(saved))
            self._run()

    def push(self):
        if self.pushes:
            self.core.streamed(codec.frame(self.pushes.popleft()))
            self._run()

    def finish(self):
        while self.calls or self.replies or self.pushes:
            self.push(), self.arrive(), self.reply()

    def _run(self):
        while effects := self.core.effects():
            for effect in effects:
                match effect:
                    case Post(id, _, body):
                        self.calls.append((id, msgspec.msgpack.decode(body, type=Save)))
                    case CacheGet(id, key):
                        self.core.replied(id, 200 if self.cache.get(key) else 404, self.cache.get(key))
                    case CachePut(key, data):
                        self.cache[key] = data
                    case Fault(text):
                        raise AssertionError(text)


STEPS = ["a", "a", "b", "arrive", "arrive", "reply", "push", "finish", "reconnect", "crash"]
OVERRULED_UNAWARES = [(0, "a"), (0, "arrive"), (1, "push"), (1, "a"), (1, "finish")]


@given(st.lists(st.tuples(st.integers(0, 1), st.sampled_from(STEPS)), min_size=15, max_size=60))
@example([*OVERRULED_UNAWARES, (0, "reconnect")])
@example([*OVERRULED_UNAWARES, (0, "crash")])
@example([*OVERRULED_UNAWARES, (0, "push"), (0, "push"), (0, "reply"), (0, "b")])
@settings(max_examples=200)
def test_no_edit_is_lost_and_none_is_made_twice(steps):
    disk, ledger = Disk(), Ledger()
    browsers = [Browser(disk), Browser(disk)]
    for number, (who, step) in enumerate(steps):
        if step in ("a", "b"):
            ledger.begin(step, who, f"edit {number}").confirmed = True
            browsers[who].edit(step, f"edit {number}")
        else:
            getattr(browsers[who], step)()
        ledger.seen_on_disk(disk.fields)
    for browser in browsers * 2:
        browser.finish()
    ledger.settle(disk.fields)
    for browser in browsers:
        assert browser.page.get() == Page(**disk.fields)
        assert not any(browser.cache.values())


def test_a_backup_that_is_put_back_shows():
    browser = Browser(disk := Disk())
    browser.edit("a", "old"), browser.finish()
    backup = disk.document.data
    browser.edit("a", "new"), browser.finish()
    disk.store(backup)
    browser.finish()
    assert browser.page.get().a == "old"


def test_an_unsaved_edit_keeps_any_number_that_json_can_hold():
    browser = Browser(disk := Disk())
    browser.edit("mine", 10**30), browser.crash(), browser.finish()
    assert msgspec.json.decode(disk.document.data)["mine"] == 10**30


def test_a_plan_that_a_new_bridge_does_not_know_is_no_longer_running():
    world = World()
    view = Board(world.browser())
    view.connect(world.chat("alice"), world.chat("bob"), source_note="Hello.")
    [plan] = view.browser.core[Plans].all()
    world.stop()
    del world.state[plan.id]
    world.now += 8 * 24 * 3600 * 1000
    world.start()
    assert view.browser.core[Plans].all() == []


def test_the_record_of_saved_edits_is_bounded():
    browser = Browser(disk := Disk())
    for number in range(300):
        browser.edit("a", str(number)), browser.finish(), browser.crash()
    assert len(disk.document.data) < 2000


@pytest.mark.parametrize(
    ("value", "data", "cause"),
    [("x", b"{", "cannot be read"), ("x" * DOCUMENT_BYTES, None, "over 16 MB")],
    ids=["damaged", "too large"],
)
def test_an_edit_that_cannot_be_saved_says_why_and_is_kept(value, data, cause):
    browser = Browser(disk := Disk())
    browser.edit("a", value)
    saved = browser.core.spawn(browser.page.saved())
    if data:
        disk.store(data)
    browser.finish(), browser._run()
    assert isinstance(saved.error, Refused) and cause in str(saved.error)
    assert any(browser.cache.values())
