"""Reads files out of a git repository. Nothing is checked out, so none of its filters or hooks can run."""

import os
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from ..browser import outside_environment
from ..data import MIB, Refusal

MAX_FILES = 2000
MAX_BYTES = 50 * MIB
TIMEOUT_SECONDS = 120
_LISTING_BYTES = 2 * MIB  # a tiny repository can hold billions of copies of one folder
_OF_GIT = re.compile(r"(?i)(^|/)\.git")
_REMOTE = ("https://", "git@", "ssh://")


def is_remote(repo: str) -> bool:
    """Whether `repo` is a URL that a store anywhere may point to."""
    return repo.startswith(_REMOTE)


def address(text: str) -> str | None:
    """`text` as a git URL or an absolute local path; None if it is neither, as a store entry's name is."""
    text = text.strip().strip("\"'")
    if is_remote(text) or text.startswith("file://"):
        return text
    if text.startswith((".", "~")) or "/" in text or os.path.isabs(text):
        return None if "://" in text or "::" in text else os.path.abspath(os.path.expanduser(text))
    return None


def _git(folder: Path, *args: str, stdin: bytes = b"", most: int = -1) -> bytes:
    """What git prints. Once that reaches `most` bytes, it is stopped."""
    environment = outside_environment() | {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "https:ssh:file"}
    if not shutil.which("git"):
        raise Refusal("the store needs git, which is not installed")
    with TemporaryFile() as given, TemporaryFile() as said, ThreadPoolExecutor(1) as reader:
        given.write(stdin)
        given.seek(0)
        git = subprocess.Popen(
            ["git", f"--git-dir={folder}", *args],
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=said,
            env=environment,
            start_new_session=True,  # so that ssh cannot prompt on the chat's terminal
        )
        with git:
            assert git.stdout
            try:
                output: bytes = reader.submit(git.stdout.read, most).result(TIMEOUT_SECONDS)
            except TimeoutError:
                os.killpg(git.pid, signal.SIGKILL)  # with the ssh or https helper that it waits for
                raise Refusal(f"git {args[0]} took more than {TIMEOUT_SECONDS} s") from None
        if git.returncode and len(output) != most:
            said.seek(0)
            cause = " ".join(said.read(MIB).decode(errors="replace").split())[:300]
            raise Refusal(f"git {args[0]} failed: {cause}")
    return output


class Commit:
    """One fetched commit."""

    def __init__(self, folder: Path, sha: str) -> None:
        self._folder = folder
        self.sha = sha

    def read(self, path: str, most: int) -> bytes:
        """One file of at most `most` bytes."""
        content = _git(self._folder, "cat-file", "blob", f"{self.sha}:{path}", most=most + 1)
        if len(content) > most:
            raise Refusal(f"it is larger than {most // MIB} MiB")
        return content

    def files(self, path: str) -> tuple[dict[str, bytes], list[str]]:
        """The files under `path`, without `.git*`, and why any were left out. A link becomes its target."""
        tree = _git(self._folder, "rev-parse", "--verify", f"{self.sha}:{path}").decode().strip()
        listing = _git(self._folder, "ls-tree", "-rtz", tree, most=_LISTING_BYTES)
        entries = (entry.partition("\t") for entry in listing.decode(errors="replace").split("\0"))
        names = [
            name for kind, _, name in entries if name and " tree " not in kind and not _OF_GIT.search(name)
        ]
        if len(names) > MAX_FILES or len(listing) == _LISTING_BYTES:
            raise Refusal(f"a unique holds at most {MAX_FILES} files, and this one has more")
        problems = [f"{name!r} is not a safe file name" for name in names if not _is_safe(name)]
        blobs: dict[str, bytes] = {}
        answers = self._batch(
            "--batch-check", [f"{tree}:{name}".encode() for name in filter(_is_safe, names)]
        )
        total = 0
        for name in filter(_is_safe, names):
            first, kind, *size = answers.readline().split()
            if kind == b"blob":
                blobs[name], total = first, total + int(size[0])
                continue
            if first in (b"symlink", b"dangling", b"loop", b"notdir"):
                answers.read(int(kind) + 1)
            problems.append(
                f"{name} is a link or submodule that does not lead to a file in the unique's folder"
            )
        if total > MAX_BYTES:
            raise Refusal(f"a unique holds at most {MAX_BYTES // MIB} MiB, and this one has {total // MIB}")
        contents = self._batch("--batch", list(blobs.values()))
        return {name: contents.read(int(contents.readline().split()[2]) + 1)[:-1] for name in blobs}, problems

    def _batch(self, mode: str, objects: list[bytes]) -> BytesIO:
        lines = b"".join(name + b"\n" for name in objects)
        return BytesIO(_git(self._folder, "cat-file", mode, "--follow-symlinks", stdin=lines))


def _is_safe(name: str) -> bool:
    parts = name.split("/")
    return name.isprintable() and not re.search(r"[\\:]", name) and not {"", ".", ".."} & set(parts)


@contextmanager
def fetched(repo: str, ref: str = "", sha: str = "") -> Iterator[Commit]:
    """The commit `sha` of `repo` if one is given, else the one at `ref`, else its newest."""
    if sha and not re.fullmatch(r"[0-9a-f]{7,40}", sha):
        raise Refusal(f"{sha} is not a commit's hash")
    if ref and not re.fullmatch(r"\w[\w./+-]*", ref):
        raise Refusal(f"{ref} is not a branch or tag")
    if not repo.isprintable():
        raise Refusal(f"{repo!r} is not a repository's address")
    with TemporaryDirectory(prefix="lets-git-") as name:
        folder = Path(name)
        _git(folder, "init", "--quiet", "--bare", "--template=")
        short = 0 < len(sha) < 40  # only a whole hash can be asked for by itself
        wanted = (
            ["--", repo, "+refs/*:refs/theirs/*"]
            if short
            else ["--depth=1", "--", repo, sha or ref or "HEAD"]
        )
        _git(folder, "fetch", "--quiet", "--no-tags", "--no-auto-gc", *wanted)
        found = _git(folder, "rev-parse", "--verify", f"{sha or 'FETCH_HEAD'}^{{commit}}").decode().strip()
        if not found.startswith(sha):
            raise Refusal(f"{repo} gave the commit {found}, not {sha}")
        yield Commit(folder, found)
