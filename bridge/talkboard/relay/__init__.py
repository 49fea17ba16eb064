"""Sending a chat a message from talkboard."""

from talkboard.context import Context


def install(context: Context) -> None:
    """Register this feature's calls, verbs and routes."""
