"""The log of everything that talkboard sends to a chat: `sent.jsonl` in the data folder."""

import os
from pathlib import Path

import msgspec

from talkboard.clock import now
from talkboard.failure import Failure, cause_of

VERSION = 1
FILE_BYTES = 8 * 1024 * 1024  # a full file becomes `sent.1.jsonl`, in place of the one before


def log_sent(data: Path, kind: str, session: str, text: str, **facts: object) -> None:
    """Add a line. Call it before sending: it raises a `Failure` if it cannot, and nothing goes unlogged."""
    line = {"version": VERSION, "at": now(), "kind": kind, "session": session, **facts, "text": text}
    path = data / "sent.jsonl"
    try:
        with open(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab", buffering=0) as file:
            size, encoded = file.seek(0, os.SEEK_END), memoryview(msgspec.json.encode(line) + b"\n")
            try:
                while encoded:
                    encoded = encoded[file.write(encoded) :]
            except OSError:
                file.truncate(size)  # half a line would spoil the next one too
                raise
            full = file.tell() >= FILE_BYTES
        if full:
            path.replace(data / "sent.1.jsonl")
    except OSError as error:
        raise Failure(f"Nothing was sent, as {path} could not be written: {cause_of(error)}.") from error
