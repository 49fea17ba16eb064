"""Searching the part of a transcript that lies behind its tail, a step at a time.

A step that fails leaves its work undone in the fold, so it can simply be taken again.
"""

from collections.abc import Awaitable, Callable

from talkboard_core.transcripts.fold import Fold
from talkboard_core.transcripts.records import ECHOES, parse
from talkboard_wire.files import Found, Grep

MEGABYTE = 1024 * 1024
SLICE = 32 * MEGABYTE  # of history, searched by the bridge in one call
SLICE_ANSWER = 192 * 1024
OPENING = 2 * MEGABYTE  # how far the first prompt is looked for
NEEDLES_AT_ONCE = 32

Searcher = Callable[[Grep], Awaitable[Found]]


def searched(fold: Fold) -> bool:
    """Whether no step is left."""
    return not fold.gaps and not fold.facts.summaries and not opening_unread(fold)


def opening_unread(fold: Fold) -> bool:
    return not fold.facts.first_prompt and fold.opened < min(fold.end, OPENING)


async def read_opening(grep: Searcher, fold: Fold, path: str) -> None:
    """Look for the first prompt."""
    end = min(fold.end, OPENING)
    found = await grep(Grep(path, fold.opened, end, [b'"type":"user"'], ECHOES, 8192))
    for offset, line in found.lines:
        fold.open(offset, line, parse(line))
    fold.opened = max(fold.opened, found.end if found.lines else end)


async def search_gap(grep: Searcher, fold: Fold, path: str, mailed: Callable[[], object]) -> None:
    """Search the newest slice of history, so that recent messages show first. Calls `mailed` on news."""

    async def search(position: int, until: int, needles: list[bytes]) -> None:
        while position < until:
            found = await grep(Grep(path, position, until, needles, ECHOES, SLICE_ANSWER))
            if any([fold.backfill(offset, line)[1] for offset, line in found.lines]):  # noqa: C419
                mailed()
            if found.end <= position:
                break
            position = found.end

    gap = start, end = fold.gaps[-1]
    lower = max(start, end - SLICE)
    await search(lower, end, fold.facts.needles_before(end))

    # A call that was declined or broke has a result with no word in it to search for but its id.
    unanswered = sorted(
        (send.offset, call.encode())
        for call, send in fold.mail.sends.items()
        if lower <= send.offset < end and call not in fold.mail.results
    )
    for first in range(0, len(unanswered), NEEDLES_AT_ONCE):
        batch = unanswered[first : first + NEEDLES_AT_ONCE]
        await search(batch[0][0], min(fold.end, end + MEGABYTE), [call for _, call in batch])

    index = fold.gaps.index(gap)
    fold.gaps[index : index + 1] = [(start, lower)] if lower > start else []


async def check_summaries(grep: Searcher, fold: Fold, path: str) -> None:
    """A summary is this chat's title only if the record that it sums up is in this file."""
    summaries = dict(fold.facts.summaries)
    needles = [b'"uuid":"%s"' % leaf.encode() for leaf in summaries]
    for _, line in (await grep(Grep(path, 0, fold.end, needles, ECHOES))).lines:
        if (record := parse(line)) and record.uuid in summaries:
            fold.facts.note("summary", summaries[record.uuid])
    for leaf in summaries:
        del fold.facts.summaries[leaf]
