"""Opening terminals, editors and the browser. Each call blocks for a moment, so use a thread."""

import os
import shlex
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from talkboard.disk import write_atomically
from talkboard.failure import Failure, cause_of
from talkboard.platforms.system import find, name, output_of
from talkboard_wire.agents import Editor

FAILS_WITHIN_SECONDS = 1.0

# What each terminal wants before the command to run, in order of preference.
LINUX_TERMINALS = {
    "xdg-terminal-exec": [],
    "x-terminal-emulator": ["-e"],
    "gnome-terminal": ["--"],
    "ptyxis": ["--"],
    "konsole": ["-e"],
    "xfce4-terminal": ["-x"],
    "ghostty": ["-e"],
    "kitty": [],
    "alacritty": ["-e"],
    "wezterm": ["start", "--"],
    "foot": [],
    "xterm": ["-e"],
}


class EditorKind(NamedTuple):
    """How an editor is known to the shell, to links and to macOS."""

    command: str
    scheme: str
    application: str


EDITORS: dict[Editor, EditorKind] = {
    "vscode": EditorKind("code", "vscode", "Visual Studio Code"),
    "insiders": EditorKind("code-insiders", "vscode-insiders", "Visual Studio Code - Insiders"),
    "vscodium": EditorKind("codium", "vscodium", "VSCodium"),
    "cursor": EditorKind("cursor", "cursor", "Cursor"),
    "windsurf": EditorKind("windsurf", "windsurf", "Windsurf"),
}


def launch(command: list[str], environ: Mapping[str, str] | None = None) -> None:
    """Start a program that outlives the bridge. Fails if it does so at once."""
    program = Path(command[0]).name
    with tempfile.TemporaryFile() as said:
        try:
            process = subprocess.Popen(
                [find(command[0]) or command[0], *command[1:]],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=said,
                env=environ,
                start_new_session=True,
            )
        except OSError as error:
            raise Failure(f"Could not run {program}: {cause_of(error)}.") from error
        reaper = threading.Thread(target=process.wait, daemon=True)
        reaper.start()
        reaper.join(FAILS_WITHIN_SECONDS)
        if process.returncode:
            said.seek(0)
            reason = said.read(500).decode(errors="replace").strip()
            raise Failure(
                f"{program} did not open: {reason or f'it ended with status {process.returncode}.'}"
            )


def open_browser(url_or_path: str | Path) -> bool:
    """Show a URL or a local file in the user's browser. False if there is none."""
    target = url_or_path.as_uri() if isinstance(url_or_path, Path) else url_or_path
    if os.environ.get("BROWSER"):
        import webbrowser

        return webbrowser.open(target)
    if isinstance(url_or_path, Path) and name() == "wsl":
        target = output_of("wslpath", "-w", str(url_or_path)) or target
    try:
        launch([*_link_opener(), target])
    except Failure:
        return False
    return True


def _link_opener() -> list[str]:
    if name() == "wsl":  # not `cmd.exe /c start`, which would read `&` and `%` in a link
        return ["wslview"] if find("wslview") else ["rundll32.exe", "url.dll,FileProtocolHandler"]
    return ["open" if name() == "macos" else "xdg-open"]


def terminal() -> str | None:
    """The program that opens a terminal window."""
    choices = {
        "macos": ["open"],
        "wsl": ["wt.exe", "conhost.exe"],
        "linux": [os.environ.get("TERMINAL", ""), *LINUX_TERMINALS],
    }
    return next(filter(find, choices[name()]), None)


def open_terminal(shell_command: str, environ: Mapping[str, str], scratch: Path) -> None:
    """Run a POSIX shell command in a new terminal window, which stays open if the command fails."""
    if not (program := terminal()):
        raise Failure("No terminal program was found.")
    script = f"{shell_command} || {{ printf 'Press Enter to close. '; read -r _; }}"
    if name() == "linux":
        launch([program, *LINUX_TERMINALS.get(Path(program).name, ["-e"]), "sh", "-c", script], environ)
        return
    # A file keeps the command clear of the quoting rules of AppleScript and of Windows.
    file = scratch / f"terminal-{os.urandom(4).hex()}.command"
    write_atomically(file, os.fsencode(f"#!/bin/sh\nrm -f {shlex.quote(str(file))}\n{script}\n"), sync=False)
    file.chmod(0o700)
    if name() == "macos":
        launch([program, str(file)], environ)
        return
    distribution = ["-d", named] if (named := os.environ.get("WSL_DISTRO_NAME")) else []
    path = str(file).replace(";", r"\;") if program == "wt.exe" else str(file)
    launch([program, "wsl.exe", *distribution, "--exec", "bash", "-li", path], environ)


def editor_command(editor: Editor) -> list[str] | None:
    """What opens a folder in an editor, if that is installed."""
    kind = EDITORS[editor]
    if find(kind.command):
        return [kind.command]
    places = (Path("/Applications"), Path.home() / "Applications") if name() == "macos" else ()
    installed = any((place / f"{kind.application}.app").is_dir() for place in places)
    return ["open", "-a", kind.application] if installed else None


def open_editor(editor: Editor, folder: str, environ: Mapping[str, str]) -> None:
    """Open a folder, or bring its window to the front."""
    if not (command := editor_command(editor)):
        kind = EDITORS[editor]
        raise Failure(f"{kind.application} was not found: its command, {kind.command}, is not on PATH.")
    launch([*command, folder], environ)


def open_editor_link(editor: Editor, link: str, environ: Mapping[str, str]) -> None:
    """Hand a link to the editor's front window."""
    opener = [EDITORS[editor].command, "--open-url"] if name() == "linux" else _link_opener()
    launch([*opener, link], environ)
