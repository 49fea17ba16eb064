"""A line of a transcript, reduced to its place in the chain and to what it shows."""

from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from talkboard_core.kernel import lenient
from talkboard_core.reading.entries import entries_of
from talkboard_core.reading.shapes import CallState, ChatEntry, LineAt
from talkboard_core.transcripts.records import ECHOES, Block, Part, Record, fields_of, parse, text_of

PROGRESS = b'"type":"progress"'  # shows nothing, but other records name it as their parent
UNCHAINED = [echo for echo in ECHOES if echo.startswith(b"{")]
SHOWN_CHARACTERS = 20_000
SMALL_RESULT = 16_384
_DECLINED = ("The user doesn't want to", "[Request interrupted", "The user said no")  # the last is the mod's


class _Usage(msgspec.Struct):
    input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens: int | None = None


class _Counted(msgspec.Struct):
    usage: _Usage | None = None


class Link(Part):
    """What is read of any line, even one that is not worth a `Record`."""

    uuid: str | None = None
    parent_uuid: str | None = None
    logical_parent_uuid: str | None = None
    is_sidechain: bool | None = None
    message: _Counted | None = None


_link = msgspec.json.Decoder(Link)


class Outcome(NamedTuple):
    """How a tool call ended."""

    call: str
    state: CallState
    line: LineAt
    answers: dict[str, str]


class Row(msgspec.Struct, gc=False):
    """`opens` says that it begins a turn, which is where a rewind can cut."""

    offset: int
    uuid: str | None = None
    parent: str | None = None
    sidechain: bool = False
    opens: bool = False
    entries: list[ChatEntry] = []
    outcomes: list[Outcome] = []
    queue: tuple[str, str, int] | None = None  # operation, content and time
    message: str | None = None  # the id that the records of one reply share
    model: str | None = None
    tokens: int = 0  # a subagent's context after this reply
    live: bool = False  # it arrived while its conversation was open


def link_of(line: bytes) -> Link:
    return lenient.attempt(_link, line) or Link()


def entry_id(name: str, offset: int, index: int = 0) -> str:
    """The id of an entry of the transcript called `name`."""
    return f"{name}:{offset}:{index}"


def row_of(path: str, offset: int, line: bytes) -> Row | None:
    """None for a line that is damaged or has no part in the conversation."""
    if not (record := parse(line)):
        link = Link() if any(map(line.startswith, UNCHAINED)) else link_of(line)
        return Row(offset, link.uuid, link.parent_uuid, bool(link.is_sidechain)) if link.uuid else None
    if record.type == "queue-operation":
        content = text_of(record.content)[:SHOWN_CHARACTERS]
        return Row(offset, queue=(record.operation or "", content, record.at))
    place, name = LineAt(path, offset, offset + len(line)), name_of(path)
    row = Row(offset, record.uuid, record.parent_uuid, bool(record.is_sidechain))
    for index, entry in enumerate(entries_of(record)):
        text, clipped = entry.text[:SHOWN_CHARACTERS], len(entry.text) > SHOWN_CHARACTERS
        row.entries.append(
            replace(entry, id=entry_id(name, offset, index), line=place, text=text, clipped=clipped)
        )
    row.outcomes = [_outcome(record, block, place) for block in record.blocks if block.tool_use_id]
    row.opens = record.type == "user" and any(e.kind in ("prompt", "command", "peer") for e in row.entries)
    if record.subtype == "compact_boundary":
        row.parent = row.parent or link_of(line).logical_parent_uuid
    if record.type == "assistant" and record.message and record.message.model != "<synthetic>":
        row.message, row.model = record.message.id, record.message.model
        if row.sidechain and (counted := link_of(line).message) and counted.usage:
            row.tokens = sum(filter(None, msgspec.structs.astuple(counted.usage)))
    return row if row.uuid or row.entries or row.outcomes else None


def name_of(path: str) -> str:
    """A transcript's session id, or `agent-<id>`."""
    return path.rpartition("/")[2].removesuffix(".jsonl")


def declined(result: Block) -> bool:
    """Whether an error is only the user's refusal or interruption."""
    return text_of(result.content).startswith(_DECLINED)


def _outcome(record: Record, block: Block, place: LineAt) -> Outcome:
    state: CallState = "done"
    if block.is_error:
        state = "declined" if declined(block) else "failed"
    answers = {}
    match fields_of(record.tool_use_result) if len(record.tool_use_result) < SMALL_RESULT else None:
        case {"answers": dict(given)}:
            answers = {question: str(answer) for question, answer in given.items()}
        case {"success": False}:
            state = "failed"
    return Outcome(block.tool_use_id or "", state, place, answers)
