"""Documents: stored whole or not at all, and only over the version that the writer saw."""

import asyncio
import hashlib
import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from talkboard.context import Context
from talkboard.disk import names_in, read_file, remove_unfinished, sync_folder, write_atomically
from talkboard.failure import Failure, cause_of
from talkboard.folders import is_text
from talkboard.settings import Settings, typed_path
from talkboard.watching import Watch, Watcher
from talkboard_wire.documents import DOCUMENT_BYTES, SHELF, Document, ForeignBoards, Load, Save, Saved

NAME = re.compile(r"[a-z0-9_-]{1,200}(/[a-z0-9_-]{1,200})?")
SETTLE_SECONDS = 0.2  # an editor may save in several steps


def install(context: Context, watcher: Watcher) -> None:
    """Answer `Load`, `Save` and `ForeignBoards`, and send the documents when a stream opens."""
    documents = Documents(context, watcher)
    context.call(Load, documents.load)
    context.call(Save, documents.save)
    context.call(ForeignBoards, lambda _: asyncio.to_thread(_foreign_boards, context.settings))
    context.replay(documents.pushed)


def folder_of(settings: Settings) -> Path:
    """Where the documents are."""
    return settings.data / "documents"


class Documents:
    """The files below `documents/` in the data folder. One that is changed by hand is pushed too."""

    def __init__(self, context: Context, watcher: Watcher) -> None:
        self._context = context
        self._folder = folder_of(context.settings)
        self._writing = asyncio.Lock()
        for folder in (self._folder, *self._folder.glob("*/")):
            remove_unfinished(folder)
        self._watcher = watcher
        self._watches: dict[str, Watch] = {}
        self._told: dict[str, tuple[str | None, str | None]] = {}  # the ETag and problem that streams have
        self._touched: set[str] = set()
        watcher.watch(self._folder, partial(self._changed, ""))
        self._watch_groups()

    async def load(self, call: Load) -> Document:
        """One document, as it is on disk."""
        return await asyncio.to_thread(_read, call.name, self._path(call.name))

    async def save(self, call: Save) -> Saved:
        """Replace or delete a document, unless someone else got there first."""
        path = self._path(call.name)
        if len(call.data or b"") > DOCUMENT_BYTES:
            raise Failure(f"{call.name} was not saved: it is over {DOCUMENT_BYTES >> 20} MB.")
        async with self._writing:
            saved = await asyncio.to_thread(_replace, call, path)
            if saved.won and not call.name.startswith(SHELF):
                self._publish(saved.now)
        return saved

    def pushed(self) -> Iterator[Document]:
        """Every document that is not on the shelf."""
        for name in self._names():
            document = _read(name, self._path(name))
            if name not in self._touched:
                self._told.setdefault(name, (document.etag, document.problem))
            yield document

    def _names(self) -> list[str]:
        paths = sorted([*self._folder.glob("*.json"), *self._folder.glob("*/*.json")])
        return list(filter(_is_pushed, (str(p.relative_to(self._folder).with_suffix("")) for p in paths)))

    def _watch_groups(self) -> None:
        for group in {f"{folder.name}/" for folder in self._folder.glob("*/") if folder.is_dir()} - {SHELF}:
            if group not in self._watches:
                self._watches[group] = self._watcher.watch(
                    self._folder / group, partial(self._changed, group)
                )

    def _changed(self, group: str, file: str | None) -> None:
        if file and file.endswith(".json"):
            names = [group + file.removesuffix(".json")]
        elif file and (group or file.startswith(".")):
            return
        else:
            self._watch_groups()
            names = [*self._told, *self._names()]
        waiting = bool(self._touched)
        self._touched.update(filter(_is_pushed, names))
        if self._touched and not waiting:
            self._context.spawn(self._push_touched())

    async def _push_touched(self) -> None:
        await asyncio.sleep(SETTLE_SECONDS)
        names, self._touched = self._touched, set()
        for name in sorted(names):
            async with self._writing:
                document = await self.load(Load(name))
                if (document.etag, document.problem) != self._told.get(name, (None, None)):
                    self._publish(document)

    def _publish(self, document: Document) -> None:
        if document.etag or document.problem:
            self._told[document.name] = (document.etag, document.problem)
        else:
            self._told.pop(document.name, None)
        self._context.publish(document)

    def _path(self, name: str) -> Path:
        if not NAME.fullmatch(name):
            raise Failure(f"{name[:80]!r} is not the name of a document.")
        return self._folder / f"{name}.json"


def _is_pushed(name: str) -> bool:
    return bool(NAME.fullmatch(name)) and not name.startswith(SHELF)


def _holding(name: str, data: bytes | None) -> Document:
    return Document(name, data, None if data is None else hashlib.sha256(data).hexdigest()[:32])


def _read(name: str, path: Path, *, follow_link: bool = True) -> Document:
    try:
        return _holding(name, read_file(path, DOCUMENT_BYTES, follow_link=follow_link))
    except FileNotFoundError:
        return _holding(name, None)
    except OSError as error:
        return Document(name, None, None, f"Cannot read {path}: {cause_of(error)}.")


def _replace(call: Save, path: Path) -> Saved:
    present = _read(call.name, path)
    if present.problem:
        raise Failure(f"{present.problem} It was left as it is.")
    if present.etag != call.etag:
        return Saved(False, present)
    try:
        if call.data is not None:
            write_atomically(Path(os.path.realpath(path)), call.data)  # a link stays one
        elif present.data is not None:
            path.unlink()
            sync_folder(path.parent)
    except OSError as error:
        raise Failure(f"Could not save {path}: {cause_of(error)}.") from error
    return Saved(True, _holding(call.name, call.data))


def _foreign_boards(settings: Settings) -> list[Document]:
    shared = settings.environ.get("XDG_DATA_HOME", "")
    default = f"{shared if os.path.isabs(shared) else '~/.local/share'}/let-them-talk"
    folder = typed_path(settings.environ.get("LTT_DATA") or default, settings.home) / "boards"
    names = sorted(name for name in names_in(folder) if name.endswith(".json") and is_text(name))
    return [_read(name.removesuffix(".json"), folder / name, follow_link=False) for name in names]
