"""The machine's folders, as people type them."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from talkboard.failure import cause_of
from talkboard.settings import typed_path, unquoted

SLUG_UNITS = 200


def resolve(typed: str, home: Path, base: Path | str = "") -> tuple[str, str | None]:
    """The real folder that was meant, and why it cannot be used, if so. Relative ones are below `base`."""
    bare = unquoted(typed)
    if not bare or "\0" in bare:
        return "", "Type the path of a folder."
    local = unquote(bare.removeprefix("file://")) if bare.startswith("file:///") else bare
    if ":" in local or "\\" in local:  # it may be a path of Windows
        from talkboard.platforms import local_path

        local = local_path(local)
    try:
        readings = [
            os.path.join(base, typed_path(text, home) if text.startswith("~") else text)
            for text in (local, typed, re.sub(r"\\(.)", r"\1", local))  # the last: escaped for a shell
        ]
        folder = os.path.realpath(next(filter(os.path.isdir, readings), readings[0]))
    except FileNotFoundError:
        return "", "The current folder no longer exists."
    if not is_text(folder):
        return "", f"The path {folder!r} is not UTF-8."
    try:
        os.scandir(folder).close()
    except FileNotFoundError:
        return folder, f"There is no folder {folder}."
    except NotADirectoryError:
        return folder, f"{folder} is a file, not a folder."
    except OSError as error:
        return folder, f"Cannot open {folder}: {cause_of(error)}."
    return folder, None


def is_text(name: str) -> bool:
    """False for a file name that is not UTF-8, which cannot go on the wire."""
    return not re.search("[\ud800-\udfff]", name)


def slug(folder: str) -> str:
    """Claude Code's name for a project. It counts in UTF-16 units, and ends a long name with a hash."""
    units = memoryview(folder.encode("utf-16-le", "surrogatepass")).cast("H")
    name = re.sub(r"[^a-zA-Z0-9]", "-", "".join(map(chr, units)))
    if len(name) <= SLUG_UNITS:
        return name
    code = 0
    for unit in units:
        code = (code * 31 + unit) % 2**32
    code, digits = min(code, 2**32 - code), ""
    while code or not digits:
        code, digit = divmod(code, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{name[:SLUG_UNITS]}-{digits}"


def subfolders(folder: str) -> list[str]:
    """The names of the folders in a folder, in the order people expect."""
    try:
        with os.scandir(folder) as entries:
            names = [entry.name for entry in entries if is_text(entry.name) and os.path.isdir(entry)]
    except OSError:
        return []
    return sorted(names, key=str.casefold)


def checkouts(folder: str) -> tuple[str | None, str | None]:
    """The top of the git work tree that holds a folder, and that of the repository's main work tree."""
    path = Path(folder)
    top = next((above for above in (path, *path.parents) if os.path.exists(above / ".git")), None)
    if top is None:
        return None, None
    try:
        own = top / (top / ".git").read_text("utf-8").removeprefix("gitdir:").strip()
        common = Path(os.path.realpath(own / (own / "commondir").read_text("utf-8").strip()))
    except (OSError, ValueError):  # `.git` is a folder, or this is a submodule
        return str(top), str(top)
    return str(top), str(common.parent if common.name == ".git" else common)
