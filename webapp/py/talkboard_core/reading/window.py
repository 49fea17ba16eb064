"""A stretch of a conversation: its newest entries, or those around one."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from talkboard_core.kernel import Core
from talkboard_core.reading.rows import Row, name_of
from talkboard_core.reading.shapes import ChatEntry, ChatLog
from talkboard_core.reading.voices import attributed
from talkboard_core.reading.walk import Position, Source, Walk

NEWEST, BEFORE, AFTER = 40, 70, 90


class Window(NamedTuple):
    log: ChatLog
    rows: list[Row]  # oldest first


def window(core: Core, sources: Sequence[Source], around: str | None = None, newest: int = NEWEST) -> Window:
    """The entries around the one with this id or, with none, the newest. For topics and reactions."""
    walk, center = Walk(core, sources), _position(sources, around)
    top = walk.forward(center, AFTER) if center else None
    wanted = BEFORE if center else newest
    rows: list[Row] = []
    seen: set[str] = set()
    before: set[str] = set()  # the entries up to the centre
    more = False
    for position, row in walk.backward(top):
        if row.uuid in seen:
            continue
        if more := wanted <= 0 and bool(row.entries):
            break
        seen.update([row.uuid] if row.uuid else [])
        rows.append(row)
        if not center or position <= center:
            wanted -= len(row.entries)
            before.update(entry.id for entry in row.entries[:1] if center)
    rows.reverse()
    loading = walk.stopped and core.live.get() and not walk.problem
    entries = [attributed(core, entry) for entry in _entries(rows)]
    anchor = next((entry.id for entry in reversed(entries) if entry.id in before), None)
    log = ChatLog(entries, more or walk.stopped, top is not None, loading, anchor, walk.problem)
    return Window(log, rows)


def _position(sources: Sequence[Source], id: str | None) -> Position | None:
    match (id or "").rsplit(":", 2):
        case [name, offset, _] if offset.isdecimal():
            for index, source in enumerate(sources):
                if name_of(source.file.path) == name:
                    return Position(index, min(int(offset), source.end - 1))
    return None


def _entries(rows: list[Row]) -> list[ChatEntry]:
    """Calls get their outcomes, and a reply that the next prompt follows is known to be final."""
    outcomes = {outcome.call: outcome for row in rows for outcome in row.outcomes}
    entries: list[ChatEntry] = []
    message = None
    for row in rows:
        for entry in row.entries:
            last = entries[-1] if entries and entries[-1].kind == "reply" else None
            if ended := outcomes.get(entry.call or ""):
                entries.append(replace(entry, state=ended.state, result=ended.line, answers=ended.answers))
                continue
            if last and entry.kind == "reply" and row.message and row.message == message:
                if not (last.clipped or entry.clipped):
                    entries[-1] = replace(last, text=f"{last.text}\n\n{entry.text}", final=entry.final)
                    continue
            elif last and row.opens and not last.final:
                entries[-1] = replace(last, final=True)
            entries.append(entry)
        message = row.message or message
    return entries
