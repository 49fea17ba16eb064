"""The four kinds of message. Each travels as MessagePack, tagged with its class name in snake case.

Times are Unix milliseconds. A *path* names one of Claude Code's files as `<root id>/<path below it>`,
such as `c0/sessions/812.json`; a *folder* is an absolute path on the machine.
"""

import re
from typing import Generic, TypeVar

import msgspec

Reply = TypeVar("Reply")


def tag_of(class_name: str) -> str:
    """`ReadLines` becomes `read_lines`."""
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name.rpartition(".")[2]).lower()


class Data(msgspec.Struct, frozen=True):
    """A part of a message, or a reply."""


class Event(msgspec.Struct, frozen=True, tag=tag_of):
    """Pushed on `GET /api/stream`, each as a four-byte big-endian length and then its body."""


class Call(msgspec.Struct, Generic[Reply], frozen=True, tag=tag_of):
    """The body of `POST /api/<tag>`. Status 200 brings a `Reply`; any other, its cause as UTF-8 text."""


class Verb(msgspec.Struct, frozen=True, tag=tag_of):
    """One thing that a step of a plan does. The set is closed: no verb carries a command line."""
