"""What a chat is doing now: a fold over the records at the end of its transcript, in file order."""

from typing import Literal

import msgspec

from talkboard_core.transcripts import words
from talkboard_core.transcripts.records import Record, fields_of, text_of

Turn = Literal["over", "thinking", "retrying", "background", "failed"]
MAX_OPEN_CALLS = 50


class OpenCall(msgspec.Struct, frozen=True):
    """A tool call with no result yet: running, or waiting for permission. Its line is at `offset`."""

    tool: str
    step: str
    offset: int
    length: int


class Now(msgspec.Struct):
    """`reply` starts the latest reply and `reply_end` ends it. `held`: the last event is a held message."""

    turn: Turn = "over"
    at: int = 0
    model: str | None = None
    cwd: str | None = None
    branch: str | None = None
    calls: dict[str, OpenCall] = {}
    task: str | None = None
    reply: str | None = None
    reply_end: str | None = None
    reply_at: int = 0
    held: bool = False

    def add(self, record: Record, offset: int, length: int) -> None:
        """Take in the next record."""
        if record.is_sidechain or not record.uuid:
            return
        self.at = record.at or self.at
        self.cwd = record.cwd or self.cwd
        if record.git_branch is not None:
            self.branch = None if record.git_branch in ("", "HEAD") else record.git_branch
        if record.type == "assistant":
            self._assistant(record, offset, length)
        elif record.type == "user":
            self._user(record)
        elif record.type == "system":
            self._system(record)

    def _end(self, turn: Turn = "over") -> None:
        self.turn, self.calls, self.task = turn, {}, None

    def _assistant(self, record: Record, offset: int, length: int) -> None:
        if not (message := record.message):
            return
        self.held = False
        text = text_of(message.content).strip()
        if text and (message.model != "<synthetic>" or record.is_api_error_message):
            self.reply, self.reply_end, self.reply_at = words.preview(text), text[-160:], self.at
        if message.model == "<synthetic>":
            self._end("failed" if record.is_api_error_message else "over")
            return
        self.model = message.model or self.model
        self.turn = "thinking"
        for block in record.blocks:
            if block.type == "tool_use" and block.id and block.name and len(self.calls) < MAX_OPEN_CALLS:
                arguments = fields_of(block.input)
                step = words.step(block.name, arguments, self.cwd)
                self.calls[block.id] = OpenCall(block.name, step, offset, length)
                if (task := words.task_in_progress(block.name, arguments)) is not None:
                    self.task = task or None
        if message.stop_reason == "end_turn":
            self._end()

    def _user(self, record: Record) -> None:
        results = [block.tool_use_id for block in record.blocks if block.tool_use_id]
        for call in results:
            self.calls.pop(call, None)
        text = text_of(record.blocks)
        if text.startswith((words.INTERRUPTED, "<local-command-std", "<bash-stdout>")):
            self._end()
        elif results:
            self.turn = "thinking"
        elif record.peer or words.typed(record):
            self._end("thinking")
            self.held = False

    def _system(self, record: Record) -> None:
        if record.subtype == "turn_duration":
            pending = record.pending_background_agent_count or record.pending_workflow_count
            self._end("failed" if self.turn == "failed" else "background" if pending else "over")
        elif record.subtype == "local_command":
            self._end()
        elif record.subtype == "api_error" and record.retry_attempt:
            self.turn = "retrying"
        elif record.subtype == "informational":
            text = text_of(record.content)
            self.held = text.startswith("Held peer message") or (
                self.held and not text.startswith("Released")
            )
