"""The fields of records that the board needs. The format changes often, so all are optional."""

from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Raw

from talkboard_core.kernel import lenient

NULL = Raw(b"null")
# Records that repeat the system prompt or the conversation. They are large, and never decoded.
ECHOES = [b'{"type":"api-request', b'"attachment":{"type":"prompt_snapshot"', b'"type":"progress"']


class Part(msgspec.Struct, rename="camel", gc=False):
    """A JSON object whose keys are in camel case."""


class Block(msgspec.Struct, gc=False):
    """One block of a message. A tool's input and output stay raw until someone wants them."""

    type: str | None = None
    text: str | None = None
    id: str | None = None
    name: str | None = None
    input: Raw = NULL
    tool_use_id: str | None = None
    is_error: bool | None = None
    content: Raw = NULL


class Body(msgspec.Struct, gc=False):
    id: str | None = None
    model: str | None = None
    stop_reason: str | None = None
    content: str | list[Block] | None = None


class Origin(Part):
    kind: str | None = None
    address: str | None = msgspec.field(default=None, name="from")
    msg_id: str | None = msgspec.field(default=None, name="msg_id")
    name: str | None = None
    body: str | None = None
    sender_task_id: str | None = None


class Identity(Part):
    model_id: str | None = None


class Attachment(Part):
    type: str | None = None
    origin: Origin | None = None
    prompt: str | list[Block] | None = None
    identity: Identity | None = None


class Compaction(Part):
    pre_tokens: int | None = None
    post_tokens: int | None = None


class Command(Part):
    command: str | None = None
    kind: str | None = None


class Record(Part):
    """One line of a transcript."""

    type: str | None = None
    subtype: str | None = None
    uuid: str | None = None
    parent_uuid: str | None = None
    timestamp: str | None = None
    is_sidechain: bool | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None
    cwd: str | None = None
    git_branch: str | None = None
    message: Body | None = None
    origin: Origin | None = None
    attachment: Attachment | None = None
    tool_use_result: Raw = NULL
    content: str | list[Block] | None = None
    operation: str | None = None
    custom_title: str | None = None
    agent_name: str | None = None
    ai_title: str | None = None
    summary: str | None = None
    leaf_uuid: str | None = None
    permission_mode: str | None = None
    continued_in_session_id: str | None = None
    retry_attempt: int | None = None
    pending_background_agent_count: int | None = None
    pending_workflow_count: int | None = None
    compact_metadata: Compaction | None = None
    command_run: Command | None = None
    command_outcome: Command | None = None

    @property
    def at(self) -> int:
        return milliseconds(self.timestamp)

    @property
    def blocks(self) -> list[Block]:
        return blocks_of(self.message.content if self.message else None)

    @property
    def given(self) -> list[Block]:
        """What was given to the model, whether it arrived when idle or mid-turn."""
        return blocks_of(self.attachment.prompt) if self.attachment else self.blocks

    @property
    def sender(self) -> Origin | None:
        """Where it came from, if it is a message from another chat or from a subagent."""
        origin = self.origin or (self.attachment.origin if self.attachment else None)
        return origin if origin and origin.kind == "peer" else None

    @property
    def peer(self) -> Origin | None:
        """`sender`, if that is another chat."""
        return sender if (sender := self.sender) and not sender.sender_task_id else None


_record = msgspec.json.Decoder(Record)
_fields = msgspec.json.Decoder(dict[str, Raw])
_object = msgspec.json.Decoder(dict[str, Any])
_content: msgspec.json.Decoder[str | list[Block]] = msgspec.json.Decoder(str | list[Block])


def parse(line: bytes) -> Record | None:
    """A line's record; None if it is damaged or one of the `ECHOES`."""
    head = line[:256]
    if any(echo in head for echo in ECHOES):
        return None
    try:
        return lenient.decode(_record, line)
    except msgspec.ValidationError:
        # A field has changed its type. It alone is dropped.
        fields = lenient.attempt(_fields, line) or {}
        usable = {k: v for k, v in fields.items() if lenient.attempt(_record, msgspec.json.encode({k: v}))}
        return lenient.attempt(_record, msgspec.json.encode(usable))
    except (msgspec.DecodeError, RecursionError):
        return None


def fields_of(raw: Raw | bytes) -> dict[str, Any]:
    """A raw JSON object, such as a tool's input. Anything else is empty."""
    return lenient.attempt(_object, raw) or {}


def blocks_of(content: str | list[Block] | None) -> list[Block]:
    return [Block("text", content)] if isinstance(content, str) else content or []


def text_of(content: str | list[Block] | Raw | None) -> str:
    """The text in a message's or a tool result's content."""
    decoded = lenient.attempt(_content, content) if isinstance(content, Raw) else content
    return "\n".join(block.text for block in blocks_of(decoded) if block.type == "text" and block.text)


def milliseconds(timestamp: str | None) -> int:
    """An ISO time as Unix milliseconds; 0 if it is missing or damaged."""
    try:
        moment = datetime.fromisoformat(timestamp or "")
    except ValueError:
        return 0
    return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)
