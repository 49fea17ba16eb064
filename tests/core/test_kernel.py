"""Reactive state, patches, change records and lenient JSON."""

import itertools
import json

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from rig.world import patched
from talkboard_core.documents.changes import Change, apply
from talkboard_core.kernel import Core, Table, Value, lenient, memo, resource
from talkboard_core.kernel.patches import diff

keys = st.sampled_from("abc")
values = st.recursive(
    st.none() | st.integers(2, 5),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(keys, inner),
    max_leaves=12,
)
changes = st.lists(
    st.builds(
        Change,
        st.sampled_from(["put", "add", "drop"]),
        st.lists(keys, min_size=1, max_size=3).map(tuple),
        values,
    ),
    max_size=8,
)


@given(values, values)
def test_patches_turn_the_old_value_into_the_new(old, new):
    value = json.loads(json.dumps(old))
    for change in json.loads(msgspec.json.encode(diff(old, new))):
        value = patched(value, change)
    assert value == new


def test_a_sliding_window_sends_only_what_is_new():
    assert diff([1, 2, 3], [2, 3, 4]) == [("splice", (), 0, 1, []), ("splice", (), 2, 0, [4])]


@given(st.dictionaries(keys, values), changes)
def test_the_inverse_of_changes_takes_them_back(document, changes):
    before = json.dumps(document)
    changed, inverse = apply(document, changes)
    assert json.dumps(document) == before
    assert apply(changed, inverse)[0] == document


@given(
    st.lists(st.sampled_from(["\ud83d", "\ude00", "😀", "\\", "\\ud83d", "u", '"']), max_size=8).map("".join)
)
def test_lone_surrogates_become_replacement_characters(text):
    expected = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    assert lenient.decode(msgspec.json.Decoder(str), json.dumps(text).encode()) == expected


@given(st.lists(st.tuples(keys, st.none() | st.integers(0, 3)), max_size=20))
def test_a_reaction_always_sees_what_a_fresh_computation_would(writes):
    core, table, seen = Core(0, str), Table(), []

    @memo
    def parity(key):
        return (table.get(key) or 0) % 2

    @memo
    def picked():
        return (parity("b") if parity("a") else parity("c")), len(table.keys())

    core.react(lambda: seen.append(picked()))
    rows = {}
    for key, value in writes:
        table.set(key, value)
        rows[key] = value
        assert core.effects() == []
        odd = {key: (rows.get(key) or 0) % 2 for key in "abc"}
        assert seen[-1] == (odd["b" if odd["a"] else "c"], sum(v is not None for v in rows.values()))
    assert all(one != next_one for one, next_one in itertools.pairwise(seen))


def test_a_memo_that_reads_another_both_directly_and_indirectly_stays_alive():
    core, switch, number, seen = Core(0, str), Value(0), Value(0), []
    inner = memo(lambda: number.get())
    middle = memo(lambda: inner())
    outer = memo(lambda: (switch.get() * 0, middle() // 10, inner() // 10))
    core.react(lambda: seen.append(outer()[1]))
    for value in (0, 1, 10):
        switch.set(value)
        number.set(value)
        core.effects()
    assert seen == [0, 1]


def test_a_resource_lasts_as_long_as_something_reads_it():
    core, wanted, events = Core(0, str), Value("a"), []

    @resource
    def opened(name):
        events.append(f"open {name}")
        return type("Handle", (), {"close": lambda _: events.append(f"close {name}")})()

    stop = core.react(lambda: opened(wanted.get()))
    core.effects()
    wanted.set("b")
    core.effects()
    stop()
    assert events == ["open a", "open b", "close a", "close b"]
