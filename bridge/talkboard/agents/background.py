"""Background agents. The CLI's status says little, so each verb waits for what the files then show."""

import asyncio
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec

from talkboard.agents import checks
from talkboard.agents.late import resolve
from talkboard.chats import Entry, Process
from talkboard.claude import Ran
from talkboard.context import Context, Result, StepRun
from talkboard.failure import Failure
from talkboard.files.processes import is_alive
from talkboard.mod import plugin_folder
from talkboard.relay.sent import log_sent
from talkboard_wire.agents import (
    DeleteAgent,
    ReadScreen,
    RestartAgent,
    ResumeAgent,
    StartAgent,
    StopAgent,
    as_text,
)

START_SECONDS = 120
STOP_SECONDS = 20
STILL_RUNS = "This chat is still running, and waking it would start a copy."


class Background:
    """Starts, wakes, stops and deletes the CLI's jobs."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._chats = context.chats
        self._claude = context.claude
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)  # by job

    async def start(self, verb: StartAgent, step: StepRun) -> Result:
        """Start an agent. One that does not come up is removed, so that a retry leaves no twin."""
        folder = checks.existing_folder(self._context, verb.folder)
        prompt = checks.within_limit("".join(resolve(piece, step) for piece in verb.prompt))
        args = ["--bg", f"--plugin-dir={plugin_folder(self._context.settings)}", *_options(verb)]
        ran = await self._claude.run(args, stdin=as_text(prompt), cwd=folder, timeout=START_SECONDS)
        job = _backgrounded(ran, folder)
        await step.add({"job": job})
        try:
            return await self._running(job)
        except Failure:
            await self._claude.run(["rm", job])
            raise

    async def resume(self, verb: ResumeAgent, step: StepRun) -> Result:
        """Wake a chat with a text. The CLI starts a copy of one that runs, so that is ruled out first."""
        asked = checks.session_id(verb.session)
        text = checks.within_limit(verb.text)
        before = next((entry for entry in self._chats.jobs.values() if asked in _sessions(entry)), None)
        if before:
            checks.require_local(before)
        session = (before and before.text("sessionId")) or asked
        folder = checks.existing_folder(self._context, (before and before.text("cwd")) or verb.folder)
        config = before.config if before else checks.config_of(self._context, session)
        job = session[:8]
        async with self._turns[job]:
            if self._chats.live(asked) or self._chats.live_job(job):
                raise Failure(STILL_RUNS)
            if before and before.text("state") == "crashed":  # or else the supervisor is about to restart it
                await self._claude.run(["stop", job], config=config)
            if await self._listed_as_running({asked, session}, config):
                raise Failure(STILL_RUNS)
            if text:
                log_sent(self._context.settings.data, "prompt", asked, text, plan=step.plan, step=step.id)
            ran = await self._claude.run(
                ["--resume", session, "--bg"], stdin=text, cwd=folder, config=config, timeout=START_SECONDS
            )
            if (woken := _backgrounded(ran, folder)) != job:
                await self._claude.run(["rm", woken], config=config)
                raise Failure("The chat was started elsewhere at the same moment. Try again.")
            return await self._running(job, before)

    async def stop(self, verb: StopAgent, step: StepRun) -> Result:
        """Stop an agent. The CLI may return while the process still runs."""
        async with self._turns[verb.job]:
            entry = checks.job_entry(self._context, verb.job)
            process = self._chats.live_job(verb.job)
            if verb.only_if_quiet and process and (activity := _activity(entry, process)):
                raise Failure(f"The agent was left running, because {activity}.")
            await self._command("stop", verb.job)
            if not await self._chats.until(lambda: not self._chats.live_job(verb.job), STOP_SECONDS):
                raise Failure(f"The agent still runs after {STOP_SECONDS} seconds.")
            if process:
                await until_gone(process, STOP_SECONDS)
        return {}

    async def restart(self, verb: RestartAgent, step: StepRun) -> Result:
        """Replace an agent's process."""
        async with self._turns[verb.job]:
            before, old = checks.job_entry(self._context, verb.job), self._chats.live_job(verb.job)
            await self._command("respawn", verb.job)
            return await self._running(verb.job, before, old)

    async def delete(self, verb: DeleteAgent, step: StepRun) -> Result:
        """Remove an agent. The CLI refuses, and says why, if its worktree holds work."""
        async with self._turns[verb.job]:
            return {"said": (await self._command("rm", verb.job)).text.strip()}

    async def screen(self, call: ReadScreen) -> bytes:
        """An agent's raw terminal output."""
        return (await self._command("logs", call.job)).stdout

    async def _command(self, command: str, job: str) -> Ran:
        entry = checks.job_entry(self._context, job)
        folder = entry.text("cwd")
        cwd = folder if folder and Path(folder).is_dir() else None
        ran = await self._claude.run([command, job], cwd=cwd, config=entry.config)
        if ran.status:
            raise Failure(ran.complaint)
        return ran

    async def _listed_as_running(self, sessions: set[str], config: Path) -> bool:
        """The CLI's own answer, which also covers a process that has not registered yet."""
        ran = await self._claude.run(["agents", "--json"], config=config)
        try:
            rows = msgspec.json.decode(ran.text.encode(), type=list[dict[str, Any]])
        except msgspec.DecodeError:
            raise Failure(f"Could not tell whether the chat runs: {ran.complaint}") from None
        return any(row.get("pid") and row.get("sessionId") in sessions for row in rows)

    async def _running(self, job: str, before: Entry | None = None, old: Process | None = None) -> Result:
        """Wait for a process other than `old` that takes messages, or for a failure newer than `before`."""

        def outcome() -> Entry | None:
            process, entry = self._chats.live_job(job), self._chats.jobs.get(job)
            if process and not (old and old.pid == process.pid):
                return process if entry and process.text("status") else None
            is_new = entry and not (before and before.text("updatedAt") == entry.text("updatedAt"))
            return entry if is_new and entry and not process and entry.text("state") == "failed" else None

        found = await self._chats.until(outcome, START_SECONDS)
        if isinstance(found, Process):
            return {"job": job, "session": found.session}
        if found:
            raise Failure(f"The agent did not start: {found.text('detail') or 'Claude Code gave no reason.'}")
        raise Failure(f"The agent did not start within {START_SECONDS} seconds.")


async def until_gone(process: Process, seconds: float) -> bool:
    """Wait for a process that is not our child to end. False if it still runs after `seconds`."""
    try:
        async with asyncio.timeout(seconds):
            while is_alive(process.pid, process):
                await asyncio.sleep(0.02)
    except TimeoutError:
        return False
    return True


def _options(verb: StartAgent) -> list[str]:
    """Each value is joined to its option, so that none can be read as another option."""
    settings: dict[str, object] = {"ultracode": True} if verb.ultracode else {}
    if verb.isolation == "shared":
        settings["worktree"] = {"bgIsolation": "none"}
    chosen = {
        "name": verb.name,
        "model": verb.model,
        "effort": verb.effort,
        "permission-mode": verb.mode,
        "settings": settings and msgspec.json.encode(settings).decode(),
    }
    options = [f"--{option}={value}" for option, value in chosen.items() if value]
    return [*options, "--worktree"] if verb.isolation == "worktree" else options


def _sessions(job: Entry) -> tuple[str | None, str | None]:
    return job.text("sessionId"), job.text("resumeSessionId")


def _backgrounded(ran: Ran, folder: str) -> str:
    """The job that `claude --bg` printed."""
    if not ran.status and (printed := re.search(r"backgrounded\b.*?(?<![0-9a-f])([0-9a-f]{8})", ran.text)):
        return printed[1]
    if "not trusted" in ran.complaint:
        raise Failure(
            f"This folder is not trusted yet: {folder}. Run claude there once, accept, and try again."
        )
    raise Failure(ran.complaint)


def _activity(job: Entry, process: Process) -> str | None:
    """What stopping an agent now would cut short."""
    in_flight = job.fields.get("inFlight")
    if process.text("status") != "idle":
        return "it is not idle"
    if not process.fields.get("unwatched"):
        return "a terminal is attached to it"
    if isinstance(in_flight, dict) and (in_flight.get("tasks") or in_flight.get("queued")):
        return "it has work in flight"
    return None
