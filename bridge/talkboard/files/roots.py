"""The folders that are served, and the allow-list of what may be read in them."""

import heapq
import io
import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from talkboard import platforms
from talkboard.disk import names_in, open_plain
from talkboard.failure import Failure, cause_of
from talkboard.folders import is_text
from talkboard.settings import Settings
from talkboard_wire.files import FileStat, Root

SIDE_FOLDERS = ("subagents", "workflows")

_PART = r"[^/.\0][^/\0]*"
TRANSCRIPT = re.compile(rf"(\w+)/projects/({_PART})/({_PART}\.jsonl)")
SIDE_FILE = re.compile(
    rf"(\w+)/projects/({_PART})/({_PART}/(?:{'|'.join(SIDE_FOLDERS)})(?:/{_PART}){{1,4}}\.(?:jsonl|json|js))"
)


class Roots:
    """Turns paths on the wire into files."""

    def __init__(self, settings: Settings) -> None:
        self.configs = {f"c{index}": folder for index, folder in enumerate(settings.configs)}
        windows = platforms.windows_config()
        if windows and os.path.realpath(windows) not in map(os.path.realpath, settings.configs):
            self.configs["win"] = windows
        self.lets = settings.lets

    def described(self) -> list[Root]:
        """The roots, for `Hello`."""
        folders = {**self.configs, "lets": self.lets}
        return [Root(id, str(folder), os.path.isdir(folder)) for id, folder in folders.items()]

    def file(self, path: str) -> Path:
        """Where a path in a config folder is. This checks nothing."""
        root, _, below = path.partition("/")
        return self.configs[root] / below

    def allowed(self, path: str) -> str | None:
        """The real file, if the path is a transcript or a side file, and still is after resolving links.

        A config folder, `projects`, a project folder and a transcript may each be a link to elsewhere. But
        none may lead to the rest of a config folder, or give a file of another kind a transcript's name.
        """
        transcript = TRANSCRIPT.fullmatch(path)
        match = transcript or SIDE_FILE.fullmatch(path)
        if not match or match[1] not in self.configs or not is_text(path):
            return None
        project = os.path.realpath(self.configs[match[1]] / "projects" / match[2])
        direct = os.path.join(project, match[3])
        real = os.path.realpath(direct)
        if any(_inside(real, config / "projects") for config in self.configs.values()):
            return real if real == direct or (transcript and real.endswith(".jsonl")) else None
        name = os.path.basename(real)
        if name == "history.jsonl" or any(_inside(real, config) for config in self.configs.values()):
            return None
        return real if real == direct or (transcript and name == match[3]) else None

    def open(self, path: str) -> io.FileIO:
        """Open a file that is on the allow-list, or fail."""
        if not (real := self.allowed(path)):
            raise Failure(f"{path[:200]} is not a file that talkboard serves.")
        try:
            return open_plain(real)
        except OSError as error:
            raise Failure(f"Cannot read {path}: {cause_of(error)}.") from error

    def stat(self, path: str) -> FileStat | None:
        """A plain file's size and time, if it is on the allow-list."""
        real = self.allowed(path)
        return plain_stat(path, real) if real else None

    def projects(self, prefix: str = "") -> Iterator[tuple[str, Path]]:
        """The path and place of each project folder whose name starts with `prefix`."""
        for root, config in self.configs.items():
            for name in sorted(names_in(config / "projects")):
                if name.startswith(prefix):
                    yield f"{root}/projects/{name}", config / "projects" / name

    def transcripts(self, prefix: str, limit: int) -> list[FileStat]:
        """The newest transcripts of some projects, each real file once."""
        found = [
            (-file.modified, file.path, file)
            for project, folder in self.projects(prefix)
            for name in names_in(folder)
            if name.endswith(".jsonl") and (file := plain_stat(f"{project}/{name}", f"{folder}/{name}"))
        ]
        heapq.heapify(found)
        newest: dict[str, FileStat] = {}
        while found and len(newest) < limit:
            file = heapq.heappop(found)[2]
            if real := self.allowed(file.path):
                newest.setdefault(real, file)
        return list(newest.values())


def plain_stat(path: str, file: str) -> FileStat | None:
    """The size and time of `file` under the name `path`, or None unless it is a plain file."""
    try:
        found = os.stat(file)
    except OSError:
        return None
    plain = stat.S_ISREG(found.st_mode)
    return FileStat(path, found.st_size, found.st_mtime_ns // 1_000_000) if plain else None


def _inside(real: str, folder: Path) -> bool:
    return real.startswith(os.path.join(os.path.realpath(folder), ""))
