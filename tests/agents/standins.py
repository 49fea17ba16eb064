"""Stand-ins for terminals, editors and Windows' programs, which note their calls; and a git repository."""

import json
import subprocess
import sys
from pathlib import Path

from rig.chats import wait_for


class StandIns:
    """A folder of programs, to be put on PATH."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(exist_ok=True)

    def add(self, name: str, python: str = "") -> None:
        """Make a program that notes its arguments and then runs `python`, with them in `args`."""
        program = self.folder / name
        program.write_text(
            f"#!{sys.executable} -IS\nimport json, sys\nargs = sys.argv[1:]\n"
            f"with open({f'{program}.calls'!r}, 'a') as calls: calls.write(json.dumps(args) + '\\n')\n"
            + python
        )
        program.chmod(0o755)

    def calls(self, name: str, at_least: int = 1) -> list[list[str]]:
        """The arguments of each call, once there have been `at_least`."""
        log = self.folder / f"{name}.calls"
        wait_for(lambda: log.exists() and log.read_text().count("\n") >= at_least, f"a call of {name}")
        return [json.loads(line) for line in log.read_text().splitlines()]


def make_repository(sandbox) -> None:
    """Make the sandbox's project a git repository with one commit."""
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for args in (["init"], [*identity, "commit", "--allow-empty", "-m", "start"]):
        subprocess.run(["git", *args], cwd=sandbox.project, env=sandbox.env, check=True, capture_output=True)
