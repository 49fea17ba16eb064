"""What the user has seen or waved away, shared by all their browsers."""

from collections.abc import Mapping

import msgspec

from talkboard_core.documents import Change, Documents, drop, put
from talkboard_core.kernel import Core, Service, memo

MAX_MARKS = 3000


class Absence(msgspec.Struct, frozen=True):
    since: int
    until: int


class Seen(msgspec.Struct, frozen=True):
    """`marks` has the time up to which each thing was seen. Nothing from before `since` is news."""

    since: int
    version: int = 1
    here: int = 0  # when the user was last at a board
    away: Absence | None = None
    marks: dict[str, int] = {}


class Marks(Service):
    """Reads are reactive."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._stored = core[Documents].open("attention", Seen)
        self._blank = Seen(core.now)

    @property
    def all(self) -> Seen:
        return self._stored.get() or self._blank

    @memo
    def dismissed(self, key: str) -> int:
        """The time up to which something was marked, or 0."""
        return self.all.marks.get(key, 0)

    @memo
    def seen(self, key: str) -> int:
        """The time up to which something is no news."""
        return max(self.all.since, self.all.marks.get(key, 0))

    def mark(self, times: Mapping[str, int]) -> None:
        marks = self.all.marks
        changes = [put("marks", key, value=at) for key, at in times.items() if at > marks.get(key, 0)]
        if changes and len(marks) > MAX_MARKS:
            oldest = sorted(marks, key=marks.__getitem__)[: MAX_MARKS // 3]
            since = put("since", value=max(self.all.since, marks[oldest[-1]]))
            changes = [since, *(drop("marks", key) for key in oldest), *changes]
        self.edit(changes)

    def edit(self, changes: list[Change]) -> None:
        if changes:
            self._stored.edit(changes, create=self._blank)
