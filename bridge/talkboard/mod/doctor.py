"""What `talkboard doctor` says about the board's mod."""

from talkboard.context import Context
from talkboard.failure import Failure
from talkboard.mod import plugins
from talkboard.mod.plugins import BOARD


async def check(context: Context) -> list[tuple[bool, str]]:
    """The mod is optional, so only one that is installed and cannot work is a fault."""
    try:
        entries = await plugins.installed(context)
    except Failure as failure:
        return [(False, f"Could not tell whether the board's mod is installed. {failure}")]
    entry = entries.get(BOARD.id) or entries.get(f"{BOARD.name}@talkboard")
    if entry is None:
        return [(True, "The board's mod is not installed. `talkboard mod install` adds it to your chats.")]
    if not entry.get("enabled", True):
        return [(False, f"The board's mod is disabled. Run `claude plugin enable {entry['id']}`.")]
    if entry["id"] == BOARD.id and not plugins.is_current(context.settings, BOARD):
        return [(False, "The copy of the board's mod is missing or old. Run `talkboard mod install`.")]
    return [(True, "The board's mod is installed.")]
