"""Sending what the user typed, and keeping the record of it small."""

from typing import Any

from talkboard_core.boards.service import Boards
from talkboard_core.documents import Change, Documents, add, drop, put
from talkboard_core.kernel import Away, Core, Refused, Service, Table, intent
from talkboard_core.plans import Plans
from talkboard_core.plans.service import UNDER_WAY
from talkboard_core.talking.document import PREFIX, Leg, Sent, Thread, name_of, seal_of, stored
from talkboard_core.talking.fates import fates
from talkboard_core.talking.images import with_images
from talkboard_core.talking.routes import route_to, verb_for
from talkboard_core.talking.sightings import mark_of
from talkboard_core.transcripts.follow import Transcripts
from talkboard_wire.plans import Step
from talkboard_wire.relay import Relay

DAY = 24 * 60 * 60 * 1000
FORGOTTEN_AFTER = 30 * DAY  # once its cards have left every board
LOADING = 5000
# How many settled messages are kept, and how many characters of them: for recall, or for a conversation.
KEPT_FOR_ONE, KEPT_FOR_TWO = (30, 100_000), (1000, 2_000_000)
KEPT_SEALS = 10_000


class Outbox(Service):
    """Writes a message down, sends it once, and records how it ended."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sending: Table[str, bool] = Table()  # by card
        core.react(self._settle)
        core.react(self._forget_old)

    async def send(self, board: str, cards: list[str], text: str, images: dict[str, list[str]]) -> str:
        """Send to one card or two, and give the message's id. Raises `Refused` if it reached neither."""
        # One at a time, because waking a chat changes the route to it.
        while any(map(self._sending.get, cards)):
            await self.core.until(lambda: not any(map(self._sending.get, cards)))
        for card in cards:
            self._sending.set(card, True)
        try:
            return await self._send(board, cards, text.replace("\r\n", "\n").strip("\n").rstrip(), images)
        finally:
            for card in cards:
                self._sending.set(card, None)

    async def _send(self, board: str, cards: list[str], text: str, images: dict[str, list[str]]) -> str:
        core, plans = self.core, self.core[Plans]
        core.require_live()
        if not cards or not (text or any(images.values())):
            raise Refused("There is nothing to send.")
        plan = core.new_id()
        id, legs, steps = core.new_id()[:8], {}, []
        for card in cards:
            also = next((core[Boards].title(board, other) for other in cards if other != card), None)
            legs[card], step = await self._leg(board, card, id, with_images(text, images.get(card, [])), also)
            steps.append(step)

        thread = stored(core, name_of(cards))
        before = thread.get() or Thread(sorted(cards))
        at = max([core.now, *(sent.at + 1 for sent in before.messages.values())])
        sent = Sent(at, plan, text, max(map(len, images.values()), default=0), legs)
        seals = [add("relayed", seal_of(s.verb.text), value=id) for s in steps if isinstance(s.verb, Relay)]
        thread.edit([*_trimming(before), add("messages", id, value=sent), *seals], create=before)

        def ended() -> bool:
            state = plans.get(plan)
            return not (core.live.get() and state and any(step.progress in UNDER_WAY for step in state.steps))

        try:
            await plans.submit(plan, steps)
            await core.until(ended)
            states = [plans.step(plan, step.id) for step in steps]
            problems = [state.problem or "" for state in states if state and state.progress == "failed"]
            if len(problems) == len(steps):
                raise Refused(" ".join(dict.fromkeys(problems)))
        except Away:
            pass  # it may have left, so it stays on screen until the transcript settles that
        except Refused:
            thread.edit([drop("messages", id)])
            raise
        return id

    async def _leg(
        self, board: str, card: str, id: str, text: str, also: str | None
    ) -> tuple[Leg, Step[Any]]:
        core = self.core
        core[Boards].require_card(board, card)
        chat = core[Boards].chat(board, card)
        with core.holding(lambda: core[Transcripts].get(chat.session)) as transcript:
            if not await core.until(lambda: transcript.loaded, LOADING):
                raise Refused("The chat's transcript could not be read, so nothing was sent.")
            route, start = route_to(chat), transcript.end
        if not route.kind:
            raise Refused(f"{core[Boards].title(board, card)} cannot be reached. {route.note}")
        verb = verb_for(chat, route.kind, id, text, also)
        step = core.new_id()[:8]
        mark = "" if route.kind == "relay" else mark_of(verb.text)
        return Leg(chat.session, route.kind, step, start, mark), Step(step, verb)

    def _settle(self) -> None:
        """A loss is written down only after a day, in case the message turns up after all."""
        core = self.core
        for name in core[Documents].names(PREFIX) if core.live.get() else []:
            thread, changes = stored(core, name).get(), []
            for (id, card), fate in fates(core, name).items():
                sent = thread.messages[id] if thread else None
                if not sent or sent.legs[card].outcome:
                    continue
                if fate.state == "read" or (fate.state == "lost" and core.passed(sent.at + DAY)):
                    fields: dict[str, object] = {"outcome": fate.state, "why": fate.why, "mark": ""}
                    fields |= {"found": fate.found, "found_in": fate.found_in}
                    changes += [put("messages", id, "legs", card, key, value=v) for key, v in fields.items()]
            if changes:
                stored(core, name).edit(changes)

    def _forget_old(self) -> None:
        core, boards = self.core, self.core[Boards]
        for name in core[Documents].names(PREFIX) if core.live.get() else []:
            thread = stored(core, name).get()
            if thread and all(core.now - sent.at > FORGOTTEN_AFTER for sent in thread.messages.values()):
                shown = (boards.card_ids(board) for board in boards.ids())
                damaged = any(boards.get(board) is None for board in boards.ids())
                if not damaged and not any(set(thread.cards) <= set(cards) for cards in shown):
                    stored(core, name).edit([drop()])


def _trimming(thread: Thread) -> list[Change]:
    """Drops the oldest of the seals and of the messages that were read, to make room for one more."""
    count, characters = KEPT_FOR_ONE if len(thread.cards) == 1 else KEPT_FOR_TWO
    changes = [drop("relayed", seal) for seal in list(thread.relayed)[: 1 - KEPT_SEALS]]
    for id, sent in reversed(thread.in_order()):
        count, characters = count - 1, characters - len(sent.text)
        if min(count, characters) < 0 and all(leg.outcome == "read" for leg in sent.legs.values()):
            changes.append(drop("messages", id))
    return changes


@intent
async def send_message(
    core: Core, board: str, cards: list[str], text: str, images: dict[str, list[str]]
) -> str:
    """Send to a card, or to the two of a conversation. `images` has each card's own stored copies."""
    return await core[Outbox].send(board, cards, text, images)


@intent
async def send_to_each(
    core: Core, board: str, cards: list[str], text: str, images: dict[str, list[str]]
) -> dict[str, str]:
    """Send to each card on its own. Gives why, for those that were not reached, unless none was."""
    sends = {card: core.spawn(core[Outbox].send(board, [card], text, images)) for card in cards}
    problems = {}
    for card, send in sends.items():
        try:
            await send
        except Refused as refusal:
            problems[card] = str(refusal)
    if problems and len(problems) == len(sends):
        raise Refused(" ".join(dict.fromkeys(problems.values())))
    return problems


@intent
def forget_message(core: Core, cards: list[str], id: str) -> None:
    """Take a message that will never be read off the screen."""
    stored(core, name_of(cards)).edit([drop("messages", id)])
