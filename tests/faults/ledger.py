"""Which values a board may end with, given what its users did and what they were told."""

from collections import defaultdict
from dataclasses import dataclass, field


@dataclass(eq=False)
class Write:
    """One edit of one field. Its value is used once, unless it is None."""

    user: object
    value: str | None
    follows: list["Write"] = field(default_factory=list)  # the writes that it overrules
    confirmed: bool = False  # its user was told that it is done, and no crash came too soon to keep it
    on_disk: bool = False


class Ledger:
    """Two users who edit one field at once may win in either order. Otherwise the later edit wins."""

    def __init__(self):
        self._writes = defaultdict(list)

    def begin(self, key, user, value):
        earlier = self._writes[key]
        write = Write(user, value, [each for each in earlier if each.user is user or each.on_disk])
        earlier.append(write)
        return write

    def refused(self, key, write):
        self._writes[key].remove(write)

    def seen_on_disk(self, fields):
        for key, writes in self._writes.items():
            for write in writes:
                write.on_disk |= write.value is not None and write.value == fields.get(key)

    def crashed(self, user, kept):
        """A user's worker died. `kept` is what its browser had stored."""
        for writes in self._writes.values():
            for write in writes:
                if write.user is user and not (write.value and write.value in kept):
                    write.confirmed = False

    def settle(self, fields):
        """Check the board's fields once all is saved, and start again from them."""
        for key, writes in self._writes.items():
            overruled = {old for new in writes if new.confirmed or new.on_disk for old in new.follows}
            allowed = [write.value for write in writes if write not in overruled]
            story = [(write.value, write.confirmed, write.on_disk) for write in writes]
            assert not writes or fields.get(key) in allowed, f"{key} is {fields.get(key)!r} after {story}"
        self._writes.clear()
        for key, value in fields.items():
            self._writes[key].append(Write(None, value, on_disk=True))
