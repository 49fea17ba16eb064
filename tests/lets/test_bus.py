"""The bus without I/O: nothing is lost silently, repeated or reordered."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkboard_lets.bus import envelope, windows
from talkboard_lets.bus.envelope import Command
from talkboard_lets.bus.ring import MAX_CURSORS, Ring
from talkboard_lets.data import MIB, Refusal
from talkboard_lets.manifest import Unique

UNIQUE = Unique(Path("/demo"), "user", "demo", {}, [])
KINDS = ("a.one", "a.two", "b.one")


def add(ring, kind, data=None, now=0, sender="unique:demo#w"):
    ring.add(envelope.up(sender, kind, data, now), now)


def data_of(batch):
    return [event["data"] for event in batch.events]


steps = st.lists(
    st.tuples(st.just("add"), st.sampled_from(KINDS), st.integers(0, 600))
    | st.tuples(
        st.sampled_from(["claude", "hook", "late"]),
        st.sampled_from([[], ["a.*"], ["b.one"]]),
        st.integers(1, 4),
    ),
    max_size=60,
)


@given(steps)
def test_each_event_is_read_once_or_reported_lost(steps):
    ring, added = Ring(max_events=6, max_bytes=2500), []
    seen = {"claude": [], "hook": [], "late": []}
    lost = dict.fromkeys(seen, 0)
    for action, what, amount in [*steps, *((name, [], 200) for name in seen)]:
        if action == "add":
            add(ring, what, [len(added), "x" * amount])
            added.append(what)
            assert len(ring.entries) <= 6 and ring.size <= 2500
            continue
        batch = ring.read(action, amount, what)
        numbers = [number for number, _ in data_of(batch)]
        assert numbers == sorted(numbers) and len(numbers) <= amount
        assert all(envelope.matches(added[number], what) for number in numbers)
        assert action != "hook" or not set(numbers) & set(seen["claude"])
        seen[action] += numbers
        lost[action] += batch.lost
    for name, numbers in seen.items():
        assert len(set(numbers)) == len(numbers)
        told = set(numbers) | (set(seen["claude"]) if name == "hook" else set())
        assert len(told) + lost[name] == len(added)
        for kind in KINDS:
            of_kind = [number for number in numbers if added[number] == kind]
            assert of_kind == sorted(of_kind)


def test_a_burst_of_changes_is_coalesced_until_someone_reads():
    ring = Ring()
    for number, now in enumerate((0, 100, 600)):
        add(ring, "graph.changed", number, now)
    add(ring, "graph.changed", "other window", 610, sender="unique:demo#v")
    assert data_of(ring.read("other", 50)) == [1, 2, "other window"]
    add(ring, "graph.changed", 3, 620)
    assert data_of(ring.read("claude", 50)) == [1, 2, "other window", 3]


def test_the_last_word_on_focus_comes_last():
    ring = Ring()
    for kind in ("session.focus", "session.blur", "session.focus"):
        add(ring, kind)
    assert [event["type"] for event in ring.read("claude", 9).events] == ["session.blur", "session.focus"]


def test_a_read_is_limited_by_bytes_but_always_makes_progress():
    ring = Ring()
    for data in ("x" * MIB, "small"):
        add(ring, "a.one", data)
    first = ring.read("claude", 50)
    assert (len(first.events), first.pending, first.cursor) == (1, 1, 1)
    assert data_of(ring.read("claude", 50)) == ["small"]


def test_cursors_are_capped():
    ring = Ring()
    for number in range(MAX_CURSORS - 2):
        ring.read(f"c{number}", 1)
    with pytest.raises(Refusal, match="cursors"):
        ring.read("one more", 1)


@given(
    st.lists(
        st.tuples(st.sampled_from(["post", "post", "take", "toggle"]), st.sampled_from([0, 10, 31_000])),
        max_size=50,
    )
)
def test_each_command_is_delivered_once_in_order_and_in_time_or_counted(steps):
    table, now, sent, got, stream = windows.Windows(), 0, 0, [], None
    window = table.create(UNIQUE, "w", now)
    for action, ms in steps:
        if action == "post":
            result = table.post(envelope.down("claude", Command("a.b", sent, ttl=ms), now), "w")
            sent += bool(result["delivered"] or result["queued"])
        elif action == "toggle":
            stream = table.disconnect(window, stream, now) if stream else table.connect(window, now)
        elif stream:
            for command in (json.loads(parcel.raw) for parcel in stream.take(now)):
                assert not command["ttl"] or now - command["ts"] <= command["ttl"]
                got.append(command["data"])
        now += ms
        table.sweep(now)
    assert got == sorted(set(got))
    assert len(got) + table.dropped.total() + len((stream or window.backlog).parcels) == sent


def test_queues_are_capped_by_count_and_bytes():
    table = windows.Windows()
    window = table.create(UNIQUE, "w", 0)
    for number in range(windows.MAX_QUEUED + 5):
        table.post(envelope.down("claude", Command("a.b", number), 0), "w")
    assert table.dropped == {"overflow": 5}
    for number in range(8):
        table.create(UNIQUE, f"w{number}", 0)
    for _ in range(9):
        table.post(envelope.down("claude", Command("a.b", "x" * MIB), 0), None)
    assert window.backlog.size <= windows.MAX_QUEUED_BYTES
    assert sum(each.backlog.size for each in table.open.values()) <= windows.MAX_ALL_QUEUED_BYTES


def test_windows_that_never_open_do_not_pile_up():
    table = windows.Windows()
    for _ in range(400):
        table.create(UNIQUE, None, 0)
    assert (len(table.open), len(table.forgotten)) == (64, 256)
    assert table.sweep(windows.NEVER_OPENED_MS) == []
    assert not table.open and table.next_expiry() is None


def test_a_window_is_forgotten_after_the_grace_period_and_a_sleeping_tab_can_return():
    table = windows.Windows()
    window = table.create(UNIQUE, "w", 0)
    table.disconnect(window, table.connect(window, 0), 5)
    assert table.sweep(windows.GRACE_MS) == []
    assert table.sweep(windows.GRACE_MS + 5) == [window]
    assert table.targets("w") == []
    table.connect(table.by_token(window.token), 99_000)
    assert table.targets("unique:demo") == [window]
