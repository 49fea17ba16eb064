"""Claude Code's files, served raw."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from starlette.responses import Response

from talkboard import descriptors, folders
from talkboard.context import Context
from talkboard.files import reading
from talkboard.files.journal import RegistryJournal
from talkboard.files.registry import Registry
from talkboard.files.roots import Roots
from talkboard.files.small import SmallFiles
from talkboard.watching import Watcher
from talkboard_wire.files import Folder, Grep, ListTranscripts, Look, Read

LIVENESS_SECONDS = 1
CHILDREN = 5000


def install(context: Context, roots: Roots, watcher: Watcher) -> None:
    """Watch the registry and the small files, and answer the calls that read."""
    journal = RegistryJournal(context)
    registry = Registry(context, roots, journal.note)
    registry.watch(watcher)
    registry.scan()
    journal.close_all_but(registry.present.keys())
    small = SmallFiles(context, roots, watcher)
    context.replay(lambda: [journal.event(), *registry.present.values(), *small.present.values()])
    scanners = ThreadPoolExecutor(2, "grep")  # their own threads, so that a `Read` never waits for them

    async def check_processes() -> None:
        while True:
            if not descriptors.any_left():
                await descriptors.wait_for_one(context)
                watcher.look_again()
            await registry.check()
            small.check()
            await asyncio.sleep(LIVENESS_SECONDS)

    async def read(call: Read) -> Response:
        return reading.reply(await asyncio.to_thread(reading.read, roots, call))

    async def grep(call: Grep) -> Response:
        loop = asyncio.get_running_loop()
        return reading.reply(await loop.run_in_executor(scanners, reading.grep, roots, call))

    def look_at(typed: str, children: bool) -> Folder:
        home = context.settings.home
        folder, problem = folders.resolve(typed, home, base=home)
        if not folder:
            return Folder(typed, problem)
        names = folders.subfolders(folder)[:CHILDREN] if children else []
        return Folder(folder, problem, *folders.checkouts(folder), names)

    async def look(call: Look) -> list[Folder]:
        return await asyncio.to_thread(lambda: [look_at(typed, call.children) for typed in call.folders])

    context.spawn(check_processes())
    context.call(Read, read)
    context.call(Grep, grep)
    context.call(Look, look)
    context.call(ListTranscripts, lambda call: asyncio.to_thread(roots.transcripts, call.prefix, call.limit))
