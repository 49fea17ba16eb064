"""Starting: take the port, print the link, and only then load the server."""

import errno
import os
import socket
import sys
import threading
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from talkboard.disk import write_atomically
from talkboard.failure import Failure, cause_of
from talkboard.folders import resolve
from talkboard.local import lock_or_ask
from talkboard.settings import HOST, Settings

REDIRECT_FILE = "open.html"


def launch(settings: Settings, typed_folder: str, *, browser: bool) -> None:
    """Serve until stopped, or have the bridge that already runs show the folder's board."""
    folder, problem = resolve(typed_folder, settings.home)
    if problem:
        mistyped = typed_folder.isalpha() and not os.path.lexists(typed_folder)
        raise Failure(f"{problem} For the commands, see talkboard --help." if mistyped else problem)
    with lock_or_ask(settings, "/link") as running:
        if running:
            _join(settings, running, folder, browser)
            return
        with _listen(settings.port) as public, _listen_locally(settings) as local:
            settings = replace(settings, port=public.getsockname()[1])
            code = os.urandom(24).hex()
            url = link(settings.origin, code, folder)
            print(f"talkboard is running. Open this link, and press Ctrl+C here to stop.\n{url}", flush=True)
            if browser:
                _show(settings, url)
            from talkboard.server import serve

            try:
                serve(settings, code, public, local)
            finally:
                settings.socket.unlink(missing_ok=True)
                (settings.runtime / REDIRECT_FILE).unlink(missing_ok=True)


def link(origin: str, code: str, folder: str) -> str:
    """The address that lets a browser in and shows a folder's board."""
    return f"{origin}/#code={code}&folder={quote(folder, safe='')}"


def _listen(port: int) -> socket.socket:
    # asyncio turns Nagle's algorithm off, with its 40 ms delays, only if the protocol is named.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((HOST, port))
        listener.listen(128)
    except OSError as error:
        listener.close()
        in_use = "it is in use by another program, or by a talkboard with another data folder"
        cause = in_use if error.errno == errno.EADDRINUSE else cause_of(error)
        raise Failure(f"Cannot listen on port {port}: {cause}. Choose another with --port.") from error
    return listener


def _listen_locally(settings: Settings) -> socket.socket:
    settings.socket.unlink(missing_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    try:
        listener.bind(str(settings.socket))
        settings.socket.chmod(0o600)
        listener.listen(128)
    except OSError as error:
        listener.close()
        raise Failure(f"Cannot make the socket {settings.socket}: {cause_of(error)}.") from error
    return listener


def _join(settings: Settings, running: dict[str, Any], folder: str, browser: bool) -> None:
    if settings.port not in (0, running["port"]):
        print(f"talkboard: it uses port {running['port']}; stop it first to change that.", file=sys.stderr)
    if running["build"] != settings.build():
        print("talkboard: another version is running; stop it to use this one.", file=sys.stderr)
    url = link(running["origin"], running["code"], folder)
    print(f"talkboard is already running. Open this link.\n{url}", flush=True)
    if browser:
        _show(settings, url).join()


def _show(settings: Settings, url: str) -> threading.Thread:
    """Open the link through a private file, since anyone can read a browser's command line."""
    from html import escape

    from talkboard.platforms import open_browser

    page = settings.runtime / REDIRECT_FILE
    text = (
        '<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark">'
        f'<meta http-equiv="refresh" content="0;url={escape(url)}">'
        f'<title>talkboard</title><a href="{escape(url)}">Open talkboard</a>'
    )

    def open_page() -> None:
        try:
            write_atomically(page, text.encode(), sync=False)
            cause = None if open_browser(page) else "none was found"
        except OSError as error:
            cause = cause_of(error)
        if cause:
            print(f"talkboard: no browser was opened, as {cause}. Use the link above.", file=sys.stderr)

    opening = threading.Thread(target=open_page, daemon=True)
    opening.start()
    return opening
