"""The `talkboard` command. It imports only what the chosen command needs, as start-up time counts."""

import argparse
import os
import sys
from importlib import import_module

from talkboard.failure import Failure, cause_of

# Each module has a `main(argv) -> int`.
COMMANDS = {
    "doctor": ("talkboard.doctor", "check Claude Code, the folders, the relay, the mod and the watches"),
    "logout": ("talkboard.access.logout", "lock every browser out until it opens a new link"),
    "mod": ("talkboard.mod.cli", "install or remove the plugins: the board's mod and lets"),
    "lets": ("talkboard_lets.cli", "run the lets engine as an MCP server"),
}


def parser() -> argparse.ArgumentParser:
    """The options of the plain command."""
    commands = "\n".join(f"  talkboard {name:<7} {purpose}" for name, (_, purpose) in COMMANDS.items())
    made = argparse.ArgumentParser(
        prog="talkboard",
        description="Open the board of the Claude Code chats in a folder.",
        epilog=f"other commands (for a folder of the same name, write ./NAME):\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    made.add_argument("folder", metavar="FOLDER", nargs="?", default=".", help="default: the current one")
    made.add_argument("--port", metavar="N", help="default: TALKBOARD_PORT, or 8791; 0 picks a free one")
    made.add_argument("--no-open", action="store_true", help="print the link, and open no browser")
    made.add_argument("--version", action="store_true", help="print talkboard's version")
    return made


def main(argv: list[str] | None = None) -> int:
    """Run the command and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    try:
        if argv and argv[0] in COMMANDS:
            return int(import_module(COMMANDS[argv[0]][0]).main(argv[1:]))
        return _open_board(parser().parse_args(argv))
    except Failure as failure:
        print(f"talkboard: {failure}", file=sys.stderr)
    except OSError as error:
        print(f"talkboard: {error.filename or 'stopped'}: {cause_of(error)}.", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1


def _open_board(options: argparse.Namespace) -> int:
    from talkboard import VERSION
    from talkboard.launch import launch
    from talkboard.settings import Settings, port_number

    if options.version:
        print(f"talkboard {VERSION}")
        return 0
    port = None if options.port is None else port_number(options.port)
    launch(Settings.read(os.environ, port), options.folder, browser=not options.no_open)
    return 0
