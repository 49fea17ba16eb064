"""Private folders, and writes that survive a crash."""

import errno
import io
import os
import stat
from contextlib import suppress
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


def remove_unfinished(folder: Path) -> None:
    """Clear away what writes left behind when the bridge was killed."""
    for name in names_in(folder):
        if name.endswith(UNFINISHED):
            with suppress(OSError):
                (folder / name).unlink()


def open_plain(path: Path | str, *, follow_link: bool = False) -> io.FileIO:
    """Open a plain file to read. A pipe or a device is refused without waiting for it."""
    extra = os.O_NONBLOCK | (0 if follow_link else os.O_NOFOLLOW)
    file = io.FileIO(path, opener=lambda name, flags: os.open(name, flags | extra))
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise OSError(errno.EINVAL, "It is not a plain file", str(path))
    return file


def read_file(path: Path | str, limit: int, *, follow_link: bool = False) -> bytes:
    """The whole of a plain file of at most `limit` bytes."""
    with open_plain(path, follow_link=follow_link) as file:
        if os.fstat(file.fileno()).st_size > limit:
            raise OSError(errno.EFBIG, f"It is over {limit:,} bytes", str(path))
        return file.readall()
