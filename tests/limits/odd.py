"""Odd values, and documents with some of them put in."""

import json
import os
from copy import deepcopy
from functools import reduce
from operator import getitem

from hypothesis import note, settings
from hypothesis import strategies as st

NUMBERS = [0, -1, 0.5, 2**53, 2**63, -(2**63), 10**30, 1e308]
TIMES = ["0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59.999Z", "1970-01-01T00:00:00Z"]
TEXTS = ["", " ", "\n", "\0", "/", "..", "\ud83d", "é" * 5000, "uds:", "a>b", "<", "{}", *TIMES]
OTHERS = [None, True, [], [None], [[]], [""], [{}], {}, {"": None}, {"type": "text"}]
SEEDS = st.integers(0, 2**32)


def paths(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [found for key, item in items for found in ((*path, key), *paths(item, (*path, key)))]


def bent(value, dice, count):
    """A copy with some values missing or odd, mostly of the type that belongs there."""
    value = json.loads(json.dumps(value))
    for _ in range(count):
        *parents, last = dice.choice(paths(value))
        node = reduce(getitem, parents, value)
        alike = {str: TEXTS, int: NUMBERS}.get(type(node[last]), OTHERS)
        node[last] = deepcopy(dice.choice(dice.choice([alike, alike, NUMBERS + TEXTS + OTHERS])))
        note(f"{[*parents, last]} = {node[last]!r:.60}")
        if dice.random() < 0.1:
            del node[last]
    return value


def examples(count):
    """Settings for `count` examples, or FUZZ_TIMES as many. Those follow --hypothesis-seed."""
    times = int(os.environ.get("FUZZ_TIMES") or 1)
    return settings(max_examples=count * times, derandomize=times == 1)
