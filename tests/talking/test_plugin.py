"""The mod as Claude Code's own tools see it, and `talkboard mod`."""

import json
import shutil
import subprocess
import sys

from rig.chats import REPO, read_json
from talkboard.mod import plugins
from talkboard.settings import Settings


def test_the_mod_and_the_marketplace_are_valid_and_its_own_tests_pass(sandbox):
    copy = sandbox.home / "repository"
    for part in (".claude-plugin", "mods/board"):
        shutil.copytree(REPO / part, copy / part)
    shutil.copytree(REPO / "mods/lets/.claude-plugin", copy / "mods/lets/.claude-plugin")
    for folder in (copy / "mods/board", copy):
        checked = sandbox.run("plugin", "validate", "--strict", str(folder))
        assert checked.returncode == 0, checked.stdout + checked.stderr
    tested = sandbox.run("plugin", "test", str(copy / "mods/board"))
    assert tested.returncode == 0, tested.stdout + tested.stderr
    assert " 0 fail" in tested.stdout + tested.stderr


def test_install_and_uninstall_leave_the_settings_as_they_were(sandbox):
    env = sandbox.env | {"TALKBOARD_DATA": str(sandbox.home / "my dätä")}

    def mod(*args):
        command = [sys.executable, "-m", "talkboard", "mod", *args]
        return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout

    def listed():
        entries = json.loads(sandbox.run("plugin", "list", "--json").stdout)
        return sorted(entry["id"] for entry in entries if not entry["id"].endswith("@builtin"))

    before = read_json(sandbox.config / "settings.json")
    assert "not installed" in mod("uninstall")
    mod("install")
    mod("install")
    mod("install", "lets")
    assert listed() == ["lets@talkboard-local", "talkboard@talkboard-local"]
    assert sys.executable in (sandbox.home / "my dätä/plugins/lets/.mcp.json").read_text()
    mod("uninstall")
    assert listed() == ["lets@talkboard-local"]
    mod("uninstall", "lets")
    assert listed() == []
    assert {
        key: value for key, value in read_json(sandbox.config / "settings.json").items() if value
    } == before


def test_the_copy_follows_an_upgrade_and_leaves_other_files_alone(tmp_path, monkeypatch):
    source = tmp_path / "package/plugins/board"
    shutil.copytree(plugins.BOARD.source, source)
    monkeypatch.setattr(plugins, "PACKAGE", tmp_path / "package")
    settings = Settings.read({"HOME": str(tmp_path), "TALKBOARD_DATA": str(tmp_path / "data")})
    copy = plugins.plugin_folder(settings)
    untouched = (copy / "hooks/chat.ts").stat().st_ino

    (source / "hooks/model.ts").unlink()
    (source / "hooks/register.ts").write_text("// newer")
    assert not plugins.is_current(settings, plugins.BOARD)
    assert plugins.plugin_folder(settings) == copy
    assert (copy / "hooks/register.ts").read_text() == "// newer"
    assert not (copy / "hooks/model.ts").exists()
    assert (copy / "hooks/chat.ts").stat().st_ino == untouched
    assert not (copy / "tests").exists()
