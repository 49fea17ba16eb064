"""What boards do by themselves: cards come, follow their chats, and go."""

from collections.abc import Callable

from msgspec.structs import replace

from talkboard_core.boards.document import Board, Card
from talkboard_core.boards.service import Boards
from talkboard_core.chats.chat import Chats, Past
from talkboard_core.chats.folders import Folders
from talkboard_core.chats.jobs import Job, Jobs
from talkboard_core.chats.lineage import lineage
from talkboard_core.chats.registry import Registry
from talkboard_core.documents import Change, drop, put
from talkboard_core.kernel import Core, Service, memo, untracked

LINGER = 2 * 60 * 1000
NOTE_AFTER = 1000
MAX_LOG = 500


class Upkeep(Service):
    """Every browser works out the same changes, and a repeated change does nothing."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._boards, self._chats = core[Boards], core[Chats]
        self.holders: list[Callable[[str, str], bool]] = []  # each says if a board's ended card must stay
        core.react(self._share_pasts)
        core.react(self._tend_boards)
        self._note_at: int | None = None
        core.react(self._keep_pasts)

    def _share_pasts(self) -> None:
        pasts: dict[str, Past] = {}
        for id in self._boards.ids():
            for card in board.cards.values() if (board := self._boards.get(id)) else ():
                if card.session not in pasts or len(card.past.earlier) > len(pasts[card.session].earlier):
                    pasts[card.session] = card.past
        with untracked():
            for session in {*pasts, *self._chats.pasts.keys()}:
                self._chats.pasts.set(session, pasts.get(session))

    def _tend_boards(self) -> None:
        if not self.core.live.get():
            return
        for id in self._boards.ids():
            # One kind of change at a time: each may settle what the next would have done.
            if changes := self._following(id) or self._arriving(id) or self._leaving(id):
                self._boards.edit(id, changes)
                return

    def _keep_pasts(self) -> None:
        """Store what cards must remember. It waits a little, since at a start hundreds change one by one."""
        changes = {id: self._noting(id) for id in self._boards.ids()} if self.core.live.get() else {}
        self._note_at = (self._note_at or self.core.now + NOTE_AFTER) if any(changes.values()) else None
        if self._note_at and self.core.passed(self._note_at):
            self._note_at = None
            for id, noted in changes.items():
                self._boards.edit(id, noted)

    def _each_card(self, id: str) -> list[str]:
        board = self._boards.get(id)
        return list(board.cards) if board else []

    @memo
    def _following(self, id: str) -> list[Change]:
        return next(filter(None, (self._followed(id, card) for card in self._each_card(id))), [])

    @memo
    def _followed(self, id: str, card_id: str) -> list[Change]:
        if not (card := self._boards.card(id, card_id)):
            return []
        line = lineage(self.core, card.session)
        session, cleared = line.sessions[-1], line.cleared or card.past.cleared
        if session == card.session and not line.undecided and self._chats.get(session).ended is not None:
            # Its user may have gone back to what it was before a /clear.
            running = (s for s in card.past.earlier if self.core[Registry].running.get(s))
            session = next((s for s in running if s not in self._sessions(id)), session)
            # An agent's job names only its first session and its present one, not those in between.
            jobs = (self.core[Jobs].by_former_session.get(s) for s in card.past.earlier)
            job = next((job for job in jobs if job and job.session not in card.past.earlier), None)
            if session == card.session and job and job.session != session and self._moved_on(job, card):
                session, cleared = job.session, cleared + 1
        if session == card.session:
            return []
        event = "was cleared" if cleared != card.past.cleared else "went on in another session"
        if session in card.past.earlier and (entry := self.core[Registry].live(session)):
            event, cleared = "went back to an earlier session", max(cleared, entry.since)
        earlier = tuple(s for s in dict.fromkeys((*card.past.earlier, *line.sessions)) if s != session)
        changes = [
            put("cards", card_id, "session", value=session),
            put("cards", card_id, "past", value=replace(card.past, earlier=earlier, cleared=cleared)),
        ]
        twin = self._sessions(id).get(session)  # it showed up before the link to it did
        if twin and twin in self._connected(id):
            return []
        if twin:
            changes.append(drop("cards", twin))
        if not card.removed:
            line_id = f"moved-{session}-{cleared}" if session in card.past.earlier else f"moved-{session}"
            changes.append(self._boards.log(f"{self._boards.title(id, card_id)} {event}", line_id))
        return changes

    def _moved_on(self, job: Job, card: Card) -> bool:
        """Whether the card's session was this agent's."""
        return self._chats.get(card.session).kind == "agent" and job.session_id in card.past.earlier

    @memo
    def _sessions(self, id: str) -> dict[str, str]:
        board = self._boards.get(id)
        return {card.session: card_id for card_id, card in board.cards.items()} if board else {}

    @memo
    def _connected(self, id: str) -> set[str]:
        return {end for arrow in self._boards.arrows(id).values() for end in (arrow.source, arrow.target)}

    @memo
    def _arriving(self, id: str) -> list[Change]:
        if not (board := self._boards.get(id)):
            return []
        sessions = self._sessions(id)
        awaited = {lineage(self.core, session).undecided for session in sessions}
        chats = [self._chats.get(s) for s in self._chats.present() if s not in sessions and s not in awaited]
        chats = [chat for chat in chats if self.core[Folders].belongs(chat.folder, board.folder)]
        chats.sort(key=lambda chat: (chat.asleep, (chat.name or "").casefold()))
        changes = []
        for chat, place in zip(chats, self._boards.free_places(id, len(chats)) if chats else (), strict=True):
            changes += self._boards.placing(id, chat.session, place)[1]
            changes.append(self._boards.log(f"{chat.name or chat.title} appeared", f"came-{chat.session}"))
        return changes

    @memo
    def _leaving(self, id: str) -> list[Change]:
        if not (board := self._boards.get(id)):
            return []
        changes = []
        for card_id, card in board.cards.items():
            ended = self._chats.get(card.session).ended
            if ended is None or lineage(self.core, card.session).undecided:
                continue
            stays = card_id in self._connected(id) or (
                not card.removed and (card.kept or any(holds(id, card_id) for holds in self.holders))
            )
            if not stays and self.core.passed(max(ended, card.added) + LINGER):
                changes.append(drop("cards", card_id))
            if (
                ended > card.added
                and not card.removed
                and _has_room(board, f"ended-{card_id}-{ended}", ended)
            ):
                changes.append(
                    self._boards.log(f"{self._boards.title(id, card_id)} ended", f"ended-{card_id}-{ended}")
                )
        changes += [drop("arrows", arrow) for arrow in board.arrows.keys() - self._boards.arrows(id).keys()]
        if len(board.log) > MAX_LOG:
            oldest = sorted(board.log, key=lambda line: board.log[line].at)[
                : len(board.log) - MAX_LOG * 4 // 5
            ]
            changes += [drop("log", line) for line in oldest]
        return changes

    @memo
    def _noting(self, id: str) -> list[Change]:
        return [change for card in self._each_card(id) for change in self._noted(id, card)]

    @memo
    def _noted(self, id: str, card_id: str) -> list[Change]:
        if not (card := self._boards.card(id, card_id)) or card.removed:
            return []
        past = self._past(card)
        return [put("cards", card_id, "past", value=past)] if past != card.past else []

    def _past(self, card: Card) -> Past:
        chat = self._chats.get(card.session)
        settled = all(transcript.complete for transcript in chat.transcripts)
        title = chat.title if settled else card.past.title
        # Another board may have followed the chat for longer, and may be deleted.
        earlier = max(card.past.earlier, chat.past.earlier, key=len)
        cleared = max(card.past.cleared, chat.past.cleared)
        return Past(title, chat.name, chat.folder, chat.kind, earlier, chat.seats, cleared)


def _has_room(board: Board, line: str, at: int) -> bool:
    """Whether a line is missing from the log, rather than trimmed from it."""
    return line not in board.log and at >= min((happening.at for happening in board.log.values()), default=0)
