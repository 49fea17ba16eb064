"""The prompt hook: prints the unread events of this chat's windows, and of no other chat's.

It runs before every prompt, as a script of its own, so it imports little, and nothing of its package.
"""

import os
import sys

TIMEOUT_SECONDS = 1.5


def _news(port: int, token: str) -> bytes:
    import socket

    request = f"POST /lip/prompt HTTP/1.0\r\nHost: 127.0.0.1:{port}\r\nx-lets-token: {token}\r\n\r\n"
    with socket.socket() as connection:
        connection.settimeout(TIMEOUT_SECONDS)
        connection.connect((b"127.0.0.1", port))
        connection.sendall(request.encode())
        head, _, body = b"".join(iter(lambda: connection.recv(65536), b"")).partition(b"\r\n\r\n")
    return body if head.startswith(b"HTTP/1.1 200") and body.startswith(b"[lets]") else b""


def _news_from(path: str, chat_pid: str | None, hook_input: bytes) -> bytes:
    import json

    with open(path, "rb") as file:
        run = json.load(file)
    # The process is what outlasts /clear. The session id is for a Claude Code that does not name it.
    mine = (
        str(run["chatPid"]) == chat_pid
        if chat_pid
        else run["sessionId"] == json.loads(hook_input)["session_id"]
    )
    try:
        return _news(run["port"], run["token"]) if mine and run["serving"] else b""
    except ConnectionRefusedError:
        os.unlink(path)
        return b""


def main() -> int:
    """Always succeeds: no fault of lets may get in the way of a prompt."""
    hook_input = sys.stdin.buffer.read()
    folder = os.path.join(os.path.expanduser(os.environ.get("LETS_HOME") or "~/.lets"), "run")
    try:
        names = [name for name in os.listdir(folder) if name.startswith("host-") and name.endswith(".json")]
    except OSError:
        return 0
    for name in names:
        try:
            sys.stdout.buffer.write(
                _news_from(os.path.join(folder, name), os.environ.get("CLAUDE_PID"), hook_input)
            )
        except (OSError, ValueError, KeyError, TypeError, OverflowError):
            continue
    return 0


if __name__ == "__main__":
    sys.exit(main())
