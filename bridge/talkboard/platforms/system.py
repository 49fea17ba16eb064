"""Which system this is and, under WSL, the Windows beside it."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from talkboard.settings import typed_path, unquoted

SYSTEM32 = "/mnt/c/Windows/System32"  # for those who keep Windows' folders out of PATH
LISTING_SECONDS = 10
_WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/]|\\\\")


def name() -> str:
    """`linux`, `macos` or `wsl`. The kernel's name would not do: containers on Windows share it."""
    if sys.platform == "darwin":
        return "macos"
    return "wsl" if os.environ.get("WSL_DISTRO_NAME") or os.environ.get("WSL_INTEROP") else "linux"


def find(program: str) -> str | None:
    """Where a program is, if it is there."""
    found = shutil.which(program)
    return found or (shutil.which(program, path=SYSTEM32) if name() == "wsl" else None)


def output_of(program: str, *args: str) -> str | None:
    """What a quick program prints, or None if it is missing or fails."""
    if not (command := find(program)):
        return None
    try:
        ran = subprocess.run(
            [command, *args], stdin=subprocess.DEVNULL, capture_output=True, timeout=5, check=True
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return ran.stdout.decode(errors="replace").strip()


def local_path(text: str) -> str:
    """A typed path as this machine knows it: under WSL, `C:\\work` is `/mnt/c/work`."""
    path = unquoted(text)
    if name() != "wsl" or not _WINDOWS_PATH.match(path):
        return text
    return output_of("wslpath", "-u", path) or text


def windows_config() -> Path | None:
    """The config folder of Claude Code on Windows, as named by the user or, under WSL, as found."""
    if named := os.environ.get("TALKBOARD_WINDOWS_HOME", "").strip():
        home = typed_path(local_path(named), Path.home())
        return home if home.name == ".claude" else home / ".claude"
    if name() != "wsl":
        return None
    # Windows puts a folder of the user's own on PATH, which spares starting a program of Windows.
    on_path = re.search(r"(?:^|:)([^:]+)/AppData/Local/Microsoft/WindowsApps", os.environ.get("PATH", ""))
    profile = on_path[1] if on_path else local_path(output_of("cmd.exe", "/c", "echo", "%USERPROFILE%") or "")
    config = Path(profile, ".claude")
    return config if config.is_absolute() and os.path.isdir(config) else None


class WindowsProcesses:
    """Asks Windows what runs, which is slow: once for each new pid, and otherwise only now and then."""

    def __init__(self) -> None:
        self._pids: set[int] | None = None
        self._asked: set[int] = set()
        self._listed = 0.0

    def alive(self, pid: int) -> bool:
        """Whether a Windows process runs. Where Windows cannot be asked, its registry file is believed."""
        if pid not in self._asked or time.monotonic() - self._listed > LISTING_SECONDS:
            listing = output_of("tasklist.exe", "/fo", "csv", "/nh")
            rows = re.findall(r'(?im)^"(?:claude|node|bun)[^"]*","(\d+)"', listing or "")
            self._pids = None if listing is None else set(map(int, rows))
            self._listed = time.monotonic()
            self._asked.add(pid)
        return self._pids is None or pid in self._pids


windows_alive = WindowsProcesses().alive
