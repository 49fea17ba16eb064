"""The files that chats edit, and two that edit the same."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations, pairwise

from talkboard_core.attention.marks import Marks
from talkboard_core.boards.document import arrow_id
from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chat
from talkboard_core.chats.folders import Folders, within
from talkboard_core.kernel import Core, memo, topic
from talkboard_core.spend.book import Book
from talkboard_core.spend.counting import Counting
from talkboard_core.spend.totals import spent
from talkboard_core.watchdog.pairs import Pair, joined, pair_id
from talkboard_core.watchdog.shapes import EditedFile, EditedFiles, Flag

LATELY = 30 * 60 * 1000
DISMISSED_FOR = 24 * 60 * 60 * 1000
CROWD = 5  # more chats than this on one file are paired in a chain, not each with each
NAMED_FILES = 3


def _edited(books: Iterable[Book]) -> dict[str, int]:
    """When each file was last edited, oldest first."""
    return dict(
        sorted((item for book in books for item in book.trail.edited.items()), key=lambda item: item[1])
    )


def _label(core: Core, path: str, folder: str) -> str:
    inside = folder and within(path, folder)
    return path.removeprefix(folder.rstrip("/") + "/") if inside else core[Folders].label(path)


@topic
def edited_files(core: Core, board: str, card: str) -> EditedFiles:
    """What a chat and its subagents changed with the editing tools."""
    chat = core[Boards].chat(board, card)
    edits = sorted(_edited(core[Counting].whole(chat)).items(), key=lambda item: -item[1])
    files = [EditedFile(path, _label(core, path, chat.folder), at) for path, at in edits]
    return EditedFiles(files, spent(chat).counted is None)


@memo
def _edited_by(book: Book) -> dict[str, int]:
    return dict(book.trail.edited)


@memo
def _lately(chat: Chat) -> dict[str, int]:
    """The real paths that a running chat edited lately, in its own folder or in any checkout."""
    core = chat.core
    found: dict[str, int] = {}
    for book in core[Counting].recent(chat) if chat.ended is None and not chat.asleep else ():
        for path, at in _edited_by(book).items():
            folder, name = posixpath.split(path)
            if core.passed(at + LATELY) or not (real := core[Folders].look(folder)):
                continue
            if real.checkout or within(path, chat.folder):
                whole = path if real.problem else posixpath.join(real.folder, name)
                found[whole] = max(at, found.get(whole, 0))
    return found


def mark_of(one: str, other: str, path: str) -> str:
    """The key under which a pair's collision on a file is dismissed."""
    return f"collision:{pair_id(one, other)}:{path}"


@memo
def collisions(core: Core, board: str) -> list[Flag]:
    """Worktrees have paths of their own, so only chats in one checkout can collide."""
    boards = core[Boards]
    editors: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for card in boards.card_ids(board):
        for path, at in _lately(boards.chat(board, card)).items():
            editors[path][card] = at
    shared: defaultdict[Pair, dict[str, int]] = defaultdict(dict)
    for path, times in editors.items():
        if len(times) > 1:
            cards = sorted(times)
            for one, other in combinations(cards, 2) if len(cards) <= CROWD else pairwise(cards):
                at, dismissed = (
                    max(times[one], times[other]),
                    core[Marks].dismissed(mark_of(one, other, path)),
                )
                if at > dismissed + DISMISSED_FOR:
                    shared[one, other][path] = at
    return [flag for pair, files in shared.items() if (flag := _flag(core, board, *pair, files))]


def _flag(core: Core, board: str, one: str, other: str, files: dict[str, int]) -> Flag | None:
    boards = core[Boards]
    folder = boards.chat(board, one).folder
    labels = {path: _label(core, path, folder) for path in sorted(files)}
    # An arrow whose reason names a file shows that the user knows of it, and has told the two.
    arrows = (boards.arrow(board, id) for id in (arrow_id(one, other), arrow_id(other, one)))
    named = {word.strip(".,;:`'\"") for arrow in arrows if arrow for word in arrow.reason.split()}
    labels = {path: label for path, label in labels.items() if not named.issuperset(label.strip(".").split())}
    if not labels:
        return None
    names = list(labels.values())
    more = f" and {len(names) - NAMED_FILES} more" if len(names) > NAMED_FILES else ""
    titles = f"{boards.title(board, one)} and {boards.title(board, other)}"
    reason = f"You both edit {', '.join(names)[:3000]}. Agree on who changes what."
    return Flag(
        id=f"collision:{pair_id(one, other)}",
        kind="collision",
        source=one,
        target=other,
        text=f"{titles} both edited {', '.join(names[:NAMED_FILES])}{more}.",
        at=max(files.values()),
        reason=None if joined(core, board, one, other) else reason,
        files=list(labels),
    )
