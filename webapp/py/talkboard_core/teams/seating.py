"""Putting a team on its board as its chats start. If no tab was open then, it is done when one opens."""

from talkboard_core.agents.aftermath import stillborn
from talkboard_core.agents.ledger import ledger
from talkboard_core.agents.once import posting_once
from talkboard_core.arrows.intents import drawing
from talkboard_core.arrows.notes import Letter
from talkboard_core.boards.service import Boards
from talkboard_core.chats.jobs import Jobs
from talkboard_core.documents import drop, put
from talkboard_core.kernel import Core, Service, untracked
from talkboard_core.plans import Plans
from talkboard_core.teams.briefs import MASTER, late_start_note, seat_of
from talkboard_core.teams.document import Team, edit, stored
from talkboard_core.teams.topics import start_of

KEPT_AT_LEAST = 3600 * 1000  # another browser may have saved the team and not yet its cards


class Seating(Service):
    """Each change is made when a seat gets its card, so what the user moves or removes later stays so."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._placed: set[str] = set()  # sessions
        core.react(self._tend)

    def _tend(self) -> None:
        boards = self.core[Boards]
        for id, team in stored(self.core).teams.items() if self.core.live.get() else ():
            if boards.stored(team.board).damage.get():
                continue
            if self._is_over(team):
                edit(self.core, drop("teams", id))
                continue
            for seat in team.seats:
                if not team.seats[seat].card and (session := self._session(team, seat)):
                    with untracked():
                        self._seat(id, seat, session)
                elif successor := self._successor(team, seat):
                    edit(self.core, put("teams", id, "seats", seat, "card", value=successor))

    def _successor(self, team: Team, seat: str) -> str | None:
        """The card of an agent that has taken over a seat's work and its arrows."""
        held = (team.board, team.seats[seat].card)
        handoffs = (one for one in ledger(self.core).handoffs.values() if (one.board, one.card) == held)
        return next((one.successor for one in handoffs if one.move_arrows and one.successor), None)

    def _is_over(self, team: Team) -> bool:
        if not (board := self.core[Boards].get(team.board)):
            return True
        if any(seat.card in board.cards for seat in team.seats.values()):
            return False
        unseated = {start_of(self.core, team, id)[0] for id, seat in team.seats.items() if not seat.card}
        shows_nothing = not unseated or (unseated == {"failed"} and team.dismissed)
        return shows_nothing and self.core.passed(team.at + KEPT_AT_LEAST)

    def _session(self, team: Team, seat: str) -> str | None:
        """The session that a seat has got. Before that, its card is kept out of the board's own grid."""
        core, wanted = self.core, team.seats[seat]
        plan, step = core[Plans].get(wanted.plan), core[Plans].step(wanted.plan, seat)
        if not plan or not step or step.progress == "waiting":
            return None
        if step.progress == "done":
            return str(step.result["session"])
        if step.progress == "failed":
            core[Boards].edit(
                team.board, core[Boards].removing(team.board, stillborn(core, team.board, plan))
            )
            return None
        job = next((job for job in core[Jobs].by_session.values() if job.name == wanted.name), None)
        if job and step.progress == "running":
            self._place(team, seat, job.session)
        # A start that the bridge did not live to see the end of may well have worked.
        return job.session if job and step.progress == "cut" and step.started and not job.never_ran else None

    def _place(self, team: Team, seat: str, session: str) -> str:
        boards, wanted = self.core[Boards], team.seats[seat]
        card, changes = boards.placing(team.board, session, (wanted.x, wanted.y))
        if session not in self._placed:
            self._placed.add(session)
            boards.edit(team.board, changes)
        return card

    def _seat(self, id: str, seat: str, session: str) -> None:
        core, boards = self.core, self.core[Boards]
        card = self._place(stored(core).teams[id], seat, session)
        edit(core, put("teams", id, "seats", seat, "card", value=card))
        team = stored(core).teams[id]
        cards = {one: found.card for one, found in team.seats.items() if found.card}
        links = {(MASTER, seat_of(at)): member.role for at, member in enumerate(team.spec.members)}
        for at, member in enumerate(team.spec.members):
            links |= {(seat_of(earlier), seat_of(at)): "Comes first" for earlier in member.after}
        changes = [
            drawing(core, team.board, cards[source], cards[target], reason[:200], since=team.at)
            for (source, target), reason in links.items()
            if seat in (source, target) and source in cards and target in cards
        ]
        master, plan = cards.get(MASTER), team.seats[seat].plan
        if master and team.seats[MASTER].plan != plan and not boards.chat(team.board, master).unreachable:
            letter = Letter(master, (card,), late_start_note(team.seats[seat].name))
            changes += posting_once(core, team.board, [letter], f"{plan}-{seat}")
        boards.edit(team.board, changes)
