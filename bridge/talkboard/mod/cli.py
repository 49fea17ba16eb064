"""`talkboard mod`: installs talkboard's plugins in Claude Code, and takes them out again."""

import argparse
import asyncio
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from talkboard.context import Context
from talkboard.failure import Failure
from talkboard.mod import plugins, store
from talkboard.mod.plugins import LETS, PLUGINS, Plugin
from talkboard.settings import Settings

ACTIONS = {
    "install": "install a plugin for all of your chats",
    "uninstall": "take a plugin out of Claude Code",
    "path": "print the folder of a plugin, for --plugin-dir",
}


def parser() -> argparse.ArgumentParser:
    """The command's arguments."""
    whole = argparse.ArgumentParser(prog="talkboard mod", description="Manage talkboard's plugins.")
    actions = whole.add_subparsers(dest="action", required=True)
    for name, summary in ACTIONS.items():
        action = actions.add_parser(name, help=summary, description=summary)
        action.add_argument("plugin", nargs="?", choices=PLUGINS, default="board", help="default: board")
    summary = "renew the plugins' copies, as starting talkboard does"
    actions.add_parser("refresh", help=summary, description=summary)
    return whole


def main(argv: Sequence[str]) -> int:
    """Run the command, and return its exit status."""
    arguments = parser().parse_args(argv)
    try:
        settings = Settings.read(os.environ)
        if arguments.action == "refresh":
            print(_refresh(settings))
        else:
            print(asyncio.run(_act(Context(settings), arguments.action, PLUGINS[arguments.plugin])))
    except Failure as failure:
        print(f"talkboard: {failure}", file=sys.stderr)
        return 1
    return 0


def _copy(settings: Settings, plugin: Plugin) -> Path:
    plugins.copy(settings, plugin, again=True)
    if plugin is LETS:
        from talkboard_lets.plugin import pin

        pin(plugin.copy_in(settings))
    elif not store.load(settings, "address.json", store.Address).proof:
        store.leave_address(settings, None)
    return plugin.copy_in(settings)


def _refresh(settings: Settings) -> str:
    copied = [plugin for plugin in PLUGINS.values() if plugin.copy_in(settings).is_dir()]
    return "\n".join(f"{_copy(settings, plugin)} is current." for plugin in copied) or "There are no copies."


async def _act(context: Context, action: str, plugin: Plugin) -> str:
    if action == "uninstall":
        was_there = await plugins.uninstall(context, plugin)
        return f"Uninstalled {plugin.id}." if was_there else f"{plugin.id} is not installed."
    folder = _copy(context.settings, plugin)
    if action == "path":
        return str(folder)
    await plugins.install(context, plugin)
    return f"Installed {plugin.id}. New chats load it. In a chat that is running, type /reload-plugins."
