"""What is read only when someone opens it: a tool's input and output, an image, a long text."""

import json
import re
from difflib import unified_diff
from typing import Any

import msgspec

from talkboard_core.kernel import Core, Refused, intent, lenient
from talkboard_core.reading.entries import entries_of
from talkboard_core.reading.shapes import LineAt, ToolDetail, ToolPart
from talkboard_core.reading.voices import attributed
from talkboard_core.talking.visible import reveal
from talkboard_core.transcripts import words
from talkboard_core.transcripts.records import Record, fields_of, parse, text_of
from talkboard_wire.files import Read

PART_CHARACTERS = 100_000
COMPARED_PAIRS = 100_000  # of lines; a larger edit shows as all out, then all in
IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_BASE64 = re.compile(r"[A-Za-z0-9+/=]+")
_EDITS = ("old_string", "new_string", "edits")
_anything = msgspec.json.Decoder()


async def _read(core: Core, *lines: LineAt) -> list[bytes]:
    return [(await core.call(Read([(line.path, line.start, line.end)])))[0] for line in lines]


def _record(line: bytes) -> Record:
    if record := parse(line):
        return record
    raise Refused("The transcript has changed since this was shown.")


@intent
async def whole_text(core: Core, line: LineAt, id: str) -> str:
    """All of a clipped entry's text."""
    [data] = await _read(core, line)
    texts = {
        str(index): attributed(core, entry).text for index, entry in enumerate(entries_of(_record(data)))
    }
    return texts.get(id.rpartition(":")[2], "")


@intent
async def pasted_images(core: Core, line: LineAt) -> list[str]:
    """A prompt's images, as data URLs."""
    [data] = await _read(core, line)
    match lenient.attempt(_anything, data):
        case {"message": {"content": content}} | {"attachment": {"prompt": content}}:
            return _images(content)
    return []


@intent
async def tool_detail(core: Core, line: LineAt, call: str, result: LineAt | None) -> ToolDetail:
    """A tool call's whole input, and its output or diff."""
    asked, *answered = map(_record, await _read(core, line, *filter(None, [result])))
    arguments = next((fields_of(block.input) for block in asked.blocks if block.id == call), {})
    ending = next((block for each in answered for block in each.blocks if block.tool_use_id == call), None)
    diff = _applied(fields_of(answered[0].tool_use_result)) if answered else ""
    parts = _inputs(arguments, diff)
    if ending and (ending.is_error or not diff) and (output := words.plain(text_of(ending.content))):
        text = words.tagged(output, "tool_use_error") or output
        name = "Error" if ending.is_error else "Output"
        parts.append(ToolPart(name, text[:PART_CHARACTERS], left_out=max(0, len(text) - PART_CHARACTERS)))
    return ToolDetail(parts, _images(lenient.attempt(_anything, ending.content)) if ending else [])


def _inputs(arguments: dict[str, Any], applied: str) -> list[ToolPart]:
    """Never shortened, and with nothing invisible: the user may be about to allow it."""
    diff = applied or _proposed(arguments)
    languages = {
        "command": "bash",
        "script": "js",
        "content": str(arguments.get("file_path")).rpartition(".")[2],
    }
    shown_as_diff = (*_EDITS, "content") if applied else _EDITS if diff else ()
    parts = [
        ToolPart(name, _spelled(value), languages.get(name))
        if isinstance(value, str)
        else ToolPart(name, _spelled(json.dumps(value, indent=2, ensure_ascii=False)), "json")
        for name, value in arguments.items()
        if name not in shown_as_diff
    ]
    return [*parts, ToolPart("Changes", _spelled(diff), "diff")] if diff else parts


def _spelled(text: str) -> str:
    return "".join(f"⟨{piece.text}⟩" if piece.unseen else piece.text for piece in reveal(text))


def _applied(result: dict[str, Any]) -> str:
    lines = []
    hunks = result.get("structuredPatch")
    for hunk in hunks if isinstance(hunks, list) else []:
        match hunk:
            case {"newStart": int(start), "lines": list(changed)}:
                lines += [f"@@ line {start}", *map(str, changed)]
    return "\n".join(lines)


def _proposed(arguments: dict[str, Any]) -> str:
    hunks = []
    edits = arguments.get("edits")
    for edit in edits if isinstance(edits, list) else [arguments]:
        match edit:
            case {"old_string": str(old), "new_string": str(new)}:
                hunks.append("\n".join(_changed_lines(old, new)))
            case _:
                return ""
    return "\n@@\n".join(hunks)


def _changed_lines(old: str, new: str) -> list[str]:
    before, after = (text.split("\n") if text else [] for text in (old, new))
    if len(before) * len(after) > COMPARED_PAIRS:
        return [f"-{line}" for line in before] + [f"+{line}" for line in after]
    return list(unified_diff(before, after, n=len(before) + len(after), lineterm=""))[3:]


def _images(content: object) -> list[str]:
    urls = []
    for block in content if isinstance(content, list) else []:
        match block:
            case {"type": "image", "source": {"media_type": str(kind), "data": str(data)}}:
                if kind in IMAGE_TYPES and _BASE64.fullmatch(data):
                    urls.append(f"data:{kind};base64,{data}")
    return urls
