"""The queue of letters for one config folder, and the life of the relay that carries them."""

import asyncio
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

from talkboard.context import Context, Result
from talkboard.failure import Failure
from talkboard.relay.carriers import Carrier, Modelled, Scripted, Sent, Unreached
from talkboard.relay.letters import Letter, Notice
from talkboard.relay.policy import policy_file
from talkboard.relay.sent import log_sent
from talkboard_wire.relay import Route

IDLE_SECONDS = 120.0
PAUSE_SECONDS = 2.5  # after a burst, a chat takes one message in about this time
PATIENCE_SECONDS = 80.0  # with the slowest turn, still before the board gives a note up
TURN_LETTERS = 16
TURN_CHARACTERS = 100_000
REMEMBERED = 1000

THROTTLED = "Too many messages to this session"
NOT_RUNNING = "The chat is no longer running."
DEAD_INBOX = ("ECONNREFUSED", "ENOENT")


class Courier:
    """Starts a relay on first use, and stops it when it has been idle with nothing held."""

    def __init__(self, context: Context, config: Path) -> None:
        self._context = context
        self._config = config
        self._carrier: Carrier | None = None
        self.unreached: str | None = None  # why the scripted route failed, until the relay next rests
        self._using = asyncio.Lock()
        self._wanted = asyncio.Event()
        self._queue: list[Letter] = []
        self._taken: list[Letter] = []
        self._paused: dict[str, float] = {}  # when each throttled session may be tried again
        self._sent: deque[Letter] = deque(maxlen=REMEMBERED)
        self._early: deque[Notice] = deque(maxlen=REMEMBERED)  # heard before their call's result was read
        context.spawn(self._work())
        context.on_stop(self.stop)

    async def warm(self) -> Route:
        """Have a relay running."""
        self._wanted.set()
        async with self._using:
            return (await self._ready()).route

    async def send(self, letter: Letter) -> Result:
        """Wait until the letter is in its chat's inbox. Letters to one chat keep their order."""
        self._queue.append(letter)
        self._wanted.set()
        return await letter.done

    async def _work(self) -> None:
        while True:
            self._wanted.clear()
            if self._due():
                async with self._using:
                    await self._deliver()
                continue
            pauses = [self._paused.get(letter.session, 0) - time.monotonic() for letter in self._queue]
            with suppress(TimeoutError):
                async with asyncio.timeout(min(pauses, default=IDLE_SECONDS if self._in_use() else None)):
                    await self._wanted.wait()
            if not (self._wanted.is_set() or self._queue or self._holding()):
                async with self._using:
                    await self.stop()
                    self.unreached = None

    def _in_use(self) -> bool:
        return self._carrier is not None or self._using.locked()

    def _holding(self) -> bool:
        """Whether a chat holds a letter, whose fate only the relay that sent it is told."""
        inboxes = {process.address for process in self._context.chats.processes.values()}
        return any(letter.held and letter.address in inboxes for letter in self._sent)

    def _due(self) -> list[Letter]:
        """The letters that may leave now. Those that never will are failed."""
        now = time.monotonic()
        for letter in self._queue:
            process = self._context.chats.live(letter.session)
            letter.address = (process and process.address) or ""
            if not letter.address:
                letter.fail(NOT_RUNNING)
            elif now - letter.queued_at > PATIENCE_SECONDS:
                letter.fail("Too many messages were waiting before it, so it was not sent.")
        self._queue = [letter for letter in self._queue if not letter.done.done()]
        first = {letter.session: letter for letter in reversed(self._queue)}
        self._paused = {session: until for session, until in self._paused.items() if session in first}
        return [
            letter
            for letter in self._queue
            if letter.session not in self._paused
            or (letter is first[letter.session] and self._paused[letter.session] <= now)
        ]

    def _take(self) -> list[Letter]:
        """The letters of one turn."""
        characters = 0
        for letter in self._due()[:TURN_LETTERS]:
            if characters and characters + len(letter.text) > TURN_CHARACTERS:
                break
            characters += len(letter.text)
            self._queue.remove(letter)
            self._taken.append(letter)
        return list(self._taken)

    async def _deliver(self) -> None:
        """One turn. Every letter taken for it is settled, or back in the queue because it surely stayed."""
        try:
            carrier = await self._ready()
            said = await carrier.carry(self._take, self._settle)
            for letter in self._taken:
                letter.fail(f"The model ({carrier.route.model}) did not send it. It said: {said[:500]}")
        except Unreached as error:
            self.unreached = str(error)
        except Exception as error:
            reason = "The relay did not answer in time." if isinstance(error, TimeoutError) else str(error)
            for letter in self._taken or self._due():
                letter.fail(f"{reason} The message may still have arrived." if letter.left else reason)
            await self.stop()
        else:
            try:
                await carrier.tidy()
            except (Failure, TimeoutError):
                await self.stop()
        finally:
            self._taken = []

    async def _ready(self) -> Carrier:
        """A running relay of the right kind. Policy is looked for each time, as it can arrive at any."""
        why = None
        if policy := policy_file(self._config):
            why = f"An administrator's policy applies ({policy})."
        elif self.unreached:
            why = f"Claude Code did not reach talkboard's scripted endpoint: {self.unreached.rstrip('.')}."
        if self._carrier and self._carrier.alive and self._carrier.route.why == why:
            return self._carrier
        await self.stop()
        self._carrier = carrier = (Modelled if why else Scripted)(self._context, self._config, self._noticed)
        carrier.route = Route(why)
        try:
            await carrier.start()
        except Unreached as error:
            self.unreached = str(error)
            return await self._ready()
        except BaseException:
            await self.stop()
            raise
        return carrier

    async def stop(self) -> None:
        """End the relay. The next letter starts another."""
        if self._carrier:
            await self._carrier.stop()
        self._carrier = None
        self._sent.clear()
        self._early.clear()

    def _settle(self, sent: Sent) -> None:
        assert self._carrier
        letter, route = sent.letter, self._carrier.route
        if sent.msg_id and (letter is None or sent.text != letter.text):
            session = letter.session if letter else ""
            with suppress(Failure):  # it has gone, so a full disk is no reason to say that it has not
                log_sent(self._context.settings.data, "reworded", session, sent.text, address=sent.address)
        if letter is None or letter.done.done():
            return
        self._taken.remove(letter)
        if sent.msg_id:
            letter.msg_id = sent.msg_id
            letter.outcomes = [notice.outcome for notice in self._early if sent.msg_id in notice.msg_ids]
            self._sent.append(letter)
            result: Result = {"msg_id": sent.msg_id, "address": letter.address, "notices": letter.notices}
            by_model = {"model": route.model, "why": route.why, "sent": sent.text}
            letter.done.set_result(result | by_model if route.why else result)
        elif THROTTLED in sent.problem:
            letter.left = False
            self._paused[letter.session] = time.monotonic() + PAUSE_SECONDS
            self._queue = sorted([*self._queue, letter], key=lambda letter: letter.queued_at)
        else:
            letter.fail(NOT_RUNNING if any(code in sent.problem for code in DEAD_INBOX) else sent.problem)

    def _noticed(self, notice: Notice) -> None:
        if set(notice.msg_ids) - {letter.msg_id for letter in self._sent}:
            self._early.append(notice)
        for letter in notice.concerned(self._sent):
            if letter.outcomes[-1:] != [notice.outcome]:
                letter.outcomes.append(notice.outcome)
                self._context.spawn(letter.step.add({"notices": letter.notices}))
