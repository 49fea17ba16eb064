"""Starting: take the port, print the link, and only then load the server."""

import errno
import fcntl
import os
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import quote

from talkboard import platforms
from talkboard.disk import private_folder, write_atomically
from talkboard.failure import Failure, cause_of
from talkboard.folders import resolve
from talkboard.settings import HOST, Settings

REDIRECT_FILE = "open.html"


def launch(settings: Settings, typed_folder: str, *, browser: bool) -> None:
    """Serve until stopped, or have the bridge that already runs show the folder's board."""
    folder, problem = resolve(typed_folder, settings.home)
    if problem:
        raise Failure(problem)
    with sole_use(settings) as alone:
        if not alone:
            _join(settings, folder, browser)
            return
        with _listen(settings.port) as public, _listen_locally(settings) as local:
            settings = replace(settings, port=public.getsockname()[1])
            code = os.urandom(24).hex()
            url = link(settings.origin, code, folder)
            print(f"talkboard is running. Open this link, and press Ctrl+C here to stop.\n{url}", flush=True)
            if browser:
                threading.Thread(target=_show, args=(settings, url), daemon=True).start()
            from talkboard.server import serve

            try:
                serve(settings, code, public, local)
            finally:
                settings.socket.unlink(missing_ok=True)
                (settings.runtime / REDIRECT_FILE).unlink(missing_ok=True)


def link(origin: str, code: str, folder: str) -> str:
    """The address that lets a browser in and shows a folder's board."""
    return f"{origin}/#code={code}&folder={quote(folder, safe='')}"


@contextmanager
def sole_use(settings: Settings) -> Iterator[bool]:
    """Lock the data folder. Yields False if a bridge has it."""
    try:
        settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        private_folder(settings.runtime)
        lock = os.open(settings.data / "lock", os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        raise Failure(
            f"Cannot use the data folder {settings.data}: {cause_of(error)}. TALKBOARD_DATA names another."
        ) from error
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            alone = True
        except BlockingIOError:
            alone = False
        yield alone
    finally:
        os.close(lock)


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


def _join(settings: Settings, folder: str, browser: bool) -> None:
    from talkboard.local import ask

    running = ask(settings, "/link")
    if settings.port not in (0, running["port"]):
        print(f"talkboard: it uses port {running['port']}; stop it first to change that.", file=sys.stderr)
    if running["build"] != settings.build():
        print("talkboard: another version is running; stop it to use this one.", file=sys.stderr)
    url = link(running["origin"], running["code"], folder)
    print(f"talkboard is already running. Open this link.\n{url}", flush=True)
    if browser:
        _show(settings, url)


def _show(settings: Settings, url: str) -> None:
    """Open the link through a private file, since anyone can read a browser's command line."""
    from html import escape

    page = settings.runtime / REDIRECT_FILE
    text = (
        '<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark">'
        f'<meta http-equiv="refresh" content="0;url={escape(url)}">'
        f'<title>talkboard</title><a href="{escape(url)}">Open talkboard</a>'
    )
    try:
        write_atomically(page, text.encode(), sync=False)
        cause = None if platforms.open_browser(page) else "none was found"
    except OSError as error:
        cause = cause_of(error)
    if cause:
        print(f"talkboard: no browser was opened, as {cause}. Use the link above.", file=sys.stderr)
