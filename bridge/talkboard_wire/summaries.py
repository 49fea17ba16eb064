"""Summaries of replies."""

from talkboard_wire.base import Call

REPLY_CHARACTERS = 100_000


class Summarise(Call[str], frozen=True):
    """A short summary of a text. It is made once, by a run that can change nothing, and kept on the shelf."""

    text: str
