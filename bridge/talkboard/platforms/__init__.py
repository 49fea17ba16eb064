"""What differs between Linux, macOS and WSL."""

from talkboard.platforms.opening import open_browser
from talkboard.platforms.system import local_path, name, windows_alive, windows_config

__all__ = ["local_path", "name", "open_browser", "windows_alive", "windows_config"]
