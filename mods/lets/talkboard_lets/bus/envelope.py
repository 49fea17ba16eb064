"""The envelope that every message travels in."""

import re
import secrets
import string
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec

from ..data import Json, Refusal

TYPE = re.compile(r"[a-z][a-z0-9_]*(\.[a-z][a-z0-9_]*){1,4}")
MAX_LABEL = 200

_HOST_ONLY = ("session.opened", "session.closed", "session.consent", "media.*", "host.*", "claude.*")
_BASE36 = string.digits + string.ascii_lowercase


class Command(msgspec.Struct):
    """What a caller asks to have sent down."""

    type: str
    data: Any = msgspec.field(default_factory=dict)
    to: str | None = None
    ack: bool | None = None
    ttl: Annotated[float, msgspec.Meta(ge=0, le=1e12)] | None = None
    re: str | None = None
    seq: int | None = None
    done: bool | None = None


def new_id(prefix: str, now: int) -> str:
    """An id that sorts by time."""
    clock = "".join(_BASE36[now // 36**place % 36] for place in reversed(range(10)))
    return f"{prefix}_{clock}{secrets.token_hex(5)}"


def up(sender: str, kind: str, data: Any, now: int) -> Json:
    """An event."""
    return {
        "lip": 1,
        "id": new_id("ev", now),
        "ts": now,
        "dir": "up",
        "from": sender,
        "type": kind,
        "data": data,
    }


def down(sender: str, command: Command, now: int) -> Json:
    """A command as the window sees it."""
    optional = {key: getattr(command, key) for key in ("ack", "ttl", "re", "seq", "done")}
    return {
        **up(sender, command.type, command.data, now),
        "id": new_id("cm", now),
        "dir": "down",
        **{key: value for key, value in optional.items() if value is not None},
    }


def from_page(raw: Any, sender: str, now: int) -> Json:
    """The event that a page posted. `sender` comes from its token, whatever the page claims."""
    if not isinstance(raw, dict) or raw.get("lip") != 1 or raw.get("dir") != "up":
        raise Refusal('an event needs lip 1 and dir "up"')
    kind = raw.get("type")
    if not _is_label(kind):
        raise Refusal(f"an event needs a type of 1 to {MAX_LABEL} characters")
    if matches(raw["type"].strip().lower(), _HOST_ONLY):
        raise Refusal(f"only the host raises {kind}")
    event = up(sender, raw["type"], raw.get("data", {}), now)
    event |= {key: raw[key] for key in ("id", "re") if _is_label(raw.get(key))}
    event |= {key: raw[key] for key in ("ts", "ttl") if type(raw.get(key)) in (int, float)}
    return event


def _is_label(value: Any) -> bool:
    return isinstance(value, str) and 0 < len(value) <= MAX_LABEL


def matches(kind: str, patterns: Sequence[str]) -> bool:
    """Whether a type is among exact names, `domain.*` and `*`. No patterns at all match everything."""
    return not patterns or any(
        pattern in (kind, "*") or (pattern.endswith(".*") and kind.startswith(pattern[:-1]))
        for pattern in patterns
    )


def compact(event: Json) -> Json:
    """An event in the short form that the model reads."""
    short = {"id": event["id"], "t": event["type"], "from": event["from"].removeprefix("unique:")}
    return short | {key: event[key] for key in ("ts", "data", "re") if key in event}
