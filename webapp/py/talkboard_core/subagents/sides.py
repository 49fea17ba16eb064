"""The files in a session's own folder: which there are, and what the small ones say."""

from collections import defaultdict
from typing import Any

from talkboard_core.kernel import Core, Refused, Service, Table, resource
from talkboard_core.transcripts.records import fields_of
from talkboard_wire.files import FileStat, Read, SideFiles

SMALL_BYTES = 2 * 1024 * 1024
BATCH = 15  # of which the bridge can read this many at once
_BULKY = ("result", "script", "logs")


class Sides(Service):
    """For each followed session, its files by their paths below its folder."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.of: defaultdict[str, Table[str, FileStat]] = defaultdict(Table)
        core.on(SideFiles, self._changed)

    def _changed(self, event: SideFiles) -> None:
        for file in event.files:
            below = file.path.partition(f"/{event.session}/")[2]
            self.of[event.session].set(below, None if file.size is None else file)


class SmallFiles:
    """Reads a session's JSON files, again whenever they change."""

    def __init__(self, core: Core, session: str) -> None:
        self._core, self._files = core, core[Sides].of[session]
        self._read: Table[str, tuple[FileStat, list[dict[str, Any]]]] = Table()
        self._wanted: dict[str, FileStat] = {}
        self._fetching = False

    def close(self) -> None:
        self._wanted.clear()

    def objects(self, name: str) -> list[dict[str, Any]] | None:
        """The object in a `.json` file, or those in a `.jsonl` file. None until it has been read."""
        if not (file := self._files.get(name)):
            return []
        read, objects = self._read.get(name) or (None, None)
        if read != file and self._core.live.get():
            self._core.again.read()
            self._wanted[name] = file
            if not self._fetching:
                self._fetching = True
                self._core.spawn(self._fetch())
        return objects

    async def _fetch(self) -> None:
        while batch := list(self._wanted.items())[:BATCH]:
            try:
                contents = await self._core.call(Read([(file.path, 0, SMALL_BYTES) for _, file in batch]))
            except Refused:
                contents = []
            for (name, file), data in zip(batch, contents, strict=False):
                parts = data.split(b"\n") if name.endswith(".jsonl") else [data]
                objects = (fields_of(part).items() for part in parts)
                self._read.set(name, (file, [{k: v for k, v in o if k not in _BULKY} for o in objects]))
            for name, file in batch:
                if self._wanted.get(name) == file:
                    del self._wanted[name]
        self._fetching = False


@resource
def small_files(core: Core, session: str) -> SmallFiles:
    return SmallFiles(core, session)
