"""Where a subagent's own transcript is: in the session's folder, beside the chat's, or inside it."""

from talkboard_core.kernel import Core, Value, resource
from talkboard_core.reading.conversation import source_of
from talkboard_core.reading.pages import File
from talkboard_core.reading.rows import link_of
from talkboard_core.reading.walk import Source
from talkboard_core.subagents.roster import Member
from talkboard_core.subagents.sides import Sides
from talkboard_core.transcripts.follow import Transcripts
from talkboard_core.transcripts.records import parse, text_of
from talkboard_core.transcripts.trawl import Lines, Trawl


class Thread:
    """The lines of a chat's file that descend from the sidechain prompt that begins with `task`."""

    def __init__(self, core: Core, file: File, start: int, task: str) -> None:
        self._path, self._task = file.path, task
        self._uuids: set[str] = set()
        self._offsets: Value[frozenset[int]] = Value(frozenset())
        self._trawl = Trawl(core, start, [b'"isSidechain":true'], self._take)
        self._searched = False

    def close(self) -> None:
        self._uuids.clear()

    def offsets(self, end: int) -> frozenset[int] | None:
        """None until the file has been searched once."""
        self._searched |= self._trawl.reach(self._path, end)
        return self._offsets.get() if self._searched else None

    def _take(self, lines: Lines) -> None:
        offsets = set(self._offsets.get())
        for offset, line in lines:
            link = link_of(line)
            if link.uuid and (link.parent_uuid in self._uuids or (not offsets and self._begins(line))):
                self._uuids.add(link.uuid)
                offsets.add(offset)
        self._offsets.set(frozenset(offsets))

    def _begins(self, line: bytes) -> bool:
        record = parse(line)
        return bool(record and not record.parent_uuid and text_of(record.blocks).startswith(self._task))


@resource
def _thread(core: Core, file: File, start: int, task: str) -> Thread:
    return Thread(core, file, start, task)


def sources_of(core: Core, member: Member) -> list[Source] | None:
    """Its transcript, if it has one. None while that is being looked for."""
    if member.file and (file := core[Sides].of[member.session].get(member.file)):
        return [Source(File(file.path), file.size or 0, sidechain=True)]
    if member.agent:
        beside = core[Transcripts].get(f"agent-{member.agent}")
        if beside.file:
            return [source_of(beside)._replace(sidechain=True)]
        return [] if beside.loaded else None
    if not (launch := member.launch) or launch.run:
        return []
    chat = source_of(core[Transcripts].get(member.session))
    offsets = _thread(core, chat.file, launch.offset, launch.task).offsets(launch.returned or chat.end)
    if offsets is None:
        return None
    return [chat._replace(sidechain=True, only=offsets)] if offsets else []
