"""Whether an administrator has set a policy for Claude Code. Only sizes are read, never contents.

A run whose API address is not Anthropic's skips server-managed policy, and managed settings may send their
own tokens to that address. So the scripted relay is not used where either may apply.
"""

import os
from collections.abc import Iterator
from pathlib import Path

MANAGED_FOLDERS = (
    Path("/etc/claude-code"),
    Path("/Library/Application Support/ClaudeCode"),
    Path("/mnt/c/Program Files/ClaudeCode"),  # WSL can be set to inherit these
)
MANAGED_PREFERENCES = Path("/Library/Managed Preferences")
PROFILE = "com.anthropic.claudecode.plist"
NO_POLICY = len("{}")


def policy_file(config: Path) -> Path | None:
    """A file that holds a policy for chats in this config folder."""
    return next((path for path, empty in _candidates(config) if _larger(path, empty)), None)


def _candidates(config: Path) -> Iterator[tuple[Path, int]]:
    yield config / "remote-settings.json", NO_POLICY
    for folder in filter(os.path.isdir, MANAGED_FOLDERS):
        for path in (folder / "managed-settings.json", *sorted(folder.glob("managed-settings.d/*.json"))):
            yield path, 0
    for path in (MANAGED_PREFERENCES / PROFILE, *MANAGED_PREFERENCES.glob(f"*/{PROFILE}")):
        yield path, 0


def _larger(path: Path, size: int) -> bool:
    try:
        return path.stat().st_size > size
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError:
        return True  # what cannot be ruled out is obeyed
