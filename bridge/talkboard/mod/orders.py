"""The verbs that a chat's mod carries out."""

import asyncio
import os
from contextlib import suppress

import msgspec

from talkboard.clock import now
from talkboard.context import Context, Result, StepRun
from talkboard.failure import Failure
from talkboard.mod import store
from talkboard.mod.links import Link, Links, Outcome
from talkboard.relay.sent import log_sent
from talkboard_wire.mod import PROMPT_CHARACTERS, ModCommand, ModInterrupt, ModModel, ModPrompt, Suggest

TAKE_SECONDS = 20
EFFORT_ARGUMENTS = ("status", "ultracode", "ultracode on", "ultracode off")


class Choice(msgspec.Struct):
    """The model and effort that a chat was given, and when."""

    model: str | None
    effort: str | None
    at: int


class Choices(store.Stored):
    """`models.json`."""

    sessions: dict[str, Choice] = {}


class Orders:
    """Hands orders to mods, each at most once."""

    def __init__(self, context: Context, links: Links) -> None:
        self._settings = context.settings
        self._links = links

    async def prompt(self, verb: ModPrompt, step: StepRun) -> Result:
        """Run a `ModPrompt`."""
        _check_length(verb.text)
        return await self._give(verb.session, step, kind="prompt", text=verb.text)

    async def command(self, verb: ModCommand, step: StepRun) -> Result:
        """Run a `ModCommand`."""
        _check_length(verb.args)
        if verb.command == "effort" and verb.args not in EFFORT_ARGUMENTS:
            raise Failure("That would change your default effort for new chats, which talkboard never does.")
        return await self._give(verb.session, step, kind="command", command=verb.command, args=verb.args)

    async def interrupt(self, verb: ModInterrupt, step: StepRun) -> Result:
        """Run a `ModInterrupt`."""
        return await self._give(verb.session, step, kind="interrupt")

    async def suggest(self, call: Suggest) -> None:
        """Answer `Suggest`. What comes of it is in the mod's next report."""
        _queue(self._links.of(call.session), kind="suggest")

    async def model(self, verb: ModModel, step: StepRun) -> Result:
        """Run a `ModModel`."""
        from talkboard.agents.late import resolve  # that package imports this one

        session = resolve(verb.session, step)
        self._save(self._choices() | {session: Choice(verb.model, verb.effort, now())})
        if link := self._links.by_session.get(session):
            self.recall_model(link)
        return {}

    def recall_model(self, link: Link) -> None:
        """Tell a mod what was chosen for its chat, if anything was."""
        if choice := self._choices().get(link.session):
            _queue(link, kind="model", model=choice.model, effort=choice.effort)

    def forget_model(self, session: str) -> None:
        """The user has chosen otherwise in the chat."""
        choices = self._choices()
        if choices.pop(session, None):
            with suppress(Failure):
                self._save(choices)

    def _choices(self) -> dict[str, Choice]:
        stored = store.load(self._settings, "models.json", Choices).sessions
        return {session: choice for session, choice in stored.items() if now() - choice.at < store.WEEK_MS}

    def _save(self, choices: dict[str, Choice]) -> None:
        store.save(self._settings, "models.json", Choices(sessions=choices))

    async def _give(self, session: str, step: StepRun, **fields: str) -> Result:
        """Wait until the mod has taken the order. How it ends is added to the step later."""
        link = self._links.of(session)
        text = fields.get("text") or " ".join(fields.get(name, "") for name in ("command", "args")).strip()
        log_sent(self._settings.data, fields["kind"], session, text, plan=step.plan, step=step.id)
        order = _queue(link, **fields)
        heard: list[Outcome] = []

        async def listen(outcome: Outcome) -> None:
            heard.append(outcome)
            link.changed()
            if outcome.finished:
                link.listeners.pop(outcome.id, None)
                await step.add({"problem": outcome.problem} if outcome.problem else {"finished": True})

        link.listeners[str(order["id"])] = listen
        with suppress(TimeoutError):
            async with asyncio.timeout(TAKE_SECONDS):
                await link.until(lambda: heard)
        if order in link.orders:
            link.orders.remove(order)
            del link.listeners[str(order["id"])]
            raise Failure("The chat has ended or is not responding, so nothing was sent.")
        if not heard:
            raise Failure("The chat did not confirm this. If it is only suspended, it may still act on it.")
        if problem := heard[-1].problem:
            raise Failure(problem)
        return {}


def _queue(link: Link, **fields: str | None) -> dict[str, str | None]:
    order = {"id": os.urandom(8).hex(), "session": link.session, **fields}
    link.orders.append(order)
    link.changed()
    return order


def _check_length(text: str) -> None:
    if len(text) > PROMPT_CHARACTERS:
        raise Failure(f"That is {len(text):,} characters, and the most is {PROMPT_CHARACTERS:,}.")
