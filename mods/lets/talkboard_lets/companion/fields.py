"""Reading the companion's JSON files, which people also edit by hand."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

from ..data import Json, Refusal, decode
from ..home import editing, read_json

_KINDS: dict[type, str] = {str: "a text", list: "a list", dict: "an object"}


def is_number(value: Any) -> bool:
    """Whether a JSON value is a number of a size worth doing sums with."""
    return type(value) in (int, float) and abs(value) < 1e15


def _complete(stored: Json, defaults: Json) -> list[str]:
    """Put the default in place of each field that is missing or of the wrong kind, and name the latter."""
    wrong = []
    for key, default in defaults.items():
        value = typed = stored.get(key)
        if is_number(default) and isinstance(value, str):
            with suppress(ValueError):
                value = decode(value.encode())
        if not (is_number(value) if is_number(default) else default is None or type(value) is type(default)):
            wrong += [f"{key} must be {_KINDS.get(type(default), 'a number')}"] if typed is not None else []
            value = deepcopy(default)
        elif isinstance(default, dict):
            wrong += [f"{key}.{below}" for below in _complete(stored[key], default)]
        stored[key] = value
    return wrong


class Document:
    """A JSON file with a default for every field."""

    defaults: Json

    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> Json:
        """The content. What is damaged reads as its default, so windows still open, and is never edited."""
        stored: Json = {}
        with suppress(Refusal):
            stored = read_json(self.path)
        with suppress(Refusal):
            self._checked(stored)
        return stored

    def problems(self) -> list[str]:
        """Why the file, or a part of it, reads as the defaults."""
        try:
            self._checked(read_json(self.path))
        except Refusal as refusal:
            return [str(refusal)]
        return []

    @contextmanager
    def edit(self) -> Iterator[Json]:
        """The content, to change under the lock."""
        with editing(self.path) as stored:
            yield self._checked(stored)

    def _checked(self, stored: Json) -> Json:
        stored.pop("version", None)
        if wrong := _complete(stored, self.defaults):
            raise Refusal(f"in {self.path}, {', '.join(wrong)}. Repair or delete it.", 500)
        return stored
