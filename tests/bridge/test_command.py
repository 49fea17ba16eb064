"""The `talkboard` command."""

import asyncio
import fcntl
import os
import re
import signal
import socket
import stat
import threading
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from rig.bridge import Bridge, Client, code_in, url_in
from rig.chats import wait_for
from talkboard import VERSION, troubles
from talkboard.claude import send_signal
from talkboard.context import Context
from talkboard.failure import Failure
from talkboard.files.registry import Registry
from talkboard.files.roots import Roots
from talkboard.settings import Settings
from talkboard_wire.session import Troubles


def folder_in(url):
    return parse_qs(urlsplit(url).fragment)["folder"][0]


def test_a_second_run_opens_its_folder_in_the_first(shared_home, running):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/#code=\w+&folder=[^/&#]+", running.url)
    assert folder_in(running.url) == str(shared_home.project)
    folder = shared_home.path / "R&D #1 + café"
    folder.mkdir()
    (shared_home.path / "link").symlink_to(folder)
    second = running.run('"~/link/"', "--no-open", TALKBOARD_PORT=str(running.port))
    url = url_in(second.stdout)
    assert (second.returncode, second.stderr, folder_in(url)) == (0, "", str(folder))
    Client(running.origin, code_in(url)).prove().close()
    elsewhere = running.run("--no-open", "--port", "1")
    assert url_in(elsewhere.stdout).startswith(running.origin) and str(running.port) in elsewhere.stderr
    assert folder_in(url_in(elsewhere.stdout)) == str(shared_home.path)


def test_the_browser_gets_a_private_file_and_not_the_code(shared_home, running):
    browser = shared_home.program(
        "browser", 'echo "$@" > "$HOME/opened.tmp"; mv "$HOME/opened.tmp" "$HOME/opened"'
    )
    url = url_in(running.run("--port", running.port, BROWSER=str(browser), DISPLAY=":0").stdout)
    wait_for((shared_home.path / "opened").exists, "the browser")
    argument = (shared_home.path / "opened").read_text().strip()
    assert code_in(url) not in argument
    page = Path(unquote(argument.removeprefix("file://")))
    assert stat.S_IMODE(page.stat().st_mode) == 0o600
    assert f'url={url.replace("&", "&amp;")}"' in page.read_text()


def test_bad_input_gets_one_clear_line(home):
    command = Bridge(home.env, home.project)
    file = home.write("file", "")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for args, env, cause in [
            (["missing"], {}, f"no folder {home.path}/missing"),
            ([file], {}, "is a file"),
            (["--port", "http"], {}, "must be a number"),
            ([], {"TALKBOARD_PORT": "70000"}, "must be a number"),
            (["--port", port], {}, f"port {port}: it is in use"),
            (["--port", "0"], {"TALKBOARD_DATA": f"{file}/below"}, "Cannot use the data folder"),
        ]:
            ran = command.run(*args, "--no-open", **env)
            assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (1, "", 1), ran.stderr
            assert cause in ran.stderr


def test_without_claude_it_runs_says_so_and_stops_quietly(home):
    bridge = home.bridge({"PATH": "/nowhere", "TALKBOARD_DATA": str(home.path / ("long" * 30))})
    stream = bridge.client().stream()
    stream.wait(Troubles, lambda event: any("not found on PATH" in each.message for each in event.troubles))
    assert (bridge.stop(signal.SIGINT), bridge.errors) == (0, "")
    stream.wait_closed()
    bridge.settings.runtime.rmdir()


def test_the_doctor_names_problems_and_no_secret(shared_home, running):
    shared_home.chat("alice").prompt("SECRET")
    shared_home.chat("talkboard", cwd=running.settings.runtime.resolve())
    shared_home.program("old", "echo '2.0.1 (Claude Code)'")
    ran = running.run("doctor", TALKBOARD_CLAUDE="~/bin/old", ANTHROPIC_API_KEY="SECRET")
    assert (ran.returncode, ran.stderr) == (1, "")
    for line in ("PROBLEM +claude .*2.0.1 is too old", "ok +config .*chats: 1", "ok +watches", "ok +data"):
        assert re.search(line, ran.stdout), ran.stdout
    assert f"runs on port {running.port}" in ran.stdout
    assert "SECRET" not in ran.stdout and code_in(running.url) not in ran.stdout


def test_the_doctor_tells_how_each_plugin_is(shared_home, running):
    listed = '[{"id": "talkboard@talkboard-local", "enabled": false}, {"id": "lets@talkboard-local"}]'
    shared_home.program("listing", f"echo '{listed}'")

    def examined():
        return running.run("doctor", TALKBOARD_CLAUDE="~/bin/listing").stdout

    assert re.search("PROBLEM .*mod is disabled.*\nPROBLEM .*`talkboard mod install lets`", examined())
    running.run("mod", "path", "lets")
    assert re.search("ok +mod +lets is installed", examined())
    assert "see talkboard --help" in running.run("doctr").stderr


def test_a_run_that_has_just_ended_keeps_its_status_when_it_is_signalled(in_own_loop):
    async def signalled_too_late():
        process = await asyncio.create_subprocess_exec("/bin/sh", "-c", "exit 3")
        with suppress(ChildProcessError):
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        send_signal(process, signal.SIGKILL)
        return await process.wait()

    assert {in_own_loop(signalled_too_late()) for _ in range(50)} == {3}


def test_the_version_is_that_of_the_package():
    assert version("talkboard") == VERSION


def test_claude_is_found_checked_and_kept_apart_from_a_parent_chat(home, in_own_loop):
    def context(**env):
        settings = Settings.read(
            home.env | {"TALKBOARD_DATA": "~/data", "XDG_RUNTIME_DIR": str(home.path)} | env
        )
        return Context(replace(settings, runtime=home.path))

    assert in_own_loop(troubles.claude_version(context())) == "2.1.358"
    fallback = home.path / ".local/bin/claude"
    fallback.parent.mkdir(parents=True)
    home.program("broken", "exit 3").rename(fallback)
    with pytest.raises(Failure, match=r"\.local/bin/claude did not tell"):
        in_own_loop(troubles.claude_version(context(PATH="/nowhere")))
    with pytest.raises(Failure, match="TALKBOARD_CLAUDE is ~/none"):
        context(TALKBOARD_CLAUDE="~/none").settings.claude()
    environ = context(CLAUDE_CONFIG_DIR="~/a,~/b", CLAUDE_CODE_MESSAGING_TOKEN="x").claude.environment()
    assert (
        environ["CLAUDE_CONFIG_DIR"] == str(home.path / "a") and "CLAUDE_CODE_MESSAGING_TOKEN" not in environ
    )
    assert "CLAUDE_CONFIG_DIR" not in context(CLAUDE_CONFIG_DIR="").claude.environment()


@pytest.mark.parametrize("start", ["exec sh", "sh"], ids=["directly", "through a wrapper"])
def test_our_own_print_runs_are_not_chats(home, in_own_loop, start):
    register = 'echo \'{"entrypoint":"sdk-cli"}\' > "$CLAUDE_CONFIG_DIR/sessions/$$.json"; echo; exec cat'
    home.program("claude", f"{start} {home.write('register', register)}; true")
    chat = home.chat("alice")

    async def scenario():
        context = Context(Settings.read(home.env | {"TALKBOARD_DATA": "~/data"}))
        process = await context.claude.start(["-p"], cwd=home.path)
        await process.stdout.readline()
        Registry(context, Roots(context.settings), lambda _: None).scan()
        process.stdin.close()
        await process.wait()
        return context.chats

    chats = in_own_loop(scenario())
    assert len(os.listdir(home.config / "sessions")) == 2
    assert [process.pid for process in chats.processes.values()] == [chats.live(chat.session_id).pid]


def test_a_start_waits_for_a_bridge_that_is_stopping(home):
    settings = Bridge(home.env, home.project).settings
    for folder in (settings.data, settings.runtime):  # the second is in the first unless that path is long
        folder.mkdir(parents=True, exist_ok=True)
    with (settings.data / "lock").open("w") as lock, socket.socket(socket.AF_UNIX) as stopping:
        fcntl.flock(lock, fcntl.LOCK_EX)
        stopping.bind(str(settings.socket))
        stopping.listen()

        def stop_when_asked():
            asked, _ = stopping.accept()
            for held in (stopping, asked, lock):
                held.close()

        threading.Thread(target=stop_when_asked, daemon=True).start()
        assert home.bridge().client().stream().hello.data_folder == str(settings.data)
