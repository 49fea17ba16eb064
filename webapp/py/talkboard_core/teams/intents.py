"""Starting, retrying, stopping and deleting teams, and their templates."""

from typing import Any

from msgspec.structs import replace

from talkboard_core.agents.actions import Action, begin
from talkboard_core.agents.names import names_in_use, typed_name
from talkboard_core.boards.service import Boards
from talkboard_core.chats.folders import Folders
from talkboard_core.documents import drop, put
from talkboard_core.kernel import Away, Core, Refused, intent, topic
from talkboard_core.plans import Plans
from talkboard_core.teams import briefs
from talkboard_core.teams.document import Seat, Team, edit, require_team, saved, stored
from talkboard_core.teams.layout import team_places
from talkboard_core.teams.shapes import TeamSpec
from talkboard_core.teams.topics import start_of
from talkboard_wire.agents import DeleteAgent, StopAgent
from talkboard_wire.plans import Step


@intent
async def start_team(core: Core, board: str, team: TeamSpec) -> str:
    """Begin a launch, which the bridge then runs to its end, and give the team's id."""
    briefs.check(team)
    folder = await core[Folders].resolve(team.folder)
    if team.worktrees and not folder.checkout:
        raise Refused(f"Worktrees need a git repository, and {folder.folder} is not in one.")
    spec = replace(team, folder=folder.folder, name=typed_name(team.name))
    core[Boards].require(board)
    awaited = [
        (other, seat)
        for other in stored(core).teams.values()
        for seat in other.seats.values()
        if not seat.card
    ]
    names = briefs.choose_names(spec, names_in_use(core) | {seat.name.casefold() for _, seat in awaited})
    taken = [(card.x, card.y) for card in core[Boards].cards(board).values()]
    taken += [(seat.x, seat.y) for other, seat in awaited if other.board == board]
    id, places = core.new_id(), team_places(taken, len(spec.members))
    seats = {seat: Seat(name, x, y, id) for (seat, name), (x, y) in zip(names.items(), places, strict=True)}
    edit(core, put("teams", id, value=Team(board, spec, seats, core.now)))
    try:
        await core[Plans].submit(
            id, briefs.launch_steps(spec, names, seats), {"kind": "team", "board": board}
        )
    except Refused as error:
        if not isinstance(error, Away) and not core[Plans].get(id):  # with no answer, it may have begun
            edit(core, drop("teams", id))
        raise
    await saved(core)
    return id


@intent
async def retry_team(core: Core, team: str, seat: str | None) -> None:
    """Start one seat that failed to, or all of them. The plan's id lets only one browser do so."""
    core.require_live()
    found = require_team(core, team)
    starts = {id: start_of(core, found, id)[0] for id in found.seats}
    if {"waiting", "starting"} & set(starts.values()):
        raise Refused("The launch is still going on.")
    again = [id for id, start in starts.items() if start == "failed" and seat in (None, id)]
    if not again:
        raise Refused("There is nothing to retry.")
    names, plan = {id: one.name for id, one in found.seats.items()}, f"{team}-{found.tries}"
    running = [id for id, start in starts.items() if start == "started"]
    fields = {"tries": found.tries + 1, "at": core.now, "dismissed": False}
    edit(
        core,
        *(put("teams", team, field, value=value) for field, value in fields.items()),
        *(put("teams", team, "seats", id, "plan", value=plan) for id in again),
    )
    steps = briefs.launch_steps(found.spec, names, again, running)
    await core[Plans].submit(plan, steps, {"kind": "team", "board": found.board})


@intent
def dismiss_team_launch(core: Core, team: str) -> None:
    edit(core, put("teams", team, "dismissed", value=True))


def _jobs(core: Core, team: Team) -> dict[str, tuple[str, str]]:
    """Each seat's card and job, for those that still have one."""
    if any(start_of(core, team, seat)[0] in ("waiting", "starting") for seat in team.seats):
        raise Refused("The launch is still going on. Try again once it is over.")
    cards = {id: seat.card for id, seat in team.seats.items() if seat.card}
    jobs = {
        id: (card, job.id) for id, card in cards.items() if (job := core[Boards].chat(team.board, card).job)
    }
    if not jobs:
        raise Refused("None of this team's agents is left.")
    return jobs


def _master_first(verbs: dict[str, Any]) -> list[Step[Any]]:
    """A master that outlived its agents would go on trying to reach them."""
    first = [briefs.MASTER] if briefs.MASTER in verbs else []
    return [Step(seat, verb, after=[] if seat in first else first) for seat, verb in verbs.items()]


@intent
async def stop_team(core: Core, team: str) -> None:
    found = require_team(core, team)
    steps = _master_first({seat: StopAgent(job) for seat, (_, job) in _jobs(core, found).items()})
    await begin(core, Action("stop_team", found.board, subject=f"“{found.name}”"), steps)


@intent
async def delete_team(core: Core, team: str) -> None:
    found = require_team(core, team)
    jobs = _jobs(core, found)
    removes = " ".join(f"{seat}={card}" for seat, (card, _) in jobs.items())
    steps = _master_first({seat: DeleteAgent(job) for seat, (_, job) in jobs.items()})
    await begin(core, Action("delete_team", found.board, subject=f"“{found.name}”", removes=removes), steps)
    dismiss_team_launch(core, team)


@intent
def team_spec(core: Core, team: str) -> TeamSpec:
    """What a team was started from."""
    return require_team(core, team).spec


@topic
def team_templates(core: Core) -> list[TeamSpec]:
    return sorted(stored(core).templates.values(), key=lambda spec: spec.name.casefold())


@intent
def save_team_template(core: Core, team: TeamSpec) -> None:
    """Keep a team under its name, without its folder, in place of any template of that name."""
    if not (name := typed_name(team.name)):
        raise Refused("Give the team a name first.")
    briefs.check_size(team, fewest=0)
    edit(core, put("templates", name, value=replace(team, name=name, folder="")))


@intent
def delete_team_template(core: Core, name: str) -> None:
    edit(core, drop("templates", name))
