"""Notes: rows of a board, sent once, as soon as they are stored, and settled from the transcripts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from talkboard_core.arrows import wording
from talkboard_core.arrows.delivery import PATIENCE, Delivery, delivery
from talkboard_core.arrows.shapes import NoteView
from talkboard_core.boards.document import Arrow, Note, arrow_id
from talkboard_core.boards.service import Boards
from talkboard_core.documents import Change, add, drop, put
from talkboard_core.kernel import Away, Core, Refused, Service, Table, memo
from talkboard_core.plans import Plans
from talkboard_wire.plans import Step
from talkboard_wire.relay import MESSAGE_CHARACTERS, Relay, Wake

MAX_BODY = MESSAGE_CHARACTERS - 200
RETRY = 1000
# How many settled notes a board keeps. One that an arrow takes its state from stays in any case.
KEPT_FOR_PAIR, KEPT_CHARACTERS = 50, 1_000_000
ROW_CHARACTERS = 300  # what a note takes beside its body


class Letter(NamedTuple):
    """A note to be sent to the card `to`, about other cards."""

    to: str
    about: tuple[str, ...]
    body: str
    arrow: str | None = None


def posting(core: Core, board: str, letters: Sequence[Letter], *, wake: Sequence[str] = ()) -> list[Change]:
    """The changes that send these notes, in order, once their receivers and the cards in `wake` are awake."""
    boards, plan, changes = core[Boards], core.new_id(), []
    for order, letter in enumerate(letters):
        core.require_live()
        chat, body = boards.chat(board, letter.to), letter.body.replace("\r\n", "\n").strip()
        if chat.unreachable:
            raise Refused(f"{boards.title(board, letter.to)} cannot be told. {chat.unreachable}")
        if len(body) > MAX_BODY:
            raise Refused(f"A note can have {MAX_BODY:,} characters, and this one has {len(body):,}.")
        sleepers = (boards.chat(board, card) for card in (letter.to, *wake))
        jobs = tuple(dict.fromkeys(sleeper.job.id for sleeper in sleepers if sleeper.asleep and sleeper.job))
        note = Note(letter.to, letter.about, chat.session, body, core.now, plan, order, jobs, letter.arrow)
        changes.append(add("notes", core.new_id()[:8], value=note))
    return changes


def text_of(id: str, note: Note) -> str:
    return f"{wording.header(id)}\n{note.body}"


class Notes(Service):
    """Any browser may send a note: its plan's id makes that happen once."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._boards = core[Boards]
        self._submitting: Table[str, bool] = Table()
        core.react(self._send)
        core.react(self._settle)
        core.react(self._trim, last=True)

    @memo
    def all(self, board: str) -> dict[str, Note]:
        found = self._boards.get(board)
        return found.notes if found else {}

    @memo
    def _in_order(self, board: str) -> list[tuple[str, Note]]:
        return sorted(self.all(board).items(), key=lambda item: (item[1].at, item[1].order))

    @memo
    def _by_pair(self, board: str) -> dict[frozenset[str], list[tuple[str, Note]]]:
        pairs = defaultdict(list)
        for id, note in self._in_order(board):
            for other in note.about:
                pairs[frozenset((note.to, other))].append((id, note))
        return pairs

    @memo
    def between(self, board: str, one: str, other: str) -> list[tuple[str, Note]]:
        """The notes to either card about the other, oldest first."""
        return self._by_pair(board).get(frozenset((one, other)), [])

    def on_arrow(self, board: str, arrow: Arrow) -> list[tuple[str, Note]]:
        """The notes that an arrow has sent since it was drawn, oldest first."""
        own = (None, arrow_id(arrow.source, arrow.target))
        notes = self.between(board, arrow.source, arrow.target)
        return [(id, note) for id, note in notes if note.at >= arrow.at and note.arrow in own]

    def latest(self, board: str, arrow: Arrow) -> list[tuple[str, Note]]:
        """The last of those to each end, which give the arrow its state."""
        return list({note.to: (id, note) for id, note in self.on_arrow(board, arrow)}.values())

    @memo
    def state(self, id: str, note: Note) -> Delivery:
        if note.outcome == "delivered":
            return Delivery("delivered")
        found = delivery(self.core, note.plan, id, id, note.session, note.at)
        # A failure stands, unless the note turns up after all. Without its plan, an old sighting is no news.
        judged = self.core.live.get() and self.core[Plans].get(note.plan)
        revived = found.state == "delivered" or (judged and found.state in ("queued", "held"))
        stands = note.outcome == "failed" and not revived
        return Delivery("failed", note.problem) if stands else found

    @memo
    def view(self, id: str, note: Note) -> NoteView:
        state, step = self.state(id, note), self.core[Plans].step(note.plan, id)
        result, text = step.result if step else {}, text_of(id, note)
        route = (
            f"Carried by {result['model']} on your login. {result.get('why', '')}"
            if "model" in result
            else None
        )
        reworded = result["sent"] if result.get("sent", text) != text else None
        can_resend = state.state not in ("sending", "queued")
        return NoteView(id, note.at, note.to, text, state.state, state.problem, route, reworded, can_resend)

    def _send(self) -> None:
        for board in self._boards.ids() if self.core.live.get() else ():
            plans = defaultdict(list)
            for id, note in () if self._boards.stored(board).failure.get() else self.all(board).items():
                if (
                    self._due(note)
                    and not self._submitting.get(note.plan)
                    and not self.core[Plans].get(note.plan)
                ):
                    plans[note.plan].append((id, note))
            for plan, notes in plans.items():
                self._submitting.set(plan, True)
                self.core.spawn(self._submit(board, plan, sorted(notes, key=lambda item: item[1].order)))

    def _due(self, note: Note) -> bool:
        return not note.outcome and self.core.now < note.at + PATIENCE

    async def _submit(self, board: str, plan: str, notes: list[tuple[str, Note]]) -> None:
        wakes = {f"wake-{job}": Wake(job) for _, note in notes for job in note.wake}
        steps: list[Step[Any]] = [Step(id, verb) for id, verb in wakes.items()]
        for id, note in notes:
            needs = [f"wake-{job}" for job in note.wake]
            steps.append(Step(id, Relay(note.session, text_of(id, note)), needs, after=list(wakes)))
        try:
            # Else a crash could leave a chat told of an arrow that nothing remembers.
            if await self._boards.stored(board).secured() and self._due(notes[0][1]):
                await self.core[Plans].submit(plan, steps, {"kind": "notes", "board": board})
        except Away:
            await self.core.sleep(RETRY)  # then it is due again, once the bridge is there
        except Refused as error:
            failure = Delivery("failed", str(error))
            self._boards.edit(
                board, [c for id, note in notes for c in self._settling(board, id, note, failure)]
            )
        self._submitting.set(plan, None)

    def _settle(self) -> None:
        for board in self._boards.ids() if self.core.live.get() else ():
            changes: list[Change] = []
            for id, note in self.all(board).items():
                state = self.state(id, note)
                if state.state in ("delivered", "failed") and state.state != note.outcome:
                    changes += self._settling(board, id, note, state)
                elif note.outcome and not self._has_cards(board, note):
                    changes.append(drop("notes", id))
            self._boards.edit(board, changes)

    def _trim(self) -> None:
        for board in self._boards.ids() if self.core.live.get() else ():
            if surplus := self._surplus(board):
                self._boards.edit(board, [drop("notes", id) for id in surplus])

    @memo
    def _surplus(self, board: str) -> list[str]:
        """The oldest settled notes, where there are too many. They remain in their receivers' transcripts."""
        counts: Counter[frozenset[str]] = Counter()
        room, surplus = KEPT_CHARACTERS, []
        for id, note in reversed(self._in_order(board)):
            if note.outcome:
                counts[pair := frozenset((note.to, *note.about))] += 1
                crowded = counts[pair] > KEPT_FOR_PAIR
                room -= 0 if crowded else len(note.body) + ROW_CHARACTERS
                if crowded or room < 0:
                    surplus.append(id)
        arrows = self._boards.arrows(board).values() if surplus else ()
        shown = {id for arrow in arrows for id, _ in self.latest(board, arrow)}
        return [id for id in surplus if id not in shown]

    def _has_cards(self, board: str, note: Note) -> bool:
        """Whether a conversation could still show it."""
        card = self._boards.card
        return bool(card(board, note.to)) and any(card(board, other) for other in note.about)

    def _settling(self, board: str, id: str, note: Note, state: Delivery) -> list[Change]:
        title = self._boards.title(board, note.to)
        line = f"A note to {title} failed. {state.problem}" if state.problem else f"{title} got a note"
        return [
            put("notes", id, "outcome", value=state.state),
            put("notes", id, "problem", value=state.problem),
            self._boards.log(line, f"{state.state}-{id}"),
        ]
