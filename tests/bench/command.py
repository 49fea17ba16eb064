"""The command line: each command from its start to its end, while talkboard runs."""

import subprocess
import time
from statistics import median

from bench.products import BIN
from bench.tenfold import fresh_board

RUNS = 5
COMMANDS = ("--version", "--no-open", "mod path", "mod install", "doctor", "logout", "lets --help")


def run() -> list[tuple[str, str]]:
    with fresh_board() as (sandbox, board), board.serving():
        env = sandbox.env | board.command()[1] | {"TALKBOARD_PORT": str(board.port)}

        def seconds(command: str) -> float:
            began = time.perf_counter()
            words = [BIN / "talkboard", *command.split()]
            subprocess.run(words, env=env, cwd=sandbox.project, capture_output=True, check=True)
            return time.perf_counter() - began

        return [
            (f"talkboard {command}", f"{median(seconds(command) for _ in range(RUNS)) * 1000:,.0f} ms")
            for command in COMMANDS
        ]
