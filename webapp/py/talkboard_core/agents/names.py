"""Names for chats. Messages are addressed by name, in any case, so each must be the only one."""

import msgspec

from talkboard_core.chats.chat import Chats
from talkboard_core.kernel import Core, Refused

MAX_NAME = 200


def typed_name(typed: str) -> str:
    """A name on one line."""
    name = " ".join(typed.replace("\ufeff", "").split())
    if len(name) > MAX_NAME:
        raise Refused(f"A name can have {MAX_NAME} characters, and this one has {len(name)}.")
    return name


def names_in_use(core: Core) -> set[str]:
    """Those of all chats that run or sleep, in lower case."""
    chats = core[Chats]
    return {name.casefold() for session in chats.present() if (name := chats.get(session).name)}


def unused(wanted: str, used: set[str]) -> str:
    """`wanted`, with a number if need be. It is added to `used`."""
    name, number = wanted, 1
    while name.casefold() in used:
        number += 1
        name = f"{wanted}-{number}"
    used.add(name.casefold())
    return name


def quoted(name: str) -> str:
    """A name as a prompt gives it, so that it cannot run into the words around it."""
    return msgspec.json.encode(name).decode()
