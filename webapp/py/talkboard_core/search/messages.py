"""Full-text search over the whole history of a board's chats."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chat
from talkboard_core.kernel import Core, View, memo, resource, topic
from talkboard_core.reading.conversation import own_transcripts
from talkboard_core.reading.rows import entry_id
from talkboard_core.search.extract import Extract, Extracts, extract
from talkboard_core.search.segments import Segment
from talkboard_core.search.text import Excerpt, excerpt, words_of

UNREAD_BYTES = 512 * 1024  # being behind by less than this is only the last moment's talk
MAX_HITS = 500


class Hit(View, frozen=True):
    """`entry` is the message's id in the details of `card`."""

    card: str
    title: str
    entry: str
    at: int
    who: str
    excerpt: list[Excerpt]


class Hits(View, frozen=True):
    """Newest first. `more`: the limit cut them short."""

    hits: list[Hit]
    more: bool


class Coverage(View, frozen=True):
    """`percent` of the history can be searched. `trimmed` names chats whose oldest messages did not fit."""

    percent: int
    trimmed: list[str]


class _Match(NamedTuple):
    at: int
    offset: int
    session: str
    segment: Segment
    number: int


class _Searching:
    """While one exists, extracts take in new messages at once."""

    def __init__(self, core: Core) -> None:
        self._count = core[Extracts].searches
        self._count.set(self._count.get() + 1)

    def close(self) -> None:
        self._count.set(self._count.get() - 1)


@resource
def _searching(core: Core) -> _Searching:
    return _Searching(core)


@memo
def _extracts(chat: Chat) -> list[Extract]:
    known = all(transcript.loaded for transcript in chat.transcripts)
    sessions = [transcript.session for transcript in own_transcripts(chat)] if known else chat.sessions
    return [extract(chat.core, session) for session in sessions]


@memo
def _matches(source: Extract, words: tuple[str, ...], limit: int) -> list[_Match]:
    needles, rewound = [word.encode() for word in words], source.rewound

    def newest_first() -> Iterator[_Match]:
        for segment in reversed(source.segments):
            for number in segment.matches(needles):
                offset, at = segment.places[number]
                if not any(span.start <= offset < span.end for span in rewound):
                    yield _Match(at, offset, source.session, segment, number)

    return list(islice(newest_first(), limit))


@topic
def search_messages(core: Core, board: str, query: str, limit: int = 20) -> Hits:
    """The messages that have every word of the query. More come in while history is being read."""
    boards, words, limit = core[Boards], words_of(query), min(limit, MAX_HITS)
    if not words:
        return Hits([], more=False)
    matches = [
        (match, card)
        for card in boards.card_ids(board)
        for source in _extracts(boards.chat(board, card))
        for match in _matches(source, words, limit + 1)
    ]
    matches.sort(key=lambda pair: (pair[0].at, pair[0].offset), reverse=True)
    segments = {id(match.segment): match.segment for match, _ in matches[:limit]}
    unpacked = {key: segment.messages() for key, segment in segments.items()}
    hits = []
    for match, card in matches[:limit]:
        said, entry = unpacked[id(match.segment)][match.number], entry_id(match.session, match.offset)
        hits.append(Hit(card, boards.title(board, card), entry, said.at, said.who, excerpt(said.text, words)))
    return Hits(hits, more=len(matches) > limit and limit < MAX_HITS)


@topic
def search_upkeep(core: Core, board: str) -> None:
    """Watching this keeps a board's extracts built, so that a search is answered at once."""
    for card in core[Boards].card_ids(board):
        _extracts(core[Boards].chat(board, card))


@topic
def search_coverage(core: Core, board: str) -> Coverage:
    """How complete a search is. Watched while the user searches."""
    _searching(core)
    boards, total, unread, trimmed, waiting = core[Boards], 0, 0, [], False
    for card in boards.card_ids(board):
        chat = boards.chat(board, card)
        ends = {transcript.session: transcript.end for transcript in chat.transcripts}
        waiting |= not all(transcript.loaded for transcript in chat.transcripts)
        for source in _extracts(chat):
            end = ends.get(source.session, 0)
            total += end
            if not source.reached or end - source.reached > UNREAD_BYTES:
                unread += end - source.reached
            trimmed += [boards.title(board, card)] if source.trimmed else []
    percent = 100 * (total - unread) // total if total else 100
    return Coverage(min(percent, 99) if waiting and core.live.get() else percent, trimmed)
