"""Teams and templates as they are stored."""

import msgspec

from talkboard_core.documents import Change, Documents
from talkboard_core.kernel import Core, Refused
from talkboard_core.teams.briefs import seats_of
from talkboard_core.teams.shapes import TeamSpec


class Seat(msgspec.Struct, frozen=True):
    """The master or one agent. `plan` is its latest try; `card` is set once that has started it."""

    name: str
    x: int
    y: int
    plan: str
    card: str | None = None


class Team(msgspec.Struct, frozen=True):
    """`at` is when its latest launch began, and `tries` counts them."""

    board: str
    spec: TeamSpec
    seats: dict[str, Seat]
    at: int
    tries: int = 1
    dismissed: bool = False

    def __post_init__(self) -> None:
        if missing := seats_of(self.spec).keys() - self.seats.keys():
            raise ValueError(f"The seat {min(missing)} is missing")

    @property
    def name(self) -> str:
        return self.spec.name or self.seats["master"].name


class Teams(msgspec.Struct, frozen=True):
    teams: dict[str, Team] = {}
    templates: dict[str, TeamSpec] = {}  # by name
    version: int = 1


def stored(core: Core) -> Teams:
    return core[Documents].open("teams", Teams).get() or Teams()


def edit(core: Core, *changes: Change) -> None:
    if changes:
        core[Documents].open("teams", Teams).edit(list(changes), create=Teams())


async def saved(core: Core) -> None:
    await core[Documents].open("teams", Teams).saved()


def require_team(core: Core, team: str) -> Team:
    if found := stored(core).teams.get(team):
        return found
    raise Refused("That team has been deleted.")
