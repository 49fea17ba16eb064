"""What a file's replies show besides tokens: how full the context is, other work, and edited files."""

import posixpath
import re
from collections.abc import Container
from typing import Annotated

import msgspec
from msgspec import Raw

from talkboard_core.kernel import lenient
from talkboard_core.spend.replies import Row, key_of
from talkboard_core.transcripts.records import NULL, Part, milliseconds

# Replies, failed tool calls, and what the user typed.
NEEDLES = [b'"usage"', b'"is_error":true', b'"kind":"human"']
SMALL_WINDOW = 200_000
MAX_EDITED = 1000
MAX_FAILED = 100

_EDITING = {"Edit", "MultiEdit", "Write", "NotebookEdit"}
_TALKING = {"SendMessage", "ListAgents", "ToolSearch"}
_NAP = re.compile(r"\s*sleep [\d.]+[sm]?\s*")

Count = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]


class _Usage(msgspec.Struct, gc=False):
    input_tokens: Count | None = None
    cache_creation_input_tokens: Count | None = None
    cache_read_input_tokens: Count | None = None
    output_tokens: Count | None = None


class _Block(msgspec.Struct, gc=False):
    id: str | None = None
    name: str | None = None
    input: Raw = NULL
    tool_use_id: str | None = None
    is_error: bool | None = None


class _Message(msgspec.Struct, gc=False):
    id: str | None = None
    model: str | None = None
    usage: _Usage | None = None
    content: str | list[_Block] | None = None


class _Origin(Part):
    kind: str | None = None


class _Line(Part):
    type: str | None = None
    uuid: str | None = None
    timestamp: str | None = None
    is_sidechain: bool | None = None
    cwd: str | None = None
    version: str | None = None
    message: _Message | None = None
    origin: _Origin | None = None


class _Input(msgspec.Struct, gc=False):
    file_path: str | None = None
    notebook_path: str | None = None
    command: str | None = None


_line = msgspec.json.Decoder(_Line)
_input = msgspec.json.Decoder(_Input)


class Fill(msgspec.Struct, frozen=True, array_like=True):
    """The context that a reply of the main chain was given."""

    offset: int
    tokens: int
    model: str


class Edit(msgspec.Struct, frozen=True, array_like=True):
    path: str
    at: int
    reply: str


class Sweep(msgspec.Struct):
    """The edits, by call, and the failed calls of one stretch of a file."""

    edits: dict[str, Edit] = {}
    failed: list[str] = []


class Trail(msgspec.Struct):
    """Stretches of a file may be added in any order, and more than once."""

    fill: Fill | None = None
    large: set[str] = set()  # the models that were seen with more than a small window holds
    worked: int = 0  # when it last did anything but talk with other chats, or was given a prompt
    oldest: int = 0
    latest: tuple[int, str] = (-1, "")  # the offset and id of the last reply
    edited: dict[str, int] = {}  # when, by path
    pending: dict[str, Edit] = {}  # the edits that have no result yet
    failed: list[str] = []  # calls that lie before what has been read
    agents_beside: bool = False  # before 2.1, subagents' files could lie beside the chat's

    def add(self, data: bytes, offset: int, sweep: Sweep) -> Row | None:
        """Take in a line, and give its reply if it is one."""
        line = lenient.attempt(_line, data)
        if not line or not (message := line.message):
            return None
        at = milliseconds(line.timestamp)
        blocks = message.content if isinstance(message.content, list) else []
        if line.type == "user":
            sweep.failed += [block.tool_use_id for block in blocks if block.is_error and block.tool_use_id]
            if line.origin and line.origin.kind == "human":
                self.worked = max(self.worked, at)
        if line.type != "assistant" or message.model == "<synthetic>":
            return None
        reply = message.id or line.uuid or str(offset)
        self.oldest = min(self.oldest or at, at or self.oldest)
        self.latest = max(self.latest, (offset, reply))
        self.agents_beside |= (line.version or "").startswith(("1.", "2.0."))
        for block in blocks:
            if block.id and block.name and block.name not in _TALKING:
                self._call(block, Edit(line.cwd or "", at, reply), sweep)
        if not (usage := message.usage):
            return None
        given = (
            usage.input_tokens or 0,
            usage.cache_creation_input_tokens or 0,
            usage.cache_read_input_tokens or 0,
        )
        if not line.is_sidechain and (tokens := sum(given)):
            if tokens > SMALL_WINDOW:
                self.large.add(message.model or "")
            if not self.fill or offset > self.fill.offset:
                self.fill = Fill(offset, tokens, message.model or "")
        return Row(key_of(reply), offset, at, (*given, usage.output_tokens or 0))

    def _call(self, block: _Block, place: Edit, sweep: Sweep) -> None:
        """`place` has the folder in which the call was made."""
        telling = block.name in _EDITING or (block.name == "Bash" and place.at > self.worked)
        given = (lenient.attempt(_input, block.input) if telling else None) or _Input()
        if not _NAP.fullmatch(given.command or ""):
            self.worked = max(self.worked, place.at)
        if block.id and block.name in _EDITING and (path := given.file_path or given.notebook_path):
            whole = path if re.match(r"[A-Za-z]:[\\/]", path) else posixpath.join(place.path, path)
            sweep.edits[block.id] = Edit(posixpath.normpath(whole), place.at, place.reply)

    def settle(self, sweep: Sweep, open_calls: Container[str] | None) -> None:
        """Keep a stretch's edits that did not fail. With no `open_calls`, the last reply's are open."""
        edits, self.pending = self.pending | sweep.edits, {}
        failed = {*sweep.failed, *self.failed}
        for call, edit in edits.items():
            if call in failed:
                continue
            if edit.reply == self.latest[1] if open_calls is None else call in open_calls:
                self.pending[call] = edit
            else:
                self.edited[edit.path] = max(edit.at, self.edited.get(edit.path, 0))
        self.failed = [call for call in (*sweep.failed, *self.failed) if call not in edits][:MAX_FAILED]
        if len(self.edited) > MAX_EDITED:
            self.edited = dict(sorted(self.edited.items(), key=lambda item: item[1])[-MAX_EDITED:])
