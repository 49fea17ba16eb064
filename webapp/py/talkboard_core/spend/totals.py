"""Tokens by chat, team and board, and over time."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce

from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chat, Chats
from talkboard_core.kernel import Core, View, memo, topic
from talkboard_core.spend.book import Book
from talkboard_core.spend.counting import Counting
from talkboard_core.spend.replies import NOTHING, SLOT, Counts, plus
from talkboard_core.talking.mods import Mods
from talkboard_core.teams.topics import team_sessions, teams

HOUR = 60 * 60 * 1000
STEPS = (SLOT, 3 * SLOT, HOUR // 2, HOUR, 3 * HOUR, 6 * HOUR, *(days * 24 * HOUR for days in (1, 7, 28, 364)))
FEWEST_BARS, MOST_BARS = 12, 50


class TokenCounts(View, frozen=True):
    input: int
    cache_write: int
    cache_read: int
    output: int


class Spent(View, frozen=True):
    """`counted` is how far the count is, from 0 to 1, and None once it is whole.

    `dollars` is what Claude Code itself reports, for `priced` of the `chats`.
    """

    tokens: TokenCounts
    counted: float | None
    dollars: float | None
    priced: int
    chats: int


class SpendRow(View, frozen=True):
    """A card or a team."""

    id: str
    title: str
    spent: Spent


class BoardSpend(View, frozen=True):
    """Rows come largest first. A reply that two chats share is in both rows, and once in `total`."""

    total: Spent
    teams: list[SpendRow]
    cards: list[SpendRow]


class SpendChart(View, frozen=True):
    """Bar `n` covers `step` milliseconds from `start + n * step`."""

    start: int
    step: int
    bars: list[TokenCounts]


def _sum(counts: Iterable[Counts]) -> Counts:
    return reduce(plus, counts, NOTHING)


def _books(chats: Iterable[Chat]) -> list[Book]:
    return list(dict.fromkeys(book for chat in chats for book in chat.core[Counting].whole(chat)))


def _repeats(books: list[Book]) -> list[tuple[Book, frozenset[int]]]:
    """The copies in these books of what another of them counts already."""
    files = {book.replies.file for book in books}
    return [(book, held) for book in books for held in book.replies.copies if not files.isdisjoint(held)]


@memo
def _progress(chat: Chat) -> tuple[int, int]:
    """The bytes that are left to count, and all bytes: roughly, so that an append does not change it."""
    books = _books([chat])
    left = sum(book.left for book in books) + (0 if chat.core[Counting].listed(chat) else 1)
    return left, max(left, sum(book.size for book in books) >> 20 << 20)


@memo
def spent(*chats: Chat) -> Spent:
    """What some chats and their subagents have used."""
    books = _books(chats)
    repeated = _sum(book.replies.copies[held].total for book, held in _repeats(books))
    tokens = plus(_sum(book.replies.tally.total for book in books), repeated, -1)
    left, size = (sum(_progress(chat)[part] for chat in chats) for part in (0, 1))
    reports = (chat.core[Mods].report(chat.session) for chat in chats)
    prices = [report.cost_usd for report in reports if report and report.cost_usd is not None]
    counted = (size - left) * 100 // size / 100 if left else None
    return Spent(TokenCounts(*tokens), counted, sum(prices) if prices else None, len(prices), len(chats))


def _chats(core: Core, board: str, cards: Iterable[str] | None) -> list[Chat]:
    boards = core[Boards]
    return [boards.chat(board, card) for card in (boards.card_ids(board) if cards is None else cards)]


@topic
def card_spend(core: Core, board: str, card: str) -> Spent:
    return spent(core[Boards].chat(board, card))


@topic
def board_spend(core: Core, board: str) -> BoardSpend:
    boards, chats, sessions = core[Boards], core[Chats], team_sessions(core, board)
    by_team = [SpendRow(t.id, t.name, spent(*map(chats.get, sessions[t.id]))) for t in teams(core, board)]
    by_card = [
        SpendRow(c, boards.title(board, c), card_spend(core, board, c)) for c in boards.card_ids(board)
    ]
    for rows in (by_team, by_card):
        rows.sort(key=lambda row: (-row.spent.tokens.output, row.title))
    return BoardSpend(spent(*_chats(core, board, None)), by_team, by_card)


@memo
def _span(book: Book) -> tuple[int, ...]:
    """Its first and last slots, if it has any with a time."""
    slots = book.replies.tally.slots.keys() - {0}
    return (min(slots), max(slots)) if slots else ()


@memo
def _bars(book: Book, held: frozenset[int] | None, start: int, step: int) -> dict[int, Counts]:
    """A book's tokens, or those of its copies, by bar."""
    tally = book.replies.tally if held is None else book.replies.copies[held]
    bars: defaultdict[int, Counts] = defaultdict(lambda: NOTHING)
    for slot, counts in tally.slots.items():
        if slot >= start:
            bars[(slot - start) // step] = plus(bars[(slot - start) // step], counts)
    return bars


@topic
def spend_chart(core: Core, board: str, card: str | None, hours: int | None, zone: int) -> SpendChart | None:
    """A card's or the board's tokens over the last `hours`, or ever. `zone` is minutes ahead of UTC."""
    books = _books(_chats(core, board, [card] if card else None))
    if not (times := [time for book in books for time in _span(book)]):
        return None
    first, last = (core.now - hours * HOUR, core.now) if hours else (min(times), max(times))
    step = next((step for step in STEPS if last - first < (MOST_BARS - 1) * step), STEPS[-1])
    end = last - (last + zone * 60_000) % step + step
    if hours:
        core.passed(end)
    bars = [NOTHING] * min(MOST_BARS, max(FEWEST_BARS, -((first - end) // step)))
    start = end - len(bars) * step
    for book, held in [*((book, None) for book in books), *_repeats(books)]:
        for bar, counts in _bars(book, held, start, step).items():
            if bar < len(bars):
                bars[bar] = plus(bars[bar], counts, 1 if held is None else -1)
    return SpendChart(start, step, [TokenCounts(*counts) for counts in bars])
