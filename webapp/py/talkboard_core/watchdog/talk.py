"""Talk that has gone wrong: it runs away, goes unread, or has both sides waiting."""

import re

from talkboard_core.arrows.topics import exchange
from talkboard_core.arrows.traffic import flow, outbox
from talkboard_core.attention.marks import Marks
from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chat
from talkboard_core.kernel import Core, memo
from talkboard_core.spend.counting import Counting
from talkboard_core.transcripts.lines import Bodies
from talkboard_core.watchdog.pairs import pair_id
from talkboard_core.watchdog.shapes import Flag

MINUTE = 60 * 1000
RUNAWAY_TURNS = 8  # changes of speaker with no other work
RUNAWAY_LULL = 30 * MINUTE  # a longer silence ends a run
UNREAD_AFTER = MINUTE
DEADLOCK_AFTER = 2 * MINUTE
STALE_AFTER = 24 * 60 * MINUTE

_WAITS = re.compile(
    r"\b(?:a?waiting|(?:will|['’]ll|shall|to|must) a?wait|standing by|blocked (?:on|by|until)"
    r"|let me know (?:when|once)|(?:once|when|until) (?:I hear|I get|I receive))\b[^.!?\n]*",
    re.IGNORECASE,
)
_DENIED = re.compile(
    r"(?:\bno longer|\bnot|n['’]t|\bno need|\bwithout|\bstopped|\bdone|\bwas)\W*$", re.IGNORECASE
)
_AN_ANSWER = re.compile(r"\b(?:repl|respon|answer|hear|confirm|its?\b|their|them)", re.IGNORECASE)
_THE_USER = re.compile(r"\b(?:you|your|user)\b", re.IGNORECASE)


def _messages(count: int) -> str:
    return f"{count:,} message{'' if count == 1 else 's'}"


@memo
def _worked(chat: Chat) -> int | None:
    """When a chat or its subagents last did other work. None until that is known."""
    books = chat.core[Counting].recent(chat)
    if any(book.left and not book.trail.worked and book.wants_history for book in books):
        return None
    return max(book.trail.worked for book in books) if books[0].trail.oldest else None


@memo
def _resting_since(chat: Chat) -> int | None:
    """Since when a chat has been doing nothing, with no command running for it."""
    view = chat.view
    if view.state not in ("idle", "asleep", "ended") or (chat.entry and chat.entry.status == "shell"):
        return None
    return view.since or 0


@memo
def runaway(core: Core, board: str, one: str, other: str) -> Flag | None:
    """Many messages back and forth, while neither chat used another tool or was given a prompt."""
    messages, id = exchange(core, board, one, other), f"runaway:{pair_id(one, other)}"
    if len(messages) <= RUNAWAY_TURNS or core.passed(messages[-1][1].at + RUNAWAY_LULL):
        return None
    chats = [core[Boards].chat(board, card) for card in (one, other)]
    worked = [_worked(chat) for chat in chats]
    if None in worked or any(chat.ended is not None for chat in chats):
        return None
    since = max(core[Marks].dismissed(id), *(at or 0 for at in worked))
    speaker, last = messages[-1][0], messages[-1][1].at
    first, count, turns = last, 0, 0
    for sender, passed in reversed(messages):
        if passed.at <= since or first - passed.at > RUNAWAY_LULL:
            break
        first, count, turns, speaker = passed.at, count + 1, turns + (sender != speaker), sender
    if turns < RUNAWAY_TURNS:
        return None
    books = [core[Counting].recent(chat)[0] for chat in chats]
    tokens = sum(book.replies.between(first, last) for book in books)
    names = " and ".join(core[Boards].title(board, card) for card in (one, other))
    text = f"{names} have traded {_messages(count)} with no other work, which took {tokens:,} tokens."
    return Flag(id, "runaway", one, other, text, last, "Tell both to stop")


@memo
def unread(core: Core, board: str, sender: str, receiver: str) -> Flag | None:
    """The latest messages to a chat lie unread, and it is not about to read them."""
    boards, id = core[Boards], f"unread:{sender}>{receiver}"
    chat, times = boards.chat(board, receiver), []
    for passed in reversed(flow(boards.chat(board, sender), chat)):
        if passed.state == "read" or passed.at <= core[Marks].dismissed(id):
            break
        times += [passed.at] if passed.state == "unread" else []
    if not times or (resting := _resting_since(chat)) is None or core.passed(times[0] + STALE_AFTER):
        return None
    if chat.ended is None and not core.passed(max(times[-1], resting) + UNREAD_AFTER):
        return None
    state = "has ended" if chat.ended is not None else "is asleep" if chat.asleep else "is idle"
    what = f"{_messages(len(times))} from {boards.title(board, sender)}"
    text = f"{boards.title(board, receiver)} {state}, and has not read {what}."
    return Flag(id, "unread", sender, receiver, text, times[0])


def _waitings(text: str) -> list[str]:
    """The clauses in which a text says that its writer waits."""
    found = _WAITS.finditer(text)
    return [
        clause[0]
        for clause in found
        if not _DENIED.search(text[max(0, clause.start() - 20) : clause.start()])
    ]


def _names(text: str, chat: Chat) -> bool:
    name, text = (chat.name or "").casefold(), text.casefold()
    return bool(name and name in text and re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))


def _waits_on(core: Core, board: str, card: str, partner: str) -> bool:
    """By its last reply, or by the last message between the two if that is its own."""
    chat, other = core[Boards].chat(board, card), core[Boards].chat(board, partner)
    messages, sent = flow(chat, other), max(outbox(chat), key=lambda sent: sent.at, default=None)
    wrote_last = bool(messages and sent and messages[-1].body.id == sent.body.id)
    for clause in _waitings(chat.now.reply_end or ""):
        if _names(clause, other):
            return True
        if wrote_last and _AN_ANSWER.search(clause) and not _THE_USER.search(clause):
            everyone = (core[Boards].chat(board, each) for each in core[Boards].card_ids(board))
            if not any(_names(clause, each) for each in everyone):
                return True
    for sender, passed in exchange(core, board, card, partner)[-1:]:
        return sender == card and bool(_waitings((core[Bodies].get(passed.body) or "")[-400:]))
    return False


@memo
def deadlock(core: Core, board: str, one: str, other: str) -> Flag | None:
    """Both chats have been idle for a while, and each said that it waits for the other."""
    boards, id = core[Boards], f"deadlock:{pair_id(one, other)}"
    chats = [boards.chat(board, card) for card in (one, other)]
    resting = [_resting_since(chat) for chat in chats if chat.ended is None]
    if len(resting) < len(chats) or None in resting:
        return None
    since = max(chat.now.at for chat in chats)
    if not any(_waitings(chat.now.reply_end or "") for chat in chats) or since <= core[Marks].dismissed(id):
        return None
    if not core.passed(since + DEADLOCK_AFTER) or core.passed(since + STALE_AFTER):
        return None
    if not (_waits_on(core, board, one, other) and _waits_on(core, board, other, one)):
        return None
    text = f"{boards.title(board, one)} and {boards.title(board, other)} are each waiting for the other."
    return Flag(id, "deadlock", one, other, text, since, "Tell them")
