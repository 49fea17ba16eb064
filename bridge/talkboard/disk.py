"""Private folders, and writes that survive a crash."""

import os
import stat
from pathlib import Path

from talkboard.failure import Failure

UNFINISHED = ".unfinished"


def private_folder(folder: Path) -> Path:
    """Make a folder that only the user can enter. One that someone else put there is refused."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid():
        raise Failure(f"{folder} is a link or belongs to another user. Remove it and try again.")
    if found.st_mode & 0o077:
        folder.chmod(0o700)
    return folder


def write_atomically(path: Path, data: bytes, *, sync: bool = True) -> None:
    """Replace a file, readable by the user alone, with all of `data` or not at all."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.{os.urandom(4).hex()}{UNFINISHED}")
    try:
        with open(os.open(unfinished, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(data)
            file.flush()
            if sync:
                os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
    if sync:
        sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Make the names in a folder last through a power cut."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def names_in(folder: Path | str) -> list[str]:
    """The names in a folder, or none if it cannot be listed."""
    try:
        return os.listdir(folder)
    except OSError:
        return []
