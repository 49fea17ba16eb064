"""Starting, steering and opening agents."""

from talkboard.context import Context


def install(context: Context) -> None:
    """Register this feature's calls, verbs and routes."""
