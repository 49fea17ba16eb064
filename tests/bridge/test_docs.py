"""Every route, verb, event, command, flag and setting is in the manual."""

import argparse
import re
from pathlib import Path

from talkboard import cli
from talkboard.mod import cli as mod_cli
from talkboard_wire import codec

ROOT = Path(__file__).resolve().parents[2]


def missing(names, *pages):
    text = "".join(file.read_text() for page in pages for file in ROOT.glob(f"docs/{page}.md"))
    quoted = r"`[^`\n]*(?<![\w-]){}(?![\w-])[^`\n]*`"
    return sorted(name for name in names if not re.search(quoted.format(re.escape(name)), text))


def words_of(parser):
    for action in parser._actions:
        yield from (option for option in action.option_strings if option.startswith("--"))
        if isinstance(action, argparse._SubParsersAction):
            for name, below in action.choices.items():
                yield f"{parser.prog} {name}"
                yield from words_of(below)


def test_routes_verbs_and_events(routes):
    tags = [f"`{codec.tag(kind)}`" for kind in codec.VERBS + codec.EVENTS]
    page = (ROOT / "docs/bridge.md").read_text()
    assert missing(routes.public + routes.local, "bridge") + [tag for tag in tags if tag not in page] == []


def test_every_call_has_a_route(routes):
    assert {f"/api/{codec.tag(kind)}" for kind in codec.CALLS} <= set(routes.public)


def test_commands_and_flags():
    commands = [f"talkboard {name}" for name in cli.COMMANDS]
    assert missing([*commands, *words_of(cli.parser()), *words_of(mod_cli.parser())], "command") == []


def test_settings():
    sources = [*ROOT.glob("bridge/talkboard/**/*.py"), *ROOT.glob("mods/lets/talkboard_lets/**/*.py")]
    pattern = re.compile(r'"((?:TALKBOARD|LETS|LTT)_[A-Z_]+|CLAUDE_CONFIG_DIR)"')
    settings = {name for file in sources for name in pattern.findall(file.read_text())}
    assert "TALKBOARD_DATA" in settings
    assert missing(settings, "*") == []


def test_each_test_that_the_security_page_names_exists():
    named = set(re.findall(r"`(test_\w+)`", (ROOT / "docs/security.md").read_text()))
    sources = (file.read_text() for file in ROOT.glob("tests/*/**/test_*.py"))
    assert (
        named and named - {name for text in sources for name in re.findall(r"def (test_\w+)", text)} == set()
    )
