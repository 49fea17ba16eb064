"""A document as the bridge has it, with this browser's unsaved changes on top."""

from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from talkboard_core.documents.changes import Change, Edit, add, applied_with, apply, unapplied
from talkboard_core.kernel import Away, Core, Refused, Service, Table, Value, lenient, memo, untracked
from talkboard_core.kernel.effects import KEPT
from talkboard_wire.documents import DOCUMENT_BYTES, Document, Save
from talkboard_wire.session import Hello, Synced

T = TypeVar("T", bound=msgspec.Struct)

UNSAVED = KEPT + "edits/2"
RETRY = 5000

_object = msgspec.json.Decoder(dict[str, Any])
_edits = msgspec.json.Decoder(dict[str, list[Edit]])


class _Written(NamedTuple):
    """Our latest save, which need not be decoded again when the bridge sends it back."""

    data: bytes
    base: dict[str, Any]
    typed: Any


class Stored(Generic[T]):
    """One document, of a struct type with a `version` field whose default is the format's version.

    Fields that the type does not name are kept. One that cannot be read is never written.
    """

    def __init__(self, documents: "Documents", name: str, kind: type[T]) -> None:
        self.name = name
        self._documents, self._core, self._kind = documents, documents.core, kind
        self._base: dict[str, Any] | None = None
        self._edited: dict[str, Any] | None = None
        self.etag: str | None = None
        self._written: _Written | None = None
        self._saving = False
        self._value: Value[T | None] = Value(None)
        self._confirmed: T | None = None  # as it is on disk
        self.damage: Value[str | None] = Value(None)  # why it cannot be read
        self.failure: Value[str | None] = Value(None)  # why it could not be saved

    def get(self) -> T | None:
        """The document with all edits, or None if there is none or it is damaged."""
        return self._value.get()

    def edit(self, changes: list[Change], *, create: T | None = None) -> list[Change]:
        """Apply changes, to `create` if there is no document yet. Saves soon. Returns their inverse."""
        with untracked():
            if damage := self.damage.get():
                raise Refused(damage)
            changes = [add(value=create), *changes] if create and self._edited is None else changes
            edited, inverse = apply(self._edited, changes)
            if inverse:
                self._value.set(self._typed(edited))
                self._edited = edited
                self._documents.unsaved.set(self.name, [*self._pending, self._documents.stamp(changes)])
                self.save()
        return inverse

    async def saved(self) -> None:
        """Wait until the edits so far are on disk. Raises `Refused` if they cannot be saved now."""
        await self._core.until(lambda: not self._pending or self._obstacle())
        if self._pending:
            raise self._obstacle() or Away()

    async def secured(self) -> bool:
        """Wait until the edits so far would outlive a crash: on disk or, if that is sooner, in the browser.

        False if they are in neither place, and cannot be saved now.
        """
        if not self._pending:
            return True
        last, kept = self._pending[-1], Value(False)

        async def look() -> None:
            kept.set(await self._documents.in_browser(self.name, last))

        def safe() -> bool:
            return kept.get() or not any(edit is last for edit in self._pending)

        self._core.spawn(look())
        await self._core.until(lambda: safe() or self._obstacle())
        return safe()

    def _obstacle(self) -> Refused | None:
        cause = self.damage.get() or self.failure.get()
        return Refused(cause) if cause else None if self._core.live.get() else Away()

    @property
    def _pending(self) -> list[Edit]:
        return self._documents.unsaved.get(self.name) or []

    def take(self, document: Document, *, certain: bool = True) -> None:
        """Rebase on the bridge's copy. One that may be old news is dropped if it is older than ours."""
        if document.etag and document.etag == self.etag and not document.problem:
            return
        ours = self._written if self._written and self._written.data == document.data else None
        try:
            base = ours.base if ours else self._read(document)
            if not certain and base and self._base and _revision(base) < _revision(self._base):
                return
            confirmed = ours.typed if ours else self._typed(base)
        except (Refused, msgspec.MsgspecError, RecursionError) as error:
            self._written = None
            self.damage.set(
                f"The file documents/{self.name}.json in talkboard's data folder cannot be read ({error}). "
                "It is left as it is: mend it or move it away."
            )
            base = confirmed = None
        else:
            self.damage.set(None)
        self._base, self.etag = base, document.etag
        self._confirmed = confirmed
        if ours:
            self._keep(unapplied(self._pending, base))
        else:
            self._written = None
            self.replay()

    def _keep(self, pending: list[Edit]) -> None:
        if len(pending) < len(self._pending):
            self._documents.unsaved.set(self.name, pending or None)
            if not pending:
                self.failure.set(None)

    def replay(self) -> None:
        """Put the edits that the bridge's copy lacks on top of it."""
        self._keep(unapplied(self._pending, self._base))
        pending = [] if self.damage.get() else [change for edit in self._pending for change in edit.changes]
        self._edited = apply(self._base, pending)[0]
        self._value.set(self._typed(self._edited) if pending else self._confirmed)
        self.save()

    def _read(self, document: Document) -> dict[str, Any] | None:
        if document.problem:
            raise Refused(document.problem)
        if document.data is None:
            return None
        try:
            document.data.decode()
        except UnicodeDecodeError as error:  # the next save would lose those letters for good
            raise Refused(f"byte {error.start} is not UTF-8") from None
        base = lenient.decode(_object, document.data)
        version = next(
            field.default for field in msgspec.structs.fields(self._kind) if field.name == "version"
        )
        if base.get("version") != version:
            raise Refused(
                f"it has format version {base.get('version')!r}, and this talkboard reads {version}"
            )
        return base

    def _typed(self, document: dict[str, Any] | None) -> T | None:
        return None if document is None else msgspec.convert(document, self._kind, strict=False)

    def save(self) -> None:
        if not self._saving and self._pending:
            self._saving = True
            self._core.spawn(self._save())

    async def _save(self) -> None:
        try:
            while self._pending and self._core.live.get() and not self.damage.get():
                edits, etag, data = self._pending, self.etag, None
                if self._edited is not None:
                    revision = _revision(self._base or {}) + 1
                    base = self._edited | {"revision": revision} | applied_with(edits, self._base)
                    data = msgspec.json.encode(base)
                    self._written = _Written(data, base, self._value.get())
                try:
                    if len(data or b"") > DOCUMENT_BYTES:
                        raise Refused(f"{self.name}.json would be over {DOCUMENT_BYTES >> 20} MB.")
                    saved = await self._core.call(Save(self.name, data, etag))
                except Refused as error:
                    self.failure.set(
                        None if isinstance(error, Away) else f"Changes are not saved yet. {error}"
                    )
                    await self._core.sleep(RETRY if self.failure.get() else 200)
                    continue
                self.failure.set(None)
                if saved.won:
                    sent = set(map(id, edits))
                    self._keep([edit for edit in self._pending if id(edit) not in sent])
                if self.etag == etag:  # else the stream has brought newer news
                    self.take(saved.now)
                elif saved.won and data is None:
                    self.replay()
        finally:
            self._saving = False


def _revision(document: dict[str, Any]) -> int:
    return revision if isinstance(revision := document.get("revision"), int) else 0


class Documents(Service):
    """All documents but those on the shelf."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.unsaved: Table[str, list[Edit]] = Table()
        self._writer, self._serials = core.new_id()[:12], count(1)
        self._raw: Table[str, Document] = Table()
        self._open: dict[str, Stored[Any]] = {}
        self._unseen: set[str] = set()
        core.on(Hello, self._hello)
        core.on(Document, self._document)
        core.on(Synced, self._synced)
        core.react(self._save_when_live)
        core.spawn(self._keep_unsaved())

    def open(self, name: str, kind: type[T]) -> Stored[T]:
        """The document of this name, which need not exist yet."""
        if name not in self._open:
            with untracked():
                self._open[name] = Stored(self, name, kind)
                self._open[name].take(self._raw.get(name) or Document(name, None, None))
        return self._open[name]

    @memo
    def names(self, prefix: str) -> list[str]:
        """The documents, saved or not, whose names start with `prefix`."""
        return sorted({name for name in self._raw.keys() + self.unsaved.keys() if name.startswith(prefix)})

    def stamp(self, changes: list[Change]) -> Edit:
        """This core's next edit."""
        return Edit(self._writer, next(self._serials), changes)

    async def in_browser(self, name: str, edit: Edit) -> bool:
        """Whether the browser has stored an unsaved edit. A read of its storage follows earlier writes."""
        await self.core.sleep(0)  # the reaction that writes it goes first
        kept = (await self._kept()).get(name, ())
        return any((each.writer, each.serial) == (edit.writer, edit.serial) for each in kept)

    async def _kept(self) -> dict[str, list[Edit]]:
        return lenient.attempt(_edits, await self.core.cache_get(UNSAVED, bytes) or b"") or {}

    def _hello(self, _: Hello) -> None:
        self._unseen = set(self._raw.keys())

    def _synced(self, _: Synced) -> None:
        for name in list(self._unseen):
            self._document(Document(name, None, None))

    def _document(self, document: Document) -> None:
        self._unseen.discard(document.name)
        before = self._raw.get(document.name)
        self._raw.set(document.name, document if document.data is not None or document.problem else None)
        if stored := self._open.get(document.name):
            ahead = stored.etag != (before.etag if before else None)  # a reply has overtaken the stream
            stored.take(document, certain=not (ahead and self.core.live.get()))

    def _save_when_live(self) -> None:
        if self.core.live.get():
            with untracked():
                for stored in self._open.values():
                    stored.save()

    async def _keep_unsaved(self) -> None:
        for name, edits in (await self._kept()).items():
            self.unsaved.set(name, edits + (self.unsaved.get(name) or []))
            if stored := self._open.get(name):
                stored.replay()
        self.core.react(self._store_unsaved)

    def _store_unsaved(self) -> None:
        """As JSON, like the documents themselves: MessagePack cannot hold every number that they can."""
        edits = dict(self.unsaved.items())
        self.core.cache_put(UNSAVED, msgspec.json.encode(edits) if edits else None)
