"""`Relay`, `Wake` and `WarmRelay`."""

import asyncio
from collections import defaultdict
from pathlib import Path

from talkboard.chats import Process
from talkboard.context import Context, Result, StepRun
from talkboard.failure import Failure
from talkboard.relay.courier import Courier
from talkboard.relay.letters import Letter
from talkboard.relay.sent import log_sent
from talkboard_wire.relay import MESSAGE_CHARACTERS, Relay, Route, Wake

REGISTRY_SECONDS = 2  # how long a chat that has just started may take to show its inbox
STARTING_SECONDS = 15  # the supervisor restarts a killed agent in about ten
WAKE_SECONDS = 45


class Verbs:
    """Keeps one courier for each config folder, since each has its own rules and login."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._couriers: dict[Path, Courier] = {}
        self._waking: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def _courier(self, config: Path) -> Courier:
        if config not in self._couriers:
            self._couriers[config] = Courier(self._context, config)
        return self._couriers[config]

    async def warm(self) -> Route:
        """Start the relay, and say how messages will travel."""
        return await self._courier(self._context.settings.configs[0]).warm()

    async def relay(self, verb: Relay, step: StepRun) -> Result:
        """Send a message. Nothing here waits in the usual case, so messages leave in the order of steps."""
        if not verb.text.strip():
            raise Failure("The message is empty.")
        if len(verb.text) > MESSAGE_CHARACTERS:
            raise Failure(
                f"The message has {len(verb.text):,} characters, and the most is {MESSAGE_CHARACTERS:,}."
            )
        chats = self._context.chats
        process = await chats.until(lambda: _with_inbox(chats.live(verb.session)), REGISTRY_SECONDS)
        if process is None and chats.live(verb.session):
            raise Failure("The chat has no inbox for messages. It needs Claude Code 2.1.224 or later.")
        if process is None:
            raise Failure("The chat is not running.")
        if process.root == "win":
            raise Failure("The chat runs on Windows, and a message from WSL cannot reach its inbox.")
        log_sent(self._context.settings.data, "note", verb.session, verb.text, plan=step.plan, step=step.id)
        return await self._courier(process.config).send(Letter(verb.session, verb.text, step))

    async def wake(self, verb: Wake) -> Result:
        """Wake an agent with no prompt, and so with no model call."""
        if verb.job not in self._context.chats.jobs:
            raise Failure("The agent has been deleted.")
        async with self._waking[verb.job]:  # a second `respawn` would restart what the first one woke
            return {"address": (await self._wake(verb.job)).address}

    async def _wake(self, id: str) -> Process:
        chats = self._context.chats
        if (job := chats.jobs.get(id)) is None:
            raise Failure("The agent has been deleted.")

        def running() -> Process | None:
            session = job.text("resumeSessionId") or job.text("sessionId") or ""
            return chats.live_job(id) or chats.live(session)  # the user may have resumed it in a terminal

        def ready() -> Process | None:
            return _with_inbox(running())

        def failure() -> str | None:
            now = chats.jobs.get(id)
            if now and now.text("state") == "failed" and now.text("updatedAt") != job.text("updatedAt"):
                return now.text("detail") or "it failed to start"
            return None

        if job.text("tempo") == "active" or job.text("state") == "crashed":
            await chats.until(running, STARTING_SECONDS)
        if not running():
            folder = job.text("cwd")
            if folder and not Path(folder).is_dir():
                raise Failure(f"The agent cannot be woken: its folder, {folder}, is gone.")
            ran = await self._context.claude.run(["respawn", id], cwd=folder, config=job.config)
            if ran.status:
                raise Failure(f"The agent could not be woken: {ran.complaint}")
        await chats.until(lambda: ready() or (not running() and failure()), WAKE_SECONDS)
        if process := ready():
            return process
        raise Failure(f"The agent did not wake: {failure() or f'no inbox after {WAKE_SECONDS} seconds.'}")


def _with_inbox(process: Process | None) -> Process | None:
    return process if process and process.address else None
