"""Edits as records. Replaying them merges two browsers' work, and their inverses undo them."""

from collections.abc import Iterable
from typing import Any, Literal

import msgspec


class Change(msgspec.Struct, frozen=True, array_like=True):
    """An edit at a path of keys. One whose parent is gone does nothing, and so does a repeat."""

    op: Literal["put", "add", "drop"]
    path: tuple[str, ...]
    value: Any = None


def put(*path: str, value: object) -> Change:
    """Set a value."""
    return Change("put", path, msgspec.to_builtins(value))


def add(*path: str, value: object) -> Change:
    """Set a value unless there is one. With no path, make the document."""
    return Change("add", path, msgspec.to_builtins(value))


def drop(*path: str) -> Change:
    """Remove a value. With no path, delete the document."""
    return Change("drop", path)


def apply(document: Any, changes: Iterable[Change]) -> tuple[Any, list[Change]]:
    """The changed document, and the changes that take it back. `document` is left as it was."""
    root: dict[str, Any] = {} if document is None else {"": document}
    copies: dict[int, object] = {}
    inverse: list[Change] = []
    for change in changes:
        *parents, key = ("", *change.path)
        node = root
        for parent in parents:
            if not isinstance(child := node.get(parent), dict):
                break
            if id(child) not in copies:
                child = node[parent] = dict(child)
                copies[id(child)] = child
            node = child
        else:
            before = Change("put", change.path, node[key]) if key in node else Change("drop", change.path)
            if change.op == "drop" and key in node:
                del node[key]
            elif change.op != "drop" and (
                key not in node or (change.op == "put" and node[key] != change.value)
            ):
                node[key] = change.value
            else:
                continue
            inverse.append(before)
    return root.get(""), inverse[::-1]
