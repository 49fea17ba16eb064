"""What `talkboard doctor` says about the board's mod and lets."""

from importlib.util import find_spec

from talkboard.context import Context
from talkboard.failure import Failure
from talkboard.mod import plugins
from talkboard.mod.plugins import BOARD, LETS, Plugin

NO_DENO = " To let it run code, install the package deno in talkboard's environment."


async def check(context: Context) -> list[tuple[bool, str]]:
    """Both are optional, so only one that is installed and cannot work is a fault."""
    try:
        entries = await plugins.installed(context)
    except Failure as failure:
        return [(False, f"Could not tell whether the board's mod and lets are installed. {failure}")]

    def finding(plugin: Plugin, title: str, install: str, advice: str = "") -> tuple[bool, str]:
        entry = plugin.among(entries)
        if entry is None:
            return True, f"{title} is not installed. `{install}` adds it to your chats."
        if not entry.get("enabled", True):
            return False, f"{title} is disabled. Run `claude plugin enable {entry['id']}`."
        if entry["id"] == plugin.id and not plugins.is_current(context.settings, plugin):
            return False, f"{title} is installed, but its copy is missing or old. Run `{install}`."
        return True, f"{title} is installed.{advice}"

    return [
        finding(BOARD, "The board's mod", "talkboard mod install"),
        finding(LETS, "lets", "talkboard mod install lets", "" if find_spec("deno") else NO_DENO),
    ]
