"""Builds transcript records with the shapes and key order of the real CLI. Standard library only.

alice, bob = Transcript(name="alice", pid=7), Transcript(name="bob", pid=8)
alice.prompt("hello"), alice.reply("hi")
bob.receive(alice.send(bob, "the schema changed"))
feed(bob.take())  # the bytes since the last `take`; with `path=`, they are appended to a file
"""

import json
import re
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

Json = dict[str, Any]

VERSION = "2.1.358"
MODEL = "claude-opus-5-6"
NOTICES = {
    "held": "was held by that session",
    "approved": "was approved and released",
    "denied": "was denied by the recipient user",
    "expired": "was not approved before expiry",
    "refused": "was refused",
    "dropped": "was dropped at that session's inbox",
}


def new_id() -> str:
    return str(uuid.uuid4())


def now() -> int:
    """Unix milliseconds."""
    return int(time.time() * 1000)


def stamp(milliseconds: int) -> str:
    """A time as transcripts write it."""
    return datetime.fromtimestamp(milliseconds / 1000, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def dumps(value: object) -> bytes:
    """JSON as the CLI writes it: compact, UTF-8, with lone surrogates escaped."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def slug(cwd: str | Path) -> str:
    """The name of a folder's directory under `projects/`."""
    return re.sub(r"[^A-Za-z0-9]", "-", str(cwd))


@dataclass
class Message:
    """A message between sessions. By default it comes from the relay, as a note does."""

    body: str
    name: str = "talkboard"
    address: str = "uds:/run/user/1000/cc-socks/999.sock"
    pid: int = 999
    proc_start: str = "1"
    msg_id: str = field(default_factory=new_id)
    to: str = ""

    @property
    def wrapped(self) -> str:
        opening = (
            f'<cross-session-message from="{self.address}" from-name="{self.name}" from-mode="prompting">'
        )
        return f"{opening}\n{self.body}\n</cross-session-message>"

    @property
    def origin(self) -> Json:
        return {
            "kind": "peer",
            "from": self.address,
            "verifiedPeerPid": self.pid,
            "verifiedPeerProcStart": self.proc_start,
            "msg_id": self.msg_id,
            "name": self.name,
            "fromMode": "prompting",
            "body": self.body,
            "verifiedLocal": True,
        }


@dataclass
class Transcript:
    """One session's records. `clock` gives Unix milliseconds."""

    name: str = "chat"
    session_id: str = field(default_factory=new_id)
    cwd: str = "/home/user/project"
    pid: int = 7
    proc_start: str = "54996"
    model: str = MODEL
    branch: str = "main"
    path: Path | None = None
    clock: Callable[[], int] = now
    ids: Callable[[], str] = new_id
    leaf: str | None = None
    _pending: list[bytes] = field(default_factory=list, repr=False)

    @property
    def address(self) -> str:
        return f"uds:/run/user/1000/cc-socks/{self.pid}.sock"

    def _api_id(self, prefix: str) -> str:
        return f"{prefix}_{self.ids().replace('-', '')[:24]}"

    def take(self) -> bytes:
        """The bytes written since the last call, when there is no `path`."""
        data, self._pending = b"".join(self._pending), []
        return data

    def write(self, data: bytes) -> None:
        """Append raw bytes."""
        if self.path is None:
            self._pending.append(data)
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.write(data)

    def meta(self, type: str, **fields: object) -> None:
        """A record outside the chain, such as `meta("ai-title", aiTitle="Fix the build")`."""
        self.write(dumps({"type": type, **fields, "sessionId": self.session_id}) + b"\n")

    def chain(self, **fields: object) -> str:
        """A record that follows the last one. Returns its uuid."""
        own = self.ids()
        record = {"parentUuid": self.leaf, "isSidechain": False, **fields}
        record |= {"uuid": own, "timestamp": stamp(self.clock()), "userType": "external", "entrypoint": "cli"}
        record |= {
            "cwd": self.cwd,
            "sessionId": self.session_id,
            "version": VERSION,
            "gitBranch": self.branch,
        }
        self.write(dumps(record) + b"\n")
        self.leaf = own
        return own

    def title(self, title: str) -> None:
        """What `/rename` and `--name` write."""
        self.meta("custom-title", customTitle=title)
        self.meta("agent-name", agentName=title)

    def user(self, content: str | list[Json], **fields: object) -> str:
        return self.chain(
            promptId=self.ids(), type="user", message={"role": "user", "content": content}, **fields
        )

    def prompt(self, text: str) -> str:
        """Something that the user typed."""
        return self.user(text, permissionMode="default", origin={"kind": "human"}, promptSource="typed")

    def assistant(self, block: Json, stop: str | None, tokens: int = 12_000, output: int = 50) -> str:
        """One content block of a reply. `tokens` is the context's fill."""
        usage = {
            "input_tokens": 10,
            "cache_creation_input_tokens": 0,
            "cache_read_input_tokens": tokens - 10,
            "output_tokens": output,
            "service_tier": "standard",
        }
        message = {"id": self._api_id("msg"), "type": "message", "role": "assistant"}
        message |= {"model": self.model, "content": [block], "stop_reason": stop, "stop_sequence": None}
        return self.chain(
            message=message | {"usage": usage}, requestRef=self.ids(), type="assistant", effort="medium"
        )

    def reply(self, text: str, **usage: int) -> None:
        """The model's last words in a turn."""
        self.assistant({"type": "text", "text": text}, "end_turn", **usage)
        self.chain(type="system", subtype="turn_duration", durationMs=1200, messageCount=2, isMeta=False)

    def tool(self, name: str, /, **arguments: object) -> str:
        """Start a tool call. Returns its id, for `result`."""
        call = self._api_id("toolu")
        self.assistant({"type": "tool_use", "id": call, "name": name, "input": arguments}, "tool_use")
        return call

    def result(self, call: str, text: str = "", detail: object = None, error: bool = False) -> None:
        """End a tool call. `detail` is its `toolUseResult`."""
        block = {"tool_use_id": call, "type": "tool_result", "content": text}
        self.user([block | {"is_error": True} if error else block], toolUseResult=detail or {"stdout": text})

    def send(self, to: "Transcript | str", text: str, failure: str | None = None) -> Message:
        """Call SendMessage, to a chat's name or to any `to` given as text. Pass the result to `receive`."""
        target = to if isinstance(to, str) else to.name
        message = Message(text, self.name, self.address, self.pid, self.proc_start, to=target)
        kind = "session" if target.startswith("uds:") else "name"
        extra = {"type": "message", "recipient": target, "recipient_kind": kind, "content": text[:50]}
        call = self.tool("SendMessage", to=target, message=text, **extra)
        said = f"“{text[:50]}” → {target}"
        outcome: Json = {"success": False, "message": failure}
        if failure is None:
            outcome = {"success": True, "message": f"{said}; in that session's inbox", "display": said}
            outcome["msg_id"] = message.msg_id
        blocks = [{"type": "text", "text": dumps(outcome).decode()}]
        self.user([{"tool_use_id": call, "type": "tool_result", "content": blocks}], toolUseResult=outcome)
        return message

    def _queue(self, operation: str, **fields: object) -> None:
        record = {"type": "queue-operation", "operation": operation, "timestamp": stamp(self.clock())}
        self.write(dumps(record | {"sessionId": self.session_id} | fields) + b"\n")

    def enqueue(self, message: Message) -> None:
        """A message arrives, and is not read yet."""
        self._queue("enqueue", content=message.wrapped)

    def read(self, message: Message, mid_turn: bool = False) -> None:
        """A queued message reaches the model."""
        if mid_turn:
            self._queue("remove", content=message.wrapped, reason="absorbed_mid_turn")
            attachment = {"type": "queued_command", "prompt": message.wrapped, "commandMode": "prompt"}
            attachment |= {"origin": message.origin, "timestamp": stamp(self.clock()), "isMeta": True}
            self.chain(attachment=attachment, type="attachment")
        else:
            self._queue("dequeue")
            content = f"Another Claude session sent a message:\n{message.wrapped}"
            self.user(content, isMeta=True, origin=message.origin, promptSource="system", turnOrigin="peer")

    def receive(self, message: Message, mid_turn: bool = False) -> None:
        """`enqueue`, then `read`."""
        self.enqueue(message)
        self.read(message, mid_turn)

    def hold(self, message: Message) -> None:
        """The receiver holds a message for its user."""
        preview = " ".join(message.body.split())[:120]
        content = (
            f"Held peer message — from {message.address} [verified pid {message.pid}] (peer claims name: "
            f"{message.name}); preview: «{preview}» — not delivered to Claude (1 held)."
        )
        self.chain(type="system", subtype="informational", content=content, isMeta=False, level="warning")

    def notice(self, message: Message, recipient: "Transcript", outcome: str) -> None:
        """The sender learns an outcome, one of `NOTICES`."""
        where = f"(recipient: {recipient.address}; msg_id: {message.msg_id})"
        text = f"[Cross-session delivery notice] Your message to another session {NOTICES[outcome]} {where}."
        self.user(text, isMeta=True, promptSource="system")
