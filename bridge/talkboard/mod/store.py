"""The small files in the data folder's `mod/`."""

import sys
from pathlib import Path
from typing import TypeVar

import msgspec

from talkboard.disk import write_atomically
from talkboard.failure import Failure, cause_of
from talkboard.settings import Settings

WEEK_MS = 7 * 24 * 60 * 60 * 1000


class Stored(msgspec.Struct, kw_only=True):
    """The content of one file."""

    version: int = 1


class Address(Stored):
    """How the mod reaches the bridge, or starts it. `proof` is there only while it runs."""

    socket: str = ""
    proof: str | None = None
    port: int | None = None
    command: list[str] = []
    data: str = ""


Some = TypeVar("Some", bound=Stored)


def path_of(settings: Settings, name: str) -> Path:
    """Where the file `name` is."""
    return settings.data / "mod" / name


def load(settings: Settings, name: str, kind: type[Some]) -> Some:
    """A file's content, or the defaults if it cannot be read."""
    try:
        return msgspec.json.decode(path_of(settings, name).read_bytes(), type=kind)
    except (OSError, ValueError, msgspec.DecodeError):
        return kind()


def save(settings: Settings, name: str, content: Stored, *, sync: bool = True) -> None:
    """Replace a file."""
    path = path_of(settings, name)
    try:
        write_atomically(path, msgspec.json.encode(content), sync=sync)
    except OSError as error:
        raise Failure(f"Could not write {path}: {cause_of(error)}.") from error


def leave_address(settings: Settings, proof: str | None) -> None:
    """Tell every mod where the bridge is, and how `/talkboard` starts it."""
    address = Address(
        socket=str(settings.socket),
        proof=proof,
        port=settings.port,
        command=[sys.executable, "-P", "-m", "talkboard.mod.launch"],
        data=str(settings.data),
    )
    save(settings, "address.json", address, sync=False)
