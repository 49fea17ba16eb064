"""Finds uniques in the four sources. Of two valid ones with one name, the later source wins."""

import hashlib
import os
from pathlib import Path

from . import manifest
from .data import Refusal, encode
from .manifest import Unique

STATIC = Path(__file__).resolve().parent / "static"
DEFAULTS = ("graph", "den")


def scan(home: Path, project: Path) -> list[Unique]:
    """The valid unique of each name, then every invalid one."""
    extra = os.environ.get("LETS_UNIQUES_DIRS", "").split(os.pathsep)
    sources = [
        ("bundled", STATIC / "uniques"),
        ("user", home / "uniques"),
        *(("extra", Path(folder).expanduser()) for folder in extra if folder),
    ]
    if (project / ".lets").resolve() != home.resolve():  # a chat in the home folder
        sources.append(("project", project / ".lets" / "uniques"))
    found = [
        manifest.load(path.parent, source)
        for source, parent in sources
        for path in sorted(parent.glob(f"[!.]*/{manifest.FILE}"))
    ]
    winners = {unique.name: unique for unique in found if not unique.problems}
    return [*winners.values(), *(unique for unique in found if unique.problems)]


def find(home: Path, project: Path, name: str) -> Unique:
    """The valid unique called `name`, as it is on disk now."""
    uniques = scan(home, project)
    for unique in uniques:
        if unique.name == name:
            if unique.problems:
                raise Refusal(f"the unique {name} is invalid", 404, problems=unique.problems)
            return unique
    raise Refusal(
        f"no unique is called {name}",
        404,
        available=[unique.name for unique in uniques if not unique.problems],
        defaults=list(DEFAULTS),
        hint="Search the store, or make one with `talkboard lets new NAME`.",
    )


def digest(folder: Path, hidden: bool = False) -> str:
    """One hash of every file that can be served from `folder`; with `hidden`, of its dotfiles too."""
    folder = folder.resolve()
    listing = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if hidden or not name.startswith(".")]
        for name in folders + [name for name in files if hidden or not name.startswith(".")]:
            path = Path(parent, name)
            label = path.relative_to(folder).as_posix()
            if path.is_symlink():
                listing.append((label, "link", os.readlink(path)))
            elif path.is_file():
                with path.open("rb") as file:
                    listing.append((label, "file", hashlib.file_digest(file, "sha256").hexdigest()))
    return hashlib.sha256(encode(sorted(listing))).hexdigest()
