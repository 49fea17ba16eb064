"""What a record shows in a conversation."""

from collections.abc import Iterator
from typing import Any

import msgspec

from talkboard_core.reading.shapes import Asked, ChatEntry, EntryKind
from talkboard_core.transcripts import mail, words
from talkboard_core.transcripts.records import Block, Record, fields_of, text_of

_OUTPUTS = ("local-command-stdout", "local-command-stderr", "bash-stdout", "bash-stderr")


def entries_of(record: Record) -> list[ChatEntry]:
    """A record's entries, with their whole text, and with no id or place yet."""
    if record.type == "assistant":
        return list(_assistant(record))
    if origin := record.sender:
        return [_entry(record, "peer", origin.body or mail.received_text(record), label=origin.name or "")]
    found = _system(record) if record.type == "system" else _input(record)
    return [found] if found else []


def unguarded(prompt: str) -> str:
    return prompt[1:] if prompt.startswith(words.WORD_JOINER + "/") else prompt


def _entry(record: Record, kind: EntryKind, text: str = "", **fields: Any) -> ChatEntry:
    return ChatEntry("", kind, record.at, text, **fields)


def _assistant(record: Record) -> Iterator[ChatEntry]:
    if not (message := record.message):
        return
    if text := text_of(message.content).strip():
        if record.is_api_error_message:
            yield _entry(record, "error", text)
        elif message.model != "<synthetic>":
            yield _entry(record, "reply", text, final=message.stop_reason == "end_turn")
    for block in record.blocks:
        if block.type == "tool_use" and block.name:
            yield _call(record, block.name, block)


def _call(record: Record, tool: str, block: Block) -> ChatEntry:
    arguments = fields_of(block.input)
    fields: dict[str, Any] = {"call": block.id, "state": "open", "label": tool.rpartition("__")[2]}
    if tool == "ExitPlanMode" and isinstance(plan := arguments.get("plan"), str):
        return _entry(record, "plan", plan, **fields)
    if tool == "AskUserQuestion" and (questions := _questions(arguments)):
        return _entry(record, "question", questions=questions, **fields)
    subject = words.main_input(arguments)
    if tool == "SendMessage" and isinstance(said := arguments.get("message"), str):
        subject = f"{subject}: {said}"
    subject = subject or words.task_in_progress(tool, arguments) or ""
    return _entry(record, "tool", words.short(subject.removeprefix(f"{record.cwd}/")), **fields)


def _questions(arguments: dict[str, Any]) -> list[Asked]:
    try:
        return msgspec.convert(arguments.get("questions"), list[Asked])
    except msgspec.ValidationError:
        return []


def _input(record: Record) -> ChatEntry | None:
    mid_turn = record.attachment is not None and record.attachment.type == "queued_command"
    if record.type != "user" and not mid_turn:
        return None
    blocks = record.given
    raw = text_of(blocks).lstrip()
    if record.is_compact_summary:
        return _entry(record, "mark", raw, label="Summary that it goes on from")
    if raw.startswith(words.INTERRUPTED):
        return _entry(record, "mark", label="Interrupted")
    if raw.startswith("<task-notification>"):
        summary = words.tagged(raw, "summary") or "A background task ended"
        return _entry(record, "mark", words.tagged(raw, "result") or "", label=words.short(summary))
    if record.is_meta:
        return None
    if raw.startswith("<teammate-message"):
        head, _, body = raw.partition(">")
        name = head.partition('teammate_id="')[2].partition('"')[0]
        return _entry(record, "peer", body.removesuffix("</teammate-message>").strip(), label=name)
    typed, images = words.typed(record), sum(block.type == "image" for block in blocks)
    if typed and raw.startswith(("<command-", "<bash-input>")):
        return _entry(record, "command", typed)
    if typed and record.is_sidechain:
        return _entry(record, "peer", typed, label="its chat")
    if typed or images:
        queued = "read" if mid_turn else None
        text = words.without_image_paths(unguarded(typed or ""))
        return _entry(record, "prompt", text, images=images, queued=queued)
    return _output(record, raw)


def _output(record: Record, raw: str) -> ChatEntry | None:
    if not raw.startswith(("<local-command-std", "<bash-std")):
        return None
    text = words.plain("\n".join(filter(None, (words.tagged(raw, tag) for tag in _OUTPUTS))))
    return _entry(record, "output", text) if text and text != "(no content)" else None


def _system(record: Record) -> ChatEntry | None:
    text = text_of(record.content)
    if record.subtype == "compact_boundary":
        before = record.compact_metadata.pre_tokens if record.compact_metadata else None
        return _entry(record, "mark", label=f"Compacted from {before:,} tokens" if before else "Compacted")
    if record.subtype == "local_command":
        if name := words.tagged(text, "command-name"):
            return _entry(record, "command", f"{name} {words.tagged(text, 'command-args') or ''}".strip())
        return _output(record, text)
    if text.startswith("Held peer message"):
        return _entry(record, "mark", words.plain(text), label="A message was held")
    return None
