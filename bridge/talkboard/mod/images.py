"""Images for a prompt, kept for a week in the project's own part of Claude Code's temp folder."""

import asyncio
import os
import sys
from contextlib import suppress
from pathlib import Path

from talkboard.clock import now
from talkboard.context import Context
from talkboard.disk import private_folder, write_atomically
from talkboard.failure import Failure, cause_of
from talkboard.folders import slug
from talkboard.mod import store
from talkboard_wire.mod import IMAGE_BYTES, StoreImage, image_kind

SWEEP_SECONDS = 3600


class Kept(store.Stored):
    """`images.json`: when each image was saved, by its path. Nothing else is ever deleted."""

    images: dict[str, int] = {}


class Images:
    """Saves images, and deletes the old ones."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._lock = asyncio.Lock()

    async def store(self, call: StoreImage) -> str:
        """Answer `StoreImage`."""
        if len(call.data) > IMAGE_BYTES:
            raise Failure(f"An image can be {IMAGE_BYTES // 2**20} MB at most.")
        if not (kind := image_kind(call.data)):
            raise Failure("That is not a PNG, JPEG, GIF or WebP image.")
        if not os.path.isabs(call.folder):
            raise Failure("This chat's folder is not known, so there is nowhere to put an image.")
        process = self._context.chats.live(call.session) if call.session else None
        async with self._lock:
            try:
                return await asyncio.to_thread(self._save, call, kind, process.pid if process else None)
            except OSError as error:
                raise Failure(f"The image could not be saved: {cause_of(error)}.") from error

    async def sweep_hourly(self) -> None:
        """Delete each image once it is a week old."""
        while True:
            async with self._lock:
                with suppress(Failure):
                    await asyncio.to_thread(self.sweep)
            await asyncio.sleep(SWEEP_SECONDS)

    def _temp_folder(self, pid: int | None) -> Path:
        """A chat started in another shell may have another temp folder than the bridge."""
        import psutil

        environ = self._context.settings.environ
        if pid:
            with suppress(psutil.Error):
                environ = psutil.Process(pid).environ()
        names = ("CLAUDE_CODE_TMPDIR", *(() if sys.platform == "darwin" else ("TMPDIR", "TMP", "TEMP")))
        base = next(filter(None, map(environ.get, names)), "/tmp")
        return Path(base).resolve() / f"claude-{os.getuid()}"

    def _save(self, call: StoreImage, kind: str, pid: int | None) -> str:
        project = private_folder(self._temp_folder(pid)) / slug(os.path.realpath(call.folder))
        path = private_folder(project / "talkboard") / f"{os.urandom(12).hex()}.{kind}"
        kept = store.load(self._context.settings, "images.json", Kept)
        kept.images[str(path)] = now()
        store.save(self._context.settings, "images.json", kept, sync=False)
        write_atomically(path, call.data, sync=False)
        return str(path)

    def sweep(self) -> None:
        """Delete the images that are a week old."""
        kept = store.load(self._context.settings, "images.json", Kept)
        old = [path for path, saved in kept.images.items() if now() - saved >= store.WEEK_MS]
        for path in old:
            with suppress(OSError):
                Path(path).unlink(missing_ok=True)
                del kept.images[path]
        if old:
            store.save(self._context.settings, "images.json", kept)
