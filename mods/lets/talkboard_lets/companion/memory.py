"""What the companion has been told to remember: one JSON object a line."""

from collections.abc import Collection
from pathlib import Path

import msgspec

from ..data import Json, Refusal, decode, encode, now_ms, shaped
from ..home import FORMAT, locked, write_file

KINDS = ("note", "preference", "habit", "request", "style", "secret", "skill")


class _Line(msgspec.Struct):
    ts: int
    kind: str
    text: str
    weight: int | float = 1


def _parse(line: bytes) -> Json:
    """A memory, or nothing for a line that is not one. Such lines stay in the file."""
    try:
        return msgspec.structs.asdict(shaped(decode(line), _Line, "memory"))
    except (ValueError, Refusal):
        return {}


class Memory:
    """memory.jsonl. A line's `ts` is its id."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def _lines(self) -> list[bytes]:
        return self.path.read_bytes().splitlines() if self.path.exists() else []

    def _write(self, lines: list[bytes]) -> None:
        write_file(self.path, b"".join(line + b"\n" for line in lines))

    def recent(self, count: int) -> list[Json]:
        """The newest memories, oldest first."""
        found: list[Json] = []
        for line in reversed(self._lines()):
            if len(found) >= count:
                break
            if memory := _parse(line):
                found.append(memory)
        return found[::-1]

    def problems(self) -> list[str]:
        """The first line that is passed over, if any."""
        lines = enumerate(self._lines(), 1)
        bad = next((number for number, line in lines if line.strip() and not _parse(line)), None)
        return [f"line {bad} of {self.path} is not a JSON object with ts, kind and text"] if bad else []

    def add(self, kind: str, text: str) -> None:
        """Remember something."""
        with locked(self.path.parent):
            stamp = max([now_ms(), *(memory["ts"] + 1 for memory in self.recent(1))])
            memory = {"version": FORMAT, "ts": stamp, "kind": kind, "text": text.strip()[:400], "weight": 1}
            self._write([*self._lines(), encode(memory)])

    def forget(self, stamps: Collection[int]) -> int:
        """Drop these memories, and return how many there were."""
        with locked(self.path.parent):
            lines = self._lines()
            kept = [line for line in lines if _parse(line).get("ts") not in stamps]
            self._write(kept)
        return len(lines) - len(kept)
