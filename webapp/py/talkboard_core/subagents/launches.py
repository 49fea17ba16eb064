"""The calls that started subagents and workflows, and how each ended, from the chat's own transcript."""

from typing import Any

import msgspec

from talkboard_core.kernel import Core, Signal, Value, resource
from talkboard_core.reading.pages import File
from talkboard_core.reading.rows import declined
from talkboard_core.subagents.shapes import RunState
from talkboard_core.transcripts import words
from talkboard_core.transcripts.follow import Transcripts
from talkboard_core.transcripts.records import Block, Record, fields_of, parse, text_of
from talkboard_core.transcripts.trawl import Lines, Trawl

TOOLS = ("Agent", "Task", "Workflow")
NEEDLES = [
    *(b'"name":"%s"' % tool.encode() for tool in TOOLS),
    b'"agentId"',
    b'"totalDurationMs"',
    b'"runId"',
    b'"resumedAgentId"',
    b'"toolUseResult":"',  # a call that failed or was declined
    b"<task-notification>",
]
TASK_CHARACTERS = 2000
ENDINGS: dict[str, RunState] = {
    "completed": "done",
    "failed": "failed",
    "killed": "stopped",
    "stopped": "stopped",
}


class Launch(msgspec.Struct):
    """`state` is None until it has ended. `returned` is the offset of the call's result.

    A message resumes a subagent that has ended. `at` is then the start of that run.
    """

    call: str
    tool: str
    offset: int
    at: int
    title: str
    task: str
    type: str | None
    model: str | None
    agent: str | None = None
    run: str | None = None
    task_id: str | None = None
    script: str | None = None
    returned: int | None = None
    resumed: bool = False
    state: RunState | None = None
    took: int | None = None
    tokens: int | None = None


def text_in(fields: dict[str, Any], key: str) -> str | None:
    return value if isinstance(value := fields.get(key), str) else None


def number_in(fields: dict[str, Any], key: str) -> int | None:
    return value if isinstance(value := fields.get(key), int) else None


class Launches:
    """Those of one file, kept up to date."""

    def __init__(self, core: Core, session: str, file: File) -> None:
        self._core, self._session, self._file = core, session, file
        self._found: dict[str, Launch] = {}
        self._changed = Signal()
        self._trawl = Trawl(core, 0, NEEDLES, self._take)
        self.complete = Value(False)  # history has been searched
        self.close = core.react(self._keep_up)

    def all(self) -> list[Launch]:
        self._changed.read()
        return list(self._found.values())

    def _keep_up(self) -> None:
        if self._trawl.reach(self._file.path, self._core[Transcripts].get(self._session).end):
            self.complete.set(True)

    def _take(self, lines: Lines) -> None:
        for offset, line in lines:
            if (record := parse(line)) and not record.is_sidechain:
                self._add(record, offset)
        self._changed.changed()

    def _add(self, record: Record, offset: int) -> None:
        for block in record.blocks:
            if block.name in TOOLS and block.id:
                self._found.setdefault(block.id, _launch(record, offset, block))
            elif launch := self._found.get(block.tool_use_id or ""):
                _returned(launch, record, offset, block)
            elif block.tool_use_id and (
                agent := text_in(fields_of(record.tool_use_result), "resumedAgentId")
            ):
                self._resumed(agent, record.at)
        text = text_of(record.content or record.given).lstrip()
        for notice in text.split("<task-notification>")[1:] if text.startswith("<task-notification>") else ():
            self._notified(notice, record.at)

    def _resumed(self, agent: str, at: int) -> None:
        for launch in self._found.values():
            if launch.agent == agent:
                launch.resumed, launch.at = True, at
                launch.state = launch.took = launch.tokens = None

    def _notified(self, notice: str, at: int) -> None:
        head, task = notice.partition("<result>")[0], words.tagged(notice, "task-id")
        launch = self._found.get(words.tagged(head, "tool-use-id") or "") or next(
            (each for each in self._found.values() if task and task in (each.agent, each.task_id)), None
        )
        if launch and (status := words.tagged(head, "status")) and status != "running":
            usage = notice.rpartition("<usage>")[2]
            launch.state = ENDINGS.get(status, "ended")
            launch.took = _count(usage, "duration_ms") or max(0, at - launch.at)
            launch.tokens = _count(usage, "subagent_tokens") or _count(usage, "total_tokens")


def _count(text: str, tag: str) -> int | None:
    digits = words.tagged(text, tag) or ""
    return int(digits) if digits.isdecimal() and len(digits) < 16 else None


def _launch(record: Record, offset: int, block: Block) -> Launch:
    given = fields_of(block.input)
    title = text_in(given, "description") or text_in(given, "name") or block.name or ""
    task = (text_in(given, "prompt") or "")[:TASK_CHARACTERS]
    kind, model = text_in(given, "subagent_type"), text_in(given, "model")
    return Launch(block.id or "", block.name or "", offset, record.at, words.short(title), task, kind, model)


def _returned(launch: Launch, record: Record, offset: int, block: Block) -> None:
    result = fields_of(record.tool_use_result)
    launch.returned = offset
    launch.agent, launch.run = text_in(result, "agentId"), text_in(result, "runId")
    launch.task_id, launch.script = text_in(result, "taskId"), text_in(result, "scriptPath")
    launch.model = text_in(result, "resolvedModel") or launch.model
    if launch.run:
        launch.task = (text_in(result, "summary") or "")[:TASK_CHARACTERS]
        launch.title = words.short(text_in(result, "workflowName") or launch.task or launch.title)
    if block.is_error:
        launch.state = "stopped" if declined(block) else "failed"
    elif result.get("status", "completed") == "completed":
        launch.state, launch.tokens = "done", number_in(result, "totalTokens")
    if launch.state:
        launch.took = number_in(result, "totalDurationMs") or max(0, record.at - launch.at)


@resource
def launches(core: Core, session: str, file: File) -> Launches:
    return Launches(core, session, file)
