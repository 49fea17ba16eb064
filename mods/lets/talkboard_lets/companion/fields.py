"""Reading the companion's JSON files, which people also edit by hand."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

from ..data import Json, Refusal, decode
from ..home import editing, read_json


def is_number(value: Any) -> bool:
    """Whether a JSON value is a number of a size worth doing sums with."""
    return type(value) in (int, float) and abs(value) < 1e15


def _complete(stored: Json, defaults: Json) -> Json:
    """Put the default in place of each field that is missing or of the wrong kind."""
    for key, default in defaults.items():
        value = stored.get(key)
        if is_number(default) and isinstance(value, str):
            with suppress(ValueError):
                value = decode(value.encode())
        if not (is_number(value) if is_number(default) else default is None or type(value) is type(default)):
            stored[key] = deepcopy(default)
        elif isinstance(default, dict):
            _complete(stored[key], default)
        else:
            stored[key] = value
    return stored


class Document:
    """A JSON file with a default for every field."""

    defaults: Json

    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> Json:
        """The content. A damaged file reads as the defaults, so windows still open, and is never edited."""
        stored: Json = {}
        with suppress(Refusal):
            stored = read_json(self.path)
        stored.pop("version", None)
        return _complete(stored, self.defaults)

    def problems(self) -> list[str]:
        """Why the file reads as the defaults, if it does."""
        try:
            read_json(self.path)
        except Refusal as refusal:
            return [str(refusal)]
        return []

    @contextmanager
    def edit(self) -> Iterator[Json]:
        """The content, to change under the lock."""
        with editing(self.path) as stored:
            stored.pop("version", None)
            yield _complete(stored, self.defaults)
