"""What every feature stands on. It knows nothing of chats or boards."""

from talkboard_core.kernel.core import Core, Service
from talkboard_core.kernel.doors import View, intent, topic
from talkboard_core.kernel.errors import Away, Refused
from talkboard_core.kernel.reactive import Signal, Table, Value, memo, resource, untracked

__all__ = [
    "Away",
    "Core",
    "Refused",
    "Service",
    "Signal",
    "Table",
    "Value",
    "View",
    "intent",
    "memo",
    "resource",
    "topic",
    "untracked",
]
