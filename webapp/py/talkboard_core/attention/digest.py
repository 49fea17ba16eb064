"""What finished, failed and was said while the user was away."""

from talkboard_core.arrows.notes import Notes
from talkboard_core.arrows.topics import exchange
from talkboard_core.attention.marks import Absence, Marks
from talkboard_core.attention.queue import finished_at
from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chat
from talkboard_core.documents import put
from talkboard_core.kernel import Core, View, intent, memo, topic
from talkboard_core.transcripts import words
from talkboard_core.transcripts.lines import Bodies
from talkboard_core.watchdog.pairs import pairs

AWAY = 15 * 60 * 1000


class DigestLine(View, frozen=True):
    """About a card or, with `other`, about the `count` messages between two."""

    board: str
    card: str
    title: str
    text: str | None
    at: int
    other: str | None = None
    count: int = 0


class Digest(View, frozen=True):
    """Each list is oldest first."""

    since: int
    finished: list[DigestLine]
    failed: list[DigestLine]
    said: list[DigestLine]


@intent
def note_presence(core: Core) -> None:
    """The user is at a board. If they had not been for a while, that was an absence."""
    seen = core[Marks].all
    changes = [put("here", value=core.now)]
    if seen.here and core.now - seen.here >= AWAY:
        changes.append(put("away", value=Absence(seen.here, core.now)))
    core[Marks].edit(changes)


@intent
def dismiss_digest(core: Core) -> None:
    core[Marks].edit([put("away", value=None)])


@memo
def _absence(core: Core) -> Absence | None:
    return core[Marks].all.away


def _failed_at(chat: Chat) -> int:
    if chat.job and chat.job.never_ran:
        return chat.ended or 0
    return chat.now.reply_at if chat.now.turn == "failed" else 0


@memo
def _outcome(core: Core, board: str, card: str, away: Absence) -> tuple[bool, DigestLine] | None:
    """Whether a card's chat failed meanwhile, or else finished, with its line."""
    chat = core[Boards].chat(board, card)
    failed = _failed_at(chat)
    if not away.since < (at := failed or finished_at(chat)) <= away.until:
        return None
    return bool(failed), DigestLine(board, card, core[Boards].title(board, card), chat.view.detail, at)


@memo
def _said(core: Core, board: str, one: str, other: str, away: Absence) -> DigestLine | None:
    passed = [p for _, p in exchange(core, board, one, other) if away.since < p.at <= away.until]
    if not passed:
        return None
    title = " and ".join(core[Boards].title(board, card) for card in (one, other))
    text = words.preview(core[Bodies].get(passed[-1].body) or "")
    return DigestLine(board, one, title, text, passed[-1].at, other, len(passed))


@topic
def digest(core: Core) -> Digest | None:
    """Of the last absence, over all boards, until it is dismissed. None if nothing happened."""
    if not (away := _absence(core)) or not core.live.get():
        return None
    boards = core[Boards]
    # A chat may be on several boards, so lines are gathered by what they are about.
    finished: dict[object, DigestLine] = {}
    failed: dict[object, DigestLine] = {}
    said: dict[object, DigestLine] = {}
    for board in boards.ids():
        for session, card in boards.by_session(board).items():
            if outcome := _outcome(core, board, card, away):
                (failed if outcome[0] else finished).setdefault(session, outcome[1])
        for id, note in core[Notes].all(board).items():
            if note.outcome == "failed" and away.since < note.at <= away.until:
                title = f"A note to {boards.title(board, note.to)}"
                failed[id] = DigestLine(board, note.to, title, note.problem, note.at)
        for pair in pairs(core, board):
            if line := _said(core, board, *pair, away):
                said.setdefault(frozenset(boards.chat(board, card) for card in pair), line)
    lists = [sorted(lines.values(), key=lambda line: line.at) for lines in (finished, failed, said)]
    return Digest(away.since, *lists) if any(lists) else None
