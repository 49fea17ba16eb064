"""Ties an installed copy of the plugin to this installation of talkboard."""

import shlex
import sys
from pathlib import Path

from .data import encode
from .home import read_json, write_file


def pin(folder: Path) -> None:
    """Rewrite the commands of the plugin in `folder` so that they need nothing on PATH."""
    servers_path, hooks_path = folder / ".mcp.json", folder / "hooks" / "hooks.json"
    servers, hooks = read_json(servers_path), read_json(hooks_path)
    # Both start in the chat's project, whose modules and PYTHONPATH must not stand in for ours.
    servers["mcpServers"]["lets"] = {"command": sys.executable, "args": ["-E", "-P", "-m", __package__]}
    hook = [
        Path(sys.executable).as_posix(),
        "-I",
        "-S",
        Path(__file__).resolve().with_name("hook.py").as_posix(),
    ]
    # Python exits with 2 when a script is gone, and from a hook that would block every prompt.
    hooks["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"] = f"{shlex.join(hook)} || true"
    write_file(servers_path, encode(servers, indent=2) + b"\n")
    write_file(hooks_path, encode(hooks, indent=2) + b"\n")
