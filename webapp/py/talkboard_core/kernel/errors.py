"""Failures that are meant for the user's eyes."""


class Refused(Exception):
    """Something cannot be done. The message is a whole sentence that says why."""


class Away(Refused):
    """The bridge does not answer."""

    def __init__(self) -> None:
        super().__init__("talkboard is not running. Start it again with the talkboard command.")
