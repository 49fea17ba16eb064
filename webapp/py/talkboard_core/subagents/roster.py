"""All of a chat's subagents and workflows, from its transcript and the files beside it."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from talkboard_core.chats.chat import Chat
from talkboard_core.kernel import memo
from talkboard_core.reading.conversation import own_transcripts, source_of
from talkboard_core.subagents.launches import ENDINGS, Launch, launches, number_in, text_in
from talkboard_core.subagents.shapes import Ask, RunState, Subagent
from talkboard_core.subagents.sides import Sides, small_files
from talkboard_core.transcripts import words
from talkboard_core.transcripts.transcript import Transcript

_AGENT_FILE = re.compile(r"subagents/(?:workflows/([^/]+)/)?agent-([^/]+)\.jsonl")


class Member(NamedTuple):
    """`file` is its transcript's name below the session's folder, if it has one there."""

    view: Subagent
    session: str
    launch: Launch | None = None
    agent: str | None = None
    file: str | None = None


class Roster(NamedTuple):
    members: list[Member]
    searched: bool  # all of history has been


class _AgentFile(NamedTuple):
    name: str
    run: str | None
    meta: dict[str, Any]


@memo
def roster(chat: Chat) -> Roster:
    """In the order in which they began."""
    sessions = [_Session(chat, transcript) for transcript in own_transcripts(chat)]
    members = [member for session in sessions for member in session.members()]
    return Roster(members, all(session.complete for session in sessions))


def _model(name: str | None) -> str | None:
    return words.model_label(name) if name else None


class _Session:
    def __init__(self, chat: Chat, transcript: Transcript) -> None:
        self._chat, self._id = chat, transcript.session
        found = launches(chat.core, self._id, source_of(transcript).file)
        self._launches = found.all()
        self._small = small_files(chat.core, self._id)
        self.complete = found.complete.get()
        self._files = {
            named[2]: _AgentFile(name, named[1], self._object(name.removesuffix(".jsonl") + ".meta.json"))
            for name in chat.core[Sides].of[self._id].keys()
            if (named := _AGENT_FILE.fullmatch(name))
        }

    def _objects(self, name: str) -> list[dict[str, Any]]:
        return self._small.objects(name) or []

    def _object(self, name: str) -> dict[str, Any]:
        return next(iter(self._objects(name)), {})

    def members(self) -> list[Member]:
        runs = {launch.run: launch for launch in self._launches}  # a resumed workflow is launched again
        claimed = {launch.agent for launch in self._launches}
        unclaimed = {id: file for id, file in self._files.items() if id not in claimed and not file.run}
        members: list[Member] = []
        for launch in self._launches:
            if launch.tool != "Workflow":
                members.append(self._launched(launch, launch.agent or _claim(unclaimed, launch)))
            elif launch.run and runs[launch.run] is launch:
                members += self._workflow(launch, launch.run)
        # What is left was started by a subagent. Claude Code's own helpers have no description.
        busy = any(member.view.state == "running" for member in members)
        for id, file in unclaimed.items() if self.complete else ():
            if text_in(file.meta, "description") and not id.startswith("acompact-"):
                state: RunState = "done" if file.meta.get("finished") else "running" if busy else "ended"
                members.append(self._from_file(id, file, state))
        return members

    def _state(self, launch: Launch) -> RunState:
        """What has not ended runs for only as long as the process that began it."""
        if launch.state:
            return launch.state
        entry = self._chat.entry
        if not entry or launch.at < (entry.started_at or 0):
            return "ended"
        return "running" if launch.returned or launch.call in self._chat.now.calls else "ended"

    def _launched(self, launch: Launch, agent: str | None) -> Member:
        file = self._files.get(agent or "")
        meta = file.meta if file else {}
        finished = meta.get("finished") and not launch.resumed  # it may tell of the run before
        view = Subagent(
            id=launch.call,
            title=launch.title,
            type=launch.type or text_in(meta, "agentType"),
            state="done" if finished and not launch.state else self._state(launch),
            model=_model(text_in(meta, "model") or launch.model),
            started=launch.at or None,
            took=launch.took,
            tokens=launch.tokens,
            task=launch.task,
            ask="tell" if agent else None,
        )
        return Member(view, self._id, launch, agent, file.name if file else None)

    def _from_file(self, id: str, file: _AgentFile, state: RunState) -> Member:
        view = Subagent(
            id=id,
            title=words.short(text_in(file.meta, "description") or id),
            type=None if file.run else text_in(file.meta, "agentType"),
            state=state,
            model=_model(text_in(file.meta, "model")),
            phase=text_in(file.meta, "workflowPhase"),
            workflow=file.run,
            ask=None if file.run else "tell",
        )
        return Member(view, self._id, None, id, file.name)

    def _workflow(self, launch: Launch, run: str) -> Iterator[Member]:
        """Its journal has its progress. Its report appears only at the end, and may be an earlier run's."""
        journal = self._objects(f"subagents/workflows/{run}/journal.jsonl")
        report = self._object(f"workflows/{run}.json")
        own = report if report.get("taskId") == launch.task_id else {}
        state = ENDINGS.get(text_in(own, "status") or "") or self._state(launch)
        began = {text_in(line, "agentId"): line for line in journal if line.get("type") == "started"}
        ended = {text_in(line, "agentId") for line in journal if line.get("type") == "result"}
        progress = report.get("workflowProgress")
        rows = [row for row in progress if isinstance(row, dict)] if isinstance(progress, list) else []
        reported = {text_in(row, "agentId"): row for row in rows}
        phases = [text_in(line, "phase") for line in began.values()]
        view = Subagent(
            id=run,
            title=launch.title,
            type="Workflow",
            state=state,
            model=_model(text_in(own, "defaultModel")),
            started=launch.at or None,
            took=number_in(own, "durationMs") or launch.took,
            tokens=number_in(own, "totalTokens") or launch.tokens,
            task=launch.task,
            phase=phases[-1] if phases else None,
            workflow=run,
            ask=_workflow_ask(launch, state),
        )
        yield Member(view, self._id, launch)
        for id in dict.fromkeys([*began, *self._files]):
            if id and (file := self._files.get(id)) and file.run == run:
                row = reported.get(id, {})
                unfinished: RunState = "running" if state == "running" else "stopped"
                outcome: RunState = "failed" if row.get("state") in ("error", "failed") else unfinished
                member = self._from_file(id, file, "done" if id in ended else outcome)
                yield member._replace(
                    view=replace(
                        member.view,
                        started=number_in(row, "startedAt"),
                        took=number_in(row, "durationMs"),
                        tokens=number_in(row, "tokens"),
                        task=text_in(row, "promptPreview") or "",
                    )
                )


def _workflow_ask(launch: Launch, state: RunState) -> Ask | None:
    if state == "running":
        return "stop" if launch.task_id else None
    return "resume" if launch.script and state != "done" else None


def _claim(files: dict[str, _AgentFile], launch: Launch) -> str | None:
    """Until its call returns, a subagent's file is known by its call's id, or else by its description."""
    for id, file in files.items():
        call = file.meta.get("toolUseId")
        if call == launch.call or (not call and file.meta.get("description") == launch.title):
            del files[id]
            return id
    return None
