"""All that the core asks of the world."""

import msgspec

KEPT = "keep/"  # cache keys below this hold the user's unsaved work, and are never evicted


class Post(msgspec.Struct):
    """Send `body` to the bridge's `route`, and give the answer to `Core.replied`."""

    id: int
    route: str
    body: bytes


class CacheGet(msgspec.Struct):
    """Look in the browser's storage, and answer `Core.replied` with status 200 or 404."""

    id: int
    key: str


class CachePut(msgspec.Struct):
    """Write to the browser's storage, or delete from it. It may be lost at any time."""

    key: str
    data: bytes | None


class Tell(msgspec.Struct):
    """Send a tab a JSON array of messages."""

    tab: int
    json: str


class WakeAt(msgspec.Struct):
    """Call `Core.tick` at this time, in place of any earlier request."""

    at: int


class Fault(msgspec.Struct):
    """A bug's traceback, for the console."""

    text: str


Effect = Post | CacheGet | CachePut | Tell | WakeAt | Fault
