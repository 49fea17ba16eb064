"""Sees to it that every arrow's conversation is in the browser, opened or not."""

from talkboard_core.arrows.topics import exchange
from talkboard_core.boards.service import Boards
from talkboard_core.kernel import Core, Service, untracked
from talkboard_core.transcripts.lines import Bodies

START_AFTER = 1000  # so that it does not hold up the first paint


class Conversations(Service):
    """Hands `Bodies` the messages of each arrow, whenever they change."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._start: int | None = None
        self._handed: dict[tuple[str, str], object] = {}
        core.react(self._hand_over, last=True)

    def _hand_over(self) -> None:
        core, boards = self.core, self.core[Boards]
        if not core.live.get():
            self._start, self._handed = None, {}
            return
        self._start = self._start or core.now + START_AFTER
        if not core.passed(self._start):
            return
        before, self._handed = self._handed, {}
        for board in boards.ids():
            for id, arrow in boards.arrows(board).items():
                messages = self._handed[board, id] = exchange(core, board, arrow.source, arrow.target)
                if messages is not before.get((board, id)):
                    with untracked():
                        core[Bodies].store(passed.body for _, passed in messages)
