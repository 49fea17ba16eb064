"""Linux, macOS and WSL, against stand-in programs."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

from agents.standins import StandIns
from talkboard import platforms
from talkboard.failure import Failure
from talkboard.platforms import opening, system

AWKWARD = "a \"b\" 'c' $(d); é & %e%"


@pytest.fixture
def programs(tmp_path, monkeypatch):
    stand_ins = StandIns(tmp_path / "bin")
    for name in ("BROWSER", "TERMINAL", "WSL_DISTRO_NAME", "WSL_INTEROP", "TALKBOARD_WINDOWS_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(stand_ins.folder))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(system, "SYSTEM32", str(tmp_path / "System32"))
    monkeypatch.setattr(system.sys, "platform", "linux")
    monkeypatch.setattr(opening, "FAILS_WITHIN_SECONDS", 60)
    return stand_ins


@pytest.fixture
def wsl(programs, monkeypatch, tmp_path):
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    programs.add(
        "wslpath",
        f"""print({str(tmp_path)!r} + "/" + args[1][0].lower() + args[1][2:].replace("\\\\", "/")
        if args[0] == "-u" else "\\\\\\\\wsl$" + args[1].replace("/", "\\\\"))""",
    )
    return programs


@pytest.fixture
def macos(programs, monkeypatch):
    monkeypatch.setattr(system.sys, "platform", "darwin")
    programs.add("open")
    return programs


def open_echo(scratch):
    opening.open_terminal(f"printf %s {shlex.quote(AWKWARD)}", os.environ, scratch)


def printed_by(*command):
    return subprocess.run(
        command, capture_output=True, text=True, env={"PATH": os.defpath}, check=True
    ).stdout


@pytest.mark.parametrize(("name", "options"), [("gnome-terminal", ["--"]), ("xterm", ["-e"]), ("kitty", [])])
def test_linux_runs_the_command_in_the_terminal_that_is_there(programs, tmp_path, name, options):
    programs.add(name)
    open_echo(tmp_path)
    [args] = programs.calls(name)
    assert args[:-3] == options
    assert printed_by(*args[-3:]) == AWKWARD


def test_the_users_own_terminal_comes_first(programs, monkeypatch):
    programs.add("xterm")
    programs.add("mine")
    monkeypatch.setenv("TERMINAL", "mine")
    assert opening.terminal() == "mine"


def test_a_terminal_that_is_missing_or_fails_says_so(programs, tmp_path):
    with pytest.raises(Failure, match="No terminal"):
        open_echo(tmp_path)
    programs.add("xterm", "sys.exit('cannot open display')")
    with pytest.raises(Failure, match="cannot open display"):
        open_echo(tmp_path)


def test_macos_opens_a_script_that_removes_itself(macos, tmp_path):
    open_echo(tmp_path)
    [[script]] = macos.calls("open")
    assert printed_by(script) == AWKWARD
    assert not Path(script).exists()


def test_macos_finds_an_editor_without_its_command(macos, tmp_path):
    (tmp_path / "Applications/Windsurf.app").mkdir(parents=True)
    opening.open_editor("windsurf", "/a b", os.environ)
    opening.open_editor_link("windsurf", "windsurf://x", os.environ)
    assert sorted(macos.calls("open", 2)) == [["-a", "Windsurf", "/a b"], ["windsurf://x"]]


def test_wsl_opens_windows_terminal_in_this_distribution(wsl, tmp_path):
    wsl.add("wt.exe")
    open_echo(tmp_path)
    [args] = wsl.calls("wt.exe")
    assert args[:-1] == ["wsl.exe", "-d", "Ubuntu", "--exec", "bash", "-li"]
    assert printed_by(args[-1]) == AWKWARD


def test_each_system_opens_the_browser_its_own_way(wsl, monkeypatch):
    assert not platforms.open_browser("http://127.0.0.1:1/")
    for name in ("rundll32.exe", "xdg-open", "open"):
        wsl.add(name)
    assert platforms.open_browser(Path("/data/open.html"))
    assert wsl.calls("rundll32.exe") == [["url.dll,FileProtocolHandler", r"\\wsl$\data\open.html"]]
    monkeypatch.delenv("WSL_DISTRO_NAME")
    assert platforms.open_browser(Path("/data/a b.html"))
    assert wsl.calls("xdg-open") == [["file:///data/a%20b.html"]]
    monkeypatch.setattr(system.sys, "platform", "darwin")
    assert platforms.open_browser("http://127.0.0.1:1/#a&b")
    assert wsl.calls("open") == [["http://127.0.0.1:1/#a&b"]]


def test_wsl_takes_windows_paths(wsl, tmp_path, monkeypatch):
    assert platforms.local_path('"C:\\My Work\\é"') == f"{tmp_path}/c/My Work/é"
    assert platforms.local_path("~/work") == "~/work"
    monkeypatch.delenv("WSL_DISTRO_NAME")
    assert platforms.local_path("C:\\x") == "C:\\x"


def test_wsl_finds_the_home_of_windows(wsl, tmp_path, monkeypatch):
    assert platforms.windows_config() is None
    for user in ("asked", "onpath"):
        (tmp_path / "c/Users" / user / ".claude").mkdir(parents=True)
    wsl.add("cmd.exe", r"print('C:\\Users\\asked\r')")
    assert platforms.windows_config() == tmp_path / "c/Users/asked/.claude"
    monkeypatch.setenv("PATH", f"{wsl.folder}:{tmp_path}/c/Users/onpath/AppData/Local/Microsoft/WindowsApps")
    assert platforms.windows_config() == tmp_path / "c/Users/onpath/.claude"
    monkeypatch.setenv("TALKBOARD_WINDOWS_HOME", "D:\\me")
    assert platforms.windows_config() == tmp_path / "d/me/.claude"


def test_wsl_asks_windows_which_chats_run(wsl):
    assert system.WindowsProcesses().alive(7), "with no way to ask, the registry is believed"
    wsl.add(
        "tasklist.exe", """print('"claude.exe","7","Console","1","9 K"\\r\\n"notepad.exe","8","","",""')"""
    )
    windows = system.WindowsProcesses()
    assert [windows.alive(pid) for pid in (7, 8, 9)] == [True, False, False]
