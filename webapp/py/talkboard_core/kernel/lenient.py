"""JSON decoding that survives half an emoji."""

import re
from typing import TypeVar

import msgspec

T = TypeVar("T")

# Escaped backslashes and whole pairs are matched too, so that neither is taken for a lone surrogate.
_ESCAPE = re.compile(rb"\\(?:\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(u[dD][89a-fA-F]\w\w))")


def decode(decoder: msgspec.json.Decoder[T], data: bytes | memoryview | msgspec.Raw) -> T:
    """Decode, with U+FFFD for lone surrogates and bad UTF-8. Raises `msgspec.MsgspecError`."""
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
