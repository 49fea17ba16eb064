"""How a stream opens: `Hello`, the journal, the present state of everything, then `Synced`."""

from talkboard_wire.base import Data, Event
from talkboard_wire.files import Root


class Hello(Event, frozen=True):
    """The first event. `stream` names this stream in `Follow`."""

    stream: str
    version: str
    home: str
    data_folder: str
    platform: str  # linux, macos or wsl
    roots: list[Root]


class Synced(Event, frozen=True):
    """Everything that exists has been sent. What was not, is gone."""


class Trouble(Data, frozen=True):
    """Something wrong with the machine, and what to do about it."""

    id: str
    message: str


class Troubles(Event, frozen=True):
    """All that is wrong now: no `claude`, one too old, no config folder, watches used up, and so on."""

    troubles: list[Trouble]
