"""Saved sessions: what a window handed over, kept so that it can be resumed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from .bus.envelope import new_id
from .bus.windows import Window
from .data import MIB, Json, Refusal, decode, encode, now_ms
from .home import FORMAT, locked, read_json, write_file
from .manifest import NAME

MAX_BYTES = 2 * MIB
KEPT = 40
_ID = re.compile(r"[A-Za-z0-9_-]{1,80}")
_PAYLOAD_NEXT = b',"data":\n'
_TELLING_KEYS = ("label", "title", "name", "text", "question")


def summarize(data: Json) -> str:
    """A line that tells saved sessions apart: the first few names in it, and how long its lists are."""
    words = islice(
        (
            " ".join(value.split())[:60]
            for key, value in _fields(data)
            if key in _TELLING_KEYS and _is_word(value)
        ),
        8,
    )
    lists = islice(
        (f"{key}: {len(value)}" for key, value in _fields(data, 2) if key and isinstance(value, list)), 4
    )
    counts = ", ".join(lists)[:80]
    tail = f" ({counts})" if counts else ""
    return (", ".join(words)[: 240 - len(tail)] + tail).strip()


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _fields(value: Any, depth: int = 5) -> Iterator[tuple[str, Any]]:
    if depth and isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else (("", item) for item in value):
            yield key, child
            yield from _fields(child, depth - 1)


def without_payload(record: Json) -> Json:
    """A record as lists show it."""
    return {key: value for key, value in record.items() if key not in ("data", "version")}


def _write(path: Path, header: Json, data: Json) -> None:
    """One JSON object with the payload on its second line, so that listing sessions need not read it."""
    write_file(path, encode({"version": FORMAT, **header})[:-1] + _PAYLOAD_NEXT + encode(data) + b"}\n")


def _read_header(path: Path) -> Json:
    """A record, with an empty payload if the file is still laid out as it was written."""
    with path.open("rb") as file:
        line = file.readline()
    return dict(decode(line + b"{}}")) if line.endswith(_PAYLOAD_NEXT) else read_json(path)


class Sessions:
    """The files under `sessions/<unique>/`."""

    def __init__(self, home: Path, project: Path) -> None:
        self.folder = home / "sessions"
        self.project = str(project)
        self._headers: dict[Path, tuple[tuple[int, int], Json]] = {}

    def save(self, window: Window, role: str, data: Json, chat_session: str | None) -> Json:
        """Write the window's one record, and drop that unique's oldest beyond the number kept."""
        size = len(encode(data))
        if size > MAX_BYTES:
            raise Refusal(
                f"a session holds at most {MAX_BYTES // MIB} MiB, and this one has {size} bytes", 413
            )
        unique, now = window.unique.name, now_ms()
        window.session = window.session or new_id("se", now)
        path = self._path(unique, window.session)
        with locked(self.folder):
            earlier = self._header(path) or {}
            record = {
                "id": window.session,
                "unique": unique,
                "windowId": window.id,
                "created": earlier.get("created", now),
                "at": now,
                "role": role,
                "label": earlier.get("label"),
                "summary": summarize(data),
                "project": self.project,
                "sessionId": chat_session,
                "bytes": size,
            }
            _write(path, record, data)
            for old in self.newest(unique)[KEPT:]:
                self._path(unique, old["id"]).unlink(missing_ok=True)
        return record

    def newest(self, unique: str | None = None) -> list[Json]:
        """Records without their payloads, newest first."""
        if unique and not NAME.fullmatch(unique):
            raise Refusal(f"{unique} is not a unique's name")
        paths = list(self.folder.glob(f"{unique or '*'}/*.json"))
        if not unique:
            self._headers = {path: self._headers[path] for path in paths if path in self._headers}
        headers = map(self._header, paths)
        return sorted(filter(None, headers), key=lambda header: (header["at"], header["id"]), reverse=True)

    def get(self, unique: str, which: str) -> Json:
        """The whole record for an id, a prefix of one, or `last`, which prefers this project's newest."""
        records = self.newest(unique)
        if which == "last":
            found = [record for record in records if record.get("project") == self.project][:1] or records[:1]
        else:
            found = [record for record in records if which and record["id"].startswith(which)]
            found = [record for record in found if record["id"] == which] or found
        if not found:
            raise Refusal(f"{unique} has no saved session {which}", 404)
        if len(found) > 1:
            raise Refusal(f"{which} could mean any of {', '.join(record['id'] for record in found)}")
        return read_json(self._path(unique, found[0]["id"])) | found[0]

    def label(self, unique: str, which: str, label: str) -> Json:
        """Name a session."""
        with locked(self.folder):
            record: Json = {**self.get(unique, which), "label": label.strip()[:80]}
            _write(self._path(unique, record["id"]), without_payload(record), record["data"])
        return without_payload(record)

    def remove(self, unique: str, session_id: str) -> bool:
        """Delete the session with exactly this id, and return whether there was one."""
        path = self._path(unique, session_id)
        with locked(self.folder), suppress(FileNotFoundError):
            path.unlink()
            return True
        return False

    def _path(self, unique: str, session_id: str) -> Path:
        if not (NAME.fullmatch(unique) and _ID.fullmatch(session_id)):
            raise Refusal("give a unique's name and a session's id")
        return self.folder / unique / f"{session_id}.json"

    def _header(self, path: Path) -> Json | None:
        """A file's record without its payload, parsed once for each change. None if it is not a record."""
        try:
            stat = path.stat()
            stamp = (stat.st_ino, stat.st_mtime_ns)
            if path not in self._headers or self._headers[path][0] != stamp:
                record = _read_header(path)
                if path != self._path(path.parent.name, path.stem) or not isinstance(
                    record.get("data"), dict
                ):
                    return None
                header = without_payload(record) | {"id": path.stem, "unique": path.parent.name}
                if type(header.get("at")) is not int:
                    header["at"] = stat.st_mtime_ns // 1_000_000
                self._headers[path] = (stamp, header)
        except (OSError, ValueError, Refusal):
            return None
        return self._headers[path][1]
