"""JSON as it crosses the engine's edges, the clock, and the one error that users are meant to see."""

import json
import time
from typing import Any, TypeVar

import msgspec

Json = dict[str, Any]
T = TypeVar("T")

KIB = 1024
MIB = 1024 * KIB
MAX_DEPTH = 200


class Refusal(Exception):
    """An expected failure. It reaches the caller as `{error, **details}`."""

    def __init__(self, error: str, status: int = 400, **details: Any) -> None:
        super().__init__(error)
        self.status = status
        self.body: Json = {"error": error, **details}


def now_ms() -> int:
    """Unix time in milliseconds."""
    return time.time_ns() // 1_000_000


def encode(value: Any, indent: int | None = None) -> bytes:
    """UTF-8 JSON. Half an emoji, which pages do send, stays the escape it arrived as."""
    separators = None if indent else (",", ":")
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent, separators=separators)
    return text.encode("utf-8", "backslashreplace")


def decode(raw: bytes) -> Any:
    """Parse JSON, with or without a BOM. Raises ValueError for anything `encode` could not write back."""
    try:
        value = json.loads(raw)
    except RecursionError:
        raise ValueError(f"nested more than {MAX_DEPTH} deep") from None
    level = [value]
    for _ in range(MAX_DEPTH):
        if any(type(item) is float and item - item != 0 for item in level):
            raise ValueError("a number is not finite")
        level = [
            child
            for item in level
            if type(item) in (dict, list)
            for child in (item.values() if type(item) is dict else item)
        ]
        if not level:
            return value
    raise ValueError(f"nested more than {MAX_DEPTH} deep")


def shaped(value: Any, shape: type[T], what: str) -> T:
    """`value` as `shape`. A null field counts as absent, and "5" as 5, since models write both."""
    if isinstance(value, dict):
        value = {key: item for key, item in value.items() if item is not None}
    try:
        return msgspec.convert(value, shape, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Refusal(f"bad {what}: {error}") from None


def clamp(value: T, low: T, high: T) -> T:
    """`value`, held between `low` and `high`."""
    return max(low, min(high, value))  # type: ignore[call-overload,no-any-return]
