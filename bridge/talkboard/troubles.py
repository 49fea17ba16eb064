"""What can be wrong with Claude Code on this machine."""

import asyncio
import os
import re
from functools import partial
from pathlib import Path

from talkboard.context import Context
from talkboard.failure import Failure
from talkboard.watching import Watcher

OLDEST = (2, 1, 224)  # the first with messages between chats
QUIET_SECONDS = 3  # asking for the version costs a process, so the board comes first
RECHECK_SECONDS = 15


def install(context: Context, watcher: Watcher) -> None:
    """Report a missing config folder and a missing or old CLI, until that is mended."""

    def check_config(index: int, folder: Path, _: str | None = None) -> None:
        context.trouble(f"config-{index}", config_problem(folder))

    for index, folder in enumerate(context.settings.configs):
        watcher.watch(folder, partial(check_config, index, folder), only="sessions")
        check_config(index, folder)
    context.spawn(_check_claude(context))


def config_problem(folder: Path) -> str | None:
    """Why a config folder shows no chats."""
    if not os.path.isdir(folder):
        return f"There is no config folder {folder}. Run claude once, or set CLAUDE_CONFIG_DIR."
    if not os.access(folder, os.R_OK | os.X_OK):
        return f"The config folder {folder} cannot be read. Check its permissions."
    return None


async def claude_version(context: Context) -> str:
    """The CLI's version. Fails with what to do if it is missing, broken or too old."""
    ran = await context.claude.run(["--version"], timeout=30)
    found = re.search(r"(\d+)\.(\d+)\.(\d+)", ran.text)
    if ran.status or not found:
        raise Failure(f"{context.settings.claude()} did not tell its version. Reinstall Claude Code.")
    if tuple(map(int, found.groups())) < OLDEST:
        needed = ".".join(map(str, OLDEST))
        raise Failure(f"Claude Code {found[0]} is too old: chats can talk from {needed}. Run claude update.")
    return found[0]


async def _check_claude(context: Context) -> None:
    """The CLI is run again only when the file that it resolves to has changed."""
    checked: tuple[str, float] | None = None
    while True:
        try:
            command = context.settings.claude()
            present = (os.path.realpath(command), command.stat().st_mtime)
            if present != checked:
                await asyncio.sleep(QUIET_SECONDS)
                checked = present
                await claude_version(context)
                context.trouble("claude", None)
                return
        except (Failure, OSError) as failure:
            context.trouble("claude", str(failure))
        await asyncio.sleep(RECHECK_SECONDS)
