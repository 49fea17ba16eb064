"""The socket of the board's mod, and what the user sends to a chat."""

from talkboard.context import Context


def install(context: Context) -> None:
    """Register this feature's calls, verbs and routes."""
