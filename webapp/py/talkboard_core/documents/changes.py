"""Edits as records. Replaying them merges two browsers' work, and their inverses undo them."""

from collections.abc import Iterable
from typing import Any, Literal

import msgspec

WRITERS = 50  # how many a document remembers


class Change(msgspec.Struct, frozen=True, array_like=True):
    """An edit at a path of keys. One whose parent is gone does nothing, and so does a repeat."""

    op: Literal["put", "add", "drop"]
    path: tuple[str, ...]
    value: Any = None


class Edit(msgspec.Struct, frozen=True, array_like=True):
    """Changes that one run of the core made together.

    A document's `applied` has each writer's last serial. So an edit whose save was never answered is not
    made a second time, over what someone else has done since.
    """

    writer: str
    serial: int
    changes: list[Change]


def _applied(document: dict[str, Any] | None) -> dict[str, int]:
    found = document.get("applied") if document else None
    return {key: last for key, last in found.items() if type(last) is int} if isinstance(found, dict) else {}


def unapplied(edits: list[Edit], document: dict[str, Any] | None) -> list[Edit]:
    """The edits that a document has not had."""
    applied = _applied(document)
    return [edit for edit in edits if edit.serial > applied.get(edit.writer, 0)]


def applied_with(edits: list[Edit], document: dict[str, Any] | None) -> dict[str, Any]:
    """The field by which a document tells that it has had these edits too."""
    latest = {edit.writer: edit.serial for edit in edits}
    earlier = [item for item in _applied(document).items() if item[0] not in latest]
    return {"applied": dict([*earlier, *latest.items()][-WRITERS:])}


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
