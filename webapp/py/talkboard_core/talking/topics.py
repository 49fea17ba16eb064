"""What the view draws of send boxes and of what was sent."""

from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chat
from talkboard_core.kernel import Core, View, intent, topic
from talkboard_core.talking.document import name_of, stored
from talkboard_core.talking.fates import State, fates
from talkboard_core.talking.mods import Mods
from talkboard_core.talking.routes import SendRoute, route_to
from talkboard_wire.mod import FindMod, InstallMod, Suggest

RECALLED = 30
OWN_SUGGESTION = 3000  # how long Claude Code is given to make its own
JUST_READ = 10 * 60 * 1000


class Receipt(View, frozen=True):
    """How far a message is on its way to one card. `to` is that card's title, if there are two."""

    card: str
    to: str | None
    state: State
    why: str | None


class Said(View, frozen=True):
    id: str
    at: int
    text: str
    images: int
    receipts: list[Receipt]


class Talk(View, frozen=True):
    """A send box. `route` says how a text would arrive, or `problem` why it cannot."""

    route: str | None
    problem: str | None
    recall: list[str]  # newest first
    pending: list[Said] = []  # sent, and not in the transcript
    just_read: Receipt | None = None  # the last message, if it is recent
    suggestion: str | None = None
    unsuggested: int | None = None  # when a turn ended, if `make_suggestion` could make one for it
    lacks_mod: bool = False


@topic
def thread(core: Core, board: str, cards: list[str]) -> list[Said]:
    """What the user sent to these cards together, oldest first."""
    found, states = stored(core, name_of(cards)).get(), fates(core, name_of(cards))
    titles = {card: core[Boards].title(board, card) for card in cards} if len(cards) > 1 else {}
    return [
        Said(
            id,
            sent.at,
            sent.text,
            sent.images,
            [
                Receipt(card, titles.get(card), states[id, card].state, states[id, card].why)
                for card in sent.legs
            ],
        )
        for id, sent in (found.in_order() if found else [])
    ]


@topic
def routes(core: Core, board: str, cards: list[str]) -> dict[str, SendRoute]:
    """The route to each card."""
    return {card: route_to(core[Boards].chat(board, card)) for card in cards}


@topic
def talk(core: Core, board: str, cards: list[str]) -> Talk:
    """The send box of one card, or of the conversation between two."""
    said, ways = thread(core, board, cards), routes(core, board, cards)
    recall = list(dict.fromkeys(each.text for each in reversed(said) if each.text))[:RECALLED]
    named = len({way.note for way in ways.values()}) > 1
    notes = {
        card: f"{core[Boards].title(board, card)}: {way.note}" if named else way.note
        for card, way in ways.items()
    }
    problem = next((notes[card] for card, way in ways.items() if not way.kind), None)
    route = None if problem else " · ".join(dict.fromkeys(notes.values()))
    if len(cards) != 1:
        return Talk(route, problem, recall)

    chat, way = core[Boards].chat(board, cards[0]), ways[cards[0]].kind
    pending = [each for each in said if each.receipts[0].state != "read"]
    last = said[-1] if said and said[-1] not in pending else None
    suggestion = None if any(each.receipts[0].state != "lost" for each in pending) else _suggestion(chat)
    rested = _rested(chat) if way == "mod" and not suggestion and not pending else None
    return Talk(
        route,
        problem,
        recall,
        pending,
        just_read=last.receipts[0] if last and not core.passed(last.at + JUST_READ) else None,
        suggestion=suggestion,
        unsuggested=rested,
        lacks_mod=way == "relay" and core[Mods].overdue(chat.entry.since if chat.entry else 0),
    )


def _suggestion(chat: Chat) -> str | None:
    """The job file keeps its suggestion after `/clear`, when there is no reply for it to answer."""
    report, job = chat.core[Mods].report(chat.session), chat.job
    if report and report.suggestion:
        return report.suggestion
    resting = not chat.entry or chat.entry.status == "idle"
    return job.suggested_reply if job and job.tempo == "blocked" and resting and chat.now.reply else None


def _rested(chat: Chat) -> int | None:
    since = chat.entry.status_updated_at if chat.entry and chat.entry.status == "idle" else None
    return since if since and chat.core.passed(since + OWN_SUGGESTION) else None


@topic
def answering(core: Core) -> bool:
    """Whether answering from the board is on."""
    return core[Mods].answering.get()


@intent
async def make_suggestion(core: Core, session: str) -> None:
    """Have a chat's mod suggest a reply. The mod keeps to one a turn, and to fresh replies."""
    await core.call(Suggest(session))


@intent
async def find_mod(core: Core) -> bool:
    """Whether the board's mod is installed for all of the user's chats."""
    return await core.call(FindMod())


@intent
async def install_mod(core: Core) -> None:
    """Install the board's mod for all of the user's chats."""
    await core.call(InstallMod())
