"""JSON decoding that survives half an emoji."""

import re
from itertools import accumulate
from typing import TypeVar

import msgspec

T = TypeVar("T")

MAX_DEPTH = 500  # in a browser, running out of stack is no RecursionError: it ends the worker
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[{]}"))

# Escaped backslashes and whole pairs are matched too, so that neither is taken for a lone surrogate.
_ESCAPE = re.compile(rb"\\(?:\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(u[dD][89a-fA-F]\w\w))")


def _too_deep(data: bytes) -> bool:
    if len(data) <= MAX_DEPTH or data.count(b"[") + data.count(b"{") <= MAX_DEPTH:
        return False
    outside_strings = b"".join(data.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')[::2])
    steps = memoryview(outside_strings.translate(_STEPS, _NOT_BRACKETS)).cast("b")
    return max(accumulate(steps), default=0) > MAX_DEPTH


def decode(decoder: msgspec.json.Decoder[T], data: bytes | memoryview | msgspec.Raw) -> T:
    """Decode, with U+FFFD for lone surrogates and bad UTF-8. Raises `msgspec.MsgspecError`."""
    if not isinstance(data, msgspec.Raw) and _too_deep(bytes(data)):  # a Raw is part of what was checked
        raise msgspec.DecodeError(f"JSON is nested more than {MAX_DEPTH} deep")
    try:
        return decoder.decode(data)
    except msgspec.ValidationError:
        raise
    except (msgspec.DecodeError, UnicodeDecodeError):
        mended = _ESCAPE.sub(lambda found: rb"\ufffd" if found[1] else found[0], bytes(data))
        return decoder.decode(mended.decode("utf-8-sig", "replace"))
    except RecursionError:
        raise msgspec.DecodeError("JSON is nested too deeply") from None


def attempt(decoder: msgspec.json.Decoder[T], data: bytes | memoryview | msgspec.Raw) -> T | None:
    """`decode`, or None if the data is not what the decoder wants."""
    try:
        return decode(decoder, data)
    except (msgspec.MsgspecError, RecursionError):
        return None
