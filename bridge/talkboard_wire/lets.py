"""The windows of the lets engines. A window's URL holds its token, so it is never stored."""

from talkboard_wire.base import Call


class ShowWindow(Call[str], frozen=True):
    """The URL of an open window of the engine whose pid is `engine`."""

    engine: int
    window: str


class ResumeWindow(Call[str], frozen=True):
    """Open a saved session in a new window of that engine, and give its URL."""

    engine: int
    unique: str
    session: str
