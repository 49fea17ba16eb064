"""What differs between Linux, macOS and WSL."""

import sys
from pathlib import Path


def name() -> str:
    """`linux`, `macos` or `wsl`."""
    return "macos" if sys.platform == "darwin" else "linux"


def open_browser(url_or_path: str | Path) -> bool:
    """Show a URL or a local file in the user's browser. False if there is none."""
    import webbrowser

    return webbrowser.open(url_or_path.as_uri() if isinstance(url_or_path, Path) else url_or_path)


def windows_config() -> Path | None:
    """Under WSL, the config folder of Claude Code on Windows."""
    return None


def windows_alive(pid: int) -> bool:
    """Whether a Windows process runs."""
    return False


def local_path(text: str) -> str:
    """A typed path as this machine knows it."""
    return text
