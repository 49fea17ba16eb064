"""Handing a chat's work to a new agent."""

import re

import msgspec

from talkboard_core.agents.actions import Action, actions, begin, in_order, shown
from talkboard_core.agents.controls import mode_of, require
from talkboard_core.agents.ledger import Handoff, ledger, record
from talkboard_core.agents.names import names_in_use, quoted, unused
from talkboard_core.agents.once import posting_once
from talkboard_core.agents.shapes import HandoffRow
from talkboard_core.agents.starting import typed_prompt
from talkboard_core.arrows import wording
from talkboard_core.arrows.intents import drawing
from talkboard_core.arrows.notes import Letter
from talkboard_core.boards.placing import free_places
from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chat
from talkboard_core.documents import drop, put
from talkboard_core.kernel import Core, Refused, intent, lenient, topic
from talkboard_core.plans import Plans
from talkboard_wire.agents import Late, ResultOf, StartAgent, WriteHandoff
from talkboard_wire.documents import SHELF, Load, Save

LEAD = "You take over from another chat, which wrote this handoff. Carry on from where it stopped.\n\n"


class Shelved(msgspec.Struct, frozen=True):
    """A handoff's text, which is loaded only when asked for."""

    text: str
    version: int = 1


_shelved = msgspec.json.Decoder(Shelved)


def model_of(chat: Chat) -> str | None:
    """The model that a chat uses now, with its `[1m]`, which replies drop."""
    replied, transcript = chat.now.model, chat.transcript
    named = transcript.facts.latest.get("model_id") if transcript else None
    if named and (not replied or named.value.startswith(replied) or named.at > chat.now.reply_at):
        return named.value
    return replied


def _partners(core: Core, handoff: Handoff) -> dict[str, str]:
    """The cards at the other ends of the arrows that are to move, with the reasons."""
    partners: dict[str, str] = {}
    for arrow in core[Boards].arrows(handoff.board).values() if handoff.move_arrows else ():
        if handoff.card in (arrow.source, arrow.target):
            other = arrow.target if arrow.source == handoff.card else arrow.source
            partners[other] = partners.get(other) or arrow.reason
    partners.pop(handoff.successor or "", None)
    return partners


def _start(core: Core, handoff: Handoff, text: Late) -> StartAgent:
    chats = ((core[Boards].chat(handoff.board, card), why) for card, why in _partners(core, handoff).items())
    lines = [
        f"\n- {quoted(handle)}" + (f": {reason}" if reason else "")
        for chat, reason in chats
        if not chat.unreachable and (handle := wording.handle(chat))
    ]
    partners = (
        ["\n\nYou also take over its work with these chats, which SendMessage reaches:", *lines]
        if lines
        else []
    )
    # In a worktree of its own, it would not see the old chat's uncommitted work.
    return StartAgent(
        handoff.folder,
        [LEAD, text, *partners],
        handoff.name,
        handoff.model,
        mode=handoff.mode,
        isolation="shared",
    )


def _action(id: str, handoff: Handoff) -> Action:
    return Action("hand_off", handoff.board, handoff.card, handoff.name, handoff=id)


@intent
async def hand_off(core: Core, board: str, card: str, focus: str, review: bool, move_arrows: bool) -> None:
    """Have the handoff written and, unless it is to be reviewed, start the new agent from it."""
    chat = require(core, board, card, "hand_off")
    mode, id = mode_of(chat), core.new_id()
    assert mode, "the control is disabled without one"
    stem = re.sub(r"-\d{1,2}$", "", chat.name or "handoff")
    name = unused(stem, names_in_use(core) | {stem.casefold(), (chat.name or "").casefold()})
    title = core[Boards].title(board, card)
    handoff = Handoff(board, card, title, chat.folder, name, model_of(chat), mode, move_arrows, core.now)
    # A model wrote it, perhaps after reading something hostile, and nothing would hold the new agent back.
    at_once = not review and mode != "bypassPermissions"
    steps = in_order(
        write=WriteHandoff(chat.transcript.session if chat.transcript else chat.session, chat.folder, focus),
        start=_start(core, handoff, ResultOf("write", "text")) if at_once else None,
    )
    record(core, put("handoffs", id, value=handoff))
    await begin(core, _action(id, handoff), steps, id)


@intent
async def start_from_handoff(core: Core, handoff: str, text: str) -> None:
    """Start the new agent from a handoff, as the user has edited it."""
    if not (found := ledger(core).handoffs.get(handoff)):
        raise Refused("That handoff is no longer kept.")
    if _is_taken(core, handoff, found):
        raise Refused("An agent has already been started from this handoff.")
    text = typed_prompt(text)
    tries = sum(action.handoff == handoff for action in actions(core).values())
    await shelve(core, handoff, text, replace=True)
    steps = in_order(start=_start(core, found, text))
    await begin(core, _action(handoff, found), steps, f"{handoff}-{tries}")


def _is_taken(core: Core, id: str, handoff: Handoff) -> bool:
    showing = shown(core, handoff.board)
    return bool(handoff.successor) or any(a.handoff == id and b.progress == "running" for a, b in showing)


async def shelve(core: Core, handoff: str, text: str | None, *, replace: bool = False) -> None:
    """Keep a handoff's text for longer than its plan is kept or, with None, delete it."""
    name, data = f"{SHELF}handoff-{handoff}", None if text is None else msgspec.json.encode(Shelved(text))
    saved = await core.call(Save(name, data, None))
    if replace and not saved.won:
        await core.call(Save(name, data, saved.now.etag))


@intent
async def read_handoff(core: Core, handoff: str) -> str:
    document = await core.call(Load(f"{SHELF}handoff-{handoff}"))
    if document.data and (shelved := lenient.attempt(_shelved, document.data)):
        return shelved.text
    if (step := core[Plans].step(handoff, "write")) and step.progress == "done":
        return str(step.result["text"])
    raise Refused(document.problem or "That handoff is no longer in talkboard’s data folder.")


@topic
def handoffs(core: Core, board: str, card: str) -> list[HandoffRow]:
    """Those that a card's chat wrote or was started from."""
    return [
        HandoffRow(id, one.at, one.successor == card, one.title, _is_taken(core, id, one), one.mode)
        for id, one in ledger(core).handoffs.items()
        if one.board == board and one.written and card in (one.card, one.successor)
    ]


def succeed(core: Core, id: str, session: str) -> None:
    """Put the new agent beside the old card, and move the arrows over if that was asked for."""
    boards, handoff = core[Boards], ledger(core).handoffs[id]
    board, old = handoff.board, boards.cards(handoff.board).get(handoff.card)
    others = [(card.x, card.y) for card in boards.cards(board).values() if card.session != session]
    [place] = free_places(others, 1, (old.x, old.y) if old else None)
    new, changes = boards.placing(board, session, place)
    boards.edit(board, changes, lasting=[boards.log(f"{handoff.title} was handed off", f"handoff-{id}")])
    record(core, put("handoffs", id, "successor", value=new))
    partners = _partners(core, ledger(core).handoffs[id])
    changes = []
    for arrow_id, arrow in boards.arrows(board).items():
        ends = {arrow.source, arrow.target}
        if handoff.card in ends and ends & partners.keys():
            source, target = (new if end == handoff.card else end for end in (arrow.source, arrow.target))
            changes += [drop("arrows", arrow_id), drawing(core, board, source, target, arrow.reason)]
    former, successor = boards.chat(board, handoff.card), boards.chat(board, new)
    to = quoted(wording.handle(successor) or handoff.name)
    body = (
        f"The user handed the work of your partner {quoted(former.name or handoff.title)} to a new chat. "
        f"From now on write to that one instead: SendMessage, to: {to}.\n{wording.NO_ANSWER}"
    )
    letters = [Letter(card, (new,), body) for card in partners if not boards.chat(board, card).unreachable]
    notes = posting_once(core, board, letters, id)
    boards.edit(board, changes, undo="moving the arrows (notes stay sent)", lasting=notes)
