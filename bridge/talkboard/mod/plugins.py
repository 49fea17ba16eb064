"""The plugins' copies in the data folder, and installing from there.

Claude Code runs a plugin from where it was installed, and writes into that folder. So it is given copies,
which form a marketplace of their own and follow every upgrade.
"""

import asyncio
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from talkboard.context import Context
from talkboard.disk import write_atomically
from talkboard.failure import Failure, cause_of
from talkboard.settings import Settings

MARKETPLACE = "talkboard-local"
PACKAGE = Path(__file__).resolve().parents[1]
PARTS = (".claude-plugin/*.*", ".mcp.json", "hooks/**/*", "skills/**/*")
STAMP = ".copied"


@dataclass(frozen=True)
class Plugin:
    """One of talkboard's plugins: its folder, and its name in Claude Code."""

    folder: str
    name: str

    @property
    def id(self) -> str:
        """What `claude plugin` calls the installed copy."""
        return f"{self.name}@{MARKETPLACE}"

    @property
    def source(self) -> Path:
        """Its files, in a wheel or in a checkout."""
        packed = PACKAGE / "plugins" / self.folder
        return packed if packed.is_dir() else PACKAGE.parents[1] / "mods" / self.folder

    def among(self, entries: dict[str, dict[str, Any]]) -> dict[str, Any] | None:
        """Its entry in `installed`, be it the copy or from the repository's marketplace."""
        return entries.get(self.id) or entries.get(f"{self.name}@talkboard")

    def copy_in(self, settings: Settings) -> Path:
        """Where its copy is, or would be."""
        return settings.data / "plugins" / self.folder


BOARD = Plugin("board", "talkboard")
LETS = Plugin("lets", "lets")
PLUGINS = {plugin.folder: plugin for plugin in (BOARD, LETS)}


def plugin_folder(settings: Settings) -> Path:
    """The current copy of the board's mod, for `--plugin-dir`."""
    copy(settings, BOARD)
    return BOARD.copy_in(settings)


def _files(folder: Path) -> list[Path]:
    return sorted(path.relative_to(folder) for part in PARTS for path in folder.glob(part) if path.is_file())


def _content(settings: Settings, plugin: Plugin) -> dict[Path, bytes]:
    """All that a copy holds. Its stamp comes last, so a copy that was cut short is made again."""
    from hashlib import sha256

    content = {name: (plugin.source / name).read_bytes() for name in _files(plugin.source)}
    if not content:
        raise Failure(f"The {plugin.folder} plugin is missing from {plugin.source}. Reinstall talkboard.")
    content[Path("data-folder")] = bytes(settings.data)
    stamp = sha256(repr((sys.executable, content)).encode()).hexdigest()
    return content | {Path(STAMP): stamp.encode()}


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data


def is_current(settings: Settings, plugin: Plugin) -> bool:
    """Whether the copy is whole, and was made by this talkboard."""
    target, content = plugin.copy_in(settings), _content(settings, plugin)
    whole = all((target / name).is_file() for name in content)
    return whole and _holds(target / STAMP, content[Path(STAMP)])


def copy(settings: Settings, plugin: Plugin, *, again: bool = False) -> None:
    """Bring a copy up to date. Files that are the same stay untouched, or running chats would reload."""
    target = plugin.copy_in(settings)
    try:
        if not again and is_current(settings, plugin):
            return
        content = _content(settings, plugin)
        for name, data in content.items():
            if not _holds(target / name, data):
                write_atomically(target / name, data, sync=False)
        for name in _files(target):
            if name not in content and not name.name.startswith("."):
                (target / name).unlink(missing_ok=True)
    except OSError as error:
        raise Failure(f"Could not copy the plugin to {target}: {cause_of(error)}.") from error


async def keep_current(context: Context) -> None:
    """After an upgrade, renew the copies that exist. That of lets takes its engine, and so a process."""
    settings = context.settings

    def stale() -> bool:
        copied = (plugin for plugin in PLUGINS.values() if plugin.copy_in(settings).is_dir())
        return not all(is_current(settings, plugin) for plugin in copied)

    if await asyncio.to_thread(stale):
        command = (sys.executable, "-P", "-m", "talkboard", "mod", "refresh")
        refresh = await asyncio.create_subprocess_exec(
            *command, env=settings.environ, stdout=asyncio.subprocess.DEVNULL
        )
        await refresh.wait()


async def _plugin_command(context: Context, *args: str) -> str:
    ran = await context.claude.run(["plugin", *args], cwd=context.settings.home)
    if ran.status:
        raise Failure(ran.complaint)
    return ran.text


async def installed(context: Context) -> dict[str, dict[str, Any]]:
    """The user's plugins as Claude Code lists them, by id."""
    try:
        return {entry["id"]: entry for entry in json.loads(await _plugin_command(context, "list", "--json"))}
    except (ValueError, KeyError, TypeError) as error:
        raise Failure("`claude plugin list` answered in a form that talkboard does not know.") from error


async def install(context: Context, plugin: Plugin) -> None:
    """Install a plugin's copy for all of the user's chats."""
    folder = plugin.copy_in(context.settings).parent
    copied = [each for each in PLUGINS.values() if each.copy_in(context.settings).is_dir()]
    marketplace = {
        "name": MARKETPLACE,
        "owner": {"name": "talkboard"},
        "plugins": [{"name": each.name, "source": f"./{each.folder}"} for each in copied],
    }
    try:
        write_atomically(folder / ".claude-plugin/marketplace.json", json.dumps(marketplace).encode())
    except OSError as error:
        raise Failure(f"Could not write to {folder}: {cause_of(error)}.") from error
    await _plugin_command(context, "install", plugin.name, "--marketplace", str(folder))


async def uninstall(context: Context, plugin: Plugin) -> bool:
    """Uninstall a plugin, and the marketplace with the last one. False if it was not installed.

    The copy stays, since agents that the board started load it when they wake.
    """
    ours = {each.id for each in PLUGINS.values()} & (await installed(context)).keys()
    if plugin.id not in ours:
        return False
    await _plugin_command(context, "uninstall", plugin.id)
    if ours == {plugin.id}:
        await _plugin_command(context, "marketplace", "remove", MARKETPLACE)
    return True
