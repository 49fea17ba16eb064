"""Checksums of a few bytes, which tell whether a file is still the one that a checkpoint was made from."""

from zlib import crc32

from talkboard_core.kernel import Core, Service
from talkboard_core.kernel.tasks import Promise
from talkboard_wire.files import Read


class Seals(Service):
    """Those that are asked for together, as every card's are at a start, share one call."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._ranges: list[tuple[str, int, int]] = []
        self._reading: Promise[list[bytes]] = Promise()

    async def checksum(self, path: str, start: int, end: int) -> int:
        index = len(self._ranges)
        self._ranges.append((path, start, end))
        if index == 0:
            self._reading = self.core.spawn(self._read())
        return crc32((await self._reading)[index])

    async def _read(self) -> list[bytes]:
        ranges, self._ranges = self._ranges, []
        return await self.core.call(Read(ranges))
