"""The difference between two values of a topic, as changes that the view applies in order.

`["set", path, value]`, `["drop", path]` and `["splice", path, start, count, items]`.
"""

from typing import Any

import msgspec

Path = tuple[str | int, ...]


def diff(old: Any, new: Any, path: Path = ()) -> list[tuple[Any, ...]]:
    """The changes that turn `old` into `new`."""
    if old is new or old == new:
        return []
    if type(old) is type(new):
        if isinstance(new, msgspec.Struct):
            fields = new.__struct_fields__
            return [c for f in fields for c in diff(getattr(old, f), getattr(new, f), (*path, f))]
        if isinstance(new, dict):
            changes: list[tuple[Any, ...]] = [("drop", (*path, key)) for key in old if key not in new]
            for key, value in new.items():
                if key not in old:
                    changes.append(("set", (*path, key), value))
                elif old[key] is not value:
                    changes += diff(old[key], value, (*path, key))
            return changes
        if isinstance(new, list):
            return _diff_lists(old, new, path)
    return [("set", path, new)]


def _diff_lists(old: list[Any], new: list[Any], path: Path) -> list[tuple[Any, ...]]:
    # A window that slid along, such as "the newest 50", loses items at its start.
    if old and new and old[0] != new[0] and new[0] in old:
        gone = old.index(new[0])
        return [("splice", path, 0, gone, []), *_diff_lists(old[gone:], new, path)]
    shared = min(len(old), len(new))
    head = next((i for i in range(shared) if old[i] != new[i]), shared)
    tail = next((i for i in range(shared - head) if old[-1 - i] != new[-1 - i]), shared - head)
    paired = shared - tail
    changes = [c for i in range(head, paired) for c in diff(old[i], new[i], (*path, i))]
    if len(old) != len(new):
        changes.append(("splice", path, paired, len(old) - shared, new[paired : len(new) - tail]))
    return changes
