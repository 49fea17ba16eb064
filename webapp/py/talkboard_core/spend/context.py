"""How full each chat's context is."""

import re

from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chat
from talkboard_core.kernel import Core, View, memo, topic
from talkboard_core.spend.counting import Counting
from talkboard_core.spend.trail import SMALL_WINDOW, Trail
from talkboard_core.talking.mods import Mods
from talkboard_core.transcripts.facts import Facts

LARGE_WINDOW = 1_000_000
LARGE_FROM = (4, 7)  # models from this version on have the large window with no `[1m]` in their id
FILLING = 0.8

_VERSION = re.compile(r"claude-(?:[a-z]+-)?(\d+)(?:-(\d{1,2})(?!\d))?")


class ContextGauge(View, frozen=True):
    """`window` is None where its size is not known. `filling`: it is time to compact or hand off."""

    tokens: int
    window: int | None
    filling: bool


def _window(trail: Trail, facts: Facts) -> int | None:
    model = trail.fill.model if trail.fill else ""
    named = facts.value("model_id") or ""
    if model in trail.large or named == f"{model}[1m]":
        return LARGE_WINDOW
    if named != model or not (version := _VERSION.match(model)):
        return None
    return LARGE_WINDOW if (int(version[1]), int(version[2] or 0)) >= LARGE_FROM else SMALL_WINDOW


@memo
def gauge(chat: Chat) -> ContextGauge | None:
    """From the transcript's last reply or compaction, with the window that the chat's mod reports."""
    trail, transcript = chat.core[Counting].recent(chat)[0].trail, chat.transcript
    facts, report = transcript.facts if transcript else Facts(), chat.core[Mods].report(chat.session)
    tokens = trail.fill.tokens if trail.fill else report and report.context_tokens
    if facts.compacted and (not trail.fill or facts.compacted.offset > trail.fill.offset):
        tokens = facts.compacted.after
    if not tokens:
        return None
    window = (report and report.context_window) or _window(trail, facts)
    return ContextGauge(tokens, window, chat.ended is None and tokens >= FILLING * (window or SMALL_WINDOW))


@topic
def context_gauges(core: Core, board: str) -> dict[str, ContextGauge]:
    """By card."""
    boards = core[Boards]
    return {card: found for card in boards.card_ids(board) if (found := gauge(boards.chat(board, card)))}
