"""`Read` and `Grep`. A large reply goes from the file to the socket in pieces, and so costs no memory."""

import asyncio
import os
from collections.abc import AsyncIterator
from dataclasses import dataclass
from itertools import groupby

from msgspec.msgpack import encode
from starlette.responses import Response, StreamingResponse

from talkboard.calls import MESSAGEPACK
from talkboard.disk import open_plain
from talkboard.failure import Failure
from talkboard.files.roots import Roots
from talkboard_wire.files import READ_BYTES, Grep, Read

HELD_BYTES = 2 * 1024 * 1024  # of one reply, at a time
NEEDLES = 256
NEEDLE_BYTES = 4096
LARGEST_OFFSET = 2**62


@dataclass(frozen=True)
class Span:
    """Bytes of a real file that are read only as they are sent."""

    file: str
    inode: int
    start: int
    end: int


Piece = bytes | Span


def read(roots: Roots, call: Read) -> list[Piece]:
    """The reply to `Read`, as pieces of MessagePack."""
    for _, start, end in call.ranges:
        _check_range(start, end)
    pieces: list[Piece] = [_array(len(call.ranges))]
    total = 0
    for path, ranges in groupby(call.ranges, key=lambda each: each[0]):
        with roots.open(path) as file:
            stat = os.fstat(file.fileno())
            for _, start, end in ranges:
                size = max(0, min(end, stat.st_size) - start)
                total += size
                if total > READ_BYTES:
                    raise Failure(f"One read may ask for {READ_BYTES >> 20} MB at most.")
                if total <= HELD_BYTES:
                    pieces.append(encode(os.pread(file.fileno(), size, start)))
                else:
                    pieces += [_binary(size), Span(str(file.name), stat.st_ino, start, start + size)]
    return pieces


def grep(roots: Roots, call: Grep) -> list[Piece]:
    """The reply to `Grep`, as pieces of MessagePack."""
    from talkboard.files.lines import Scan

    _check_range(call.start, call.end)
    strings = call.needles + call.unless
    if len(strings) > NEEDLES or any(len(string) > NEEDLE_BYTES for string in strings):
        raise Failure(f"A search takes at most {NEEDLES} strings of {NEEDLE_BYTES} bytes.")
    pieces: list[Piece] = []
    lines = total = 0
    with roots.open(call.path) as file:
        inode = os.fstat(file.fileno()).st_ino
        scan = Scan(file.fileno(), call)
        for line in scan:
            size = line.end - line.start
            lines, total = lines + 1, total + max(size, 1)
            if line.data is not None and total <= 4 * HELD_BYTES:
                pieces.append(encode((line.start, line.data)))
            else:
                span = Span(str(file.name), inode, line.start, line.end)
                pieces += [_array(2) + encode(line.start) + _binary(size), span]
            if total >= min(call.limit, READ_BYTES):
                scan.reached = min(line.end + 1, call.end)
                break
    return [b"\x82" + encode("end") + encode(scan.reached) + encode("lines") + _array(lines), *pieces]


def reply(pieces: list[Piece]) -> Response:
    """The response that sends pieces."""
    held = [piece for piece in pieces if isinstance(piece, bytes)]
    if len(held) == len(pieces):
        return Response(b"".join(held), media_type=MESSAGEPACK)
    size = sum(len(piece) if isinstance(piece, bytes) else piece.end - piece.start for piece in pieces)
    return StreamingResponse(_chunks(pieces), headers={"content-length": str(size)}, media_type=MESSAGEPACK)


async def _chunks(pieces: list[Piece]) -> AsyncIterator[bytes]:
    for piece in pieces:
        if isinstance(piece, bytes):
            yield piece
            continue
        for start in range(piece.start, piece.end, HELD_BYTES // 2):
            yield await asyncio.to_thread(_part, piece, start, min(HELD_BYTES // 2, piece.end - start))


def _part(span: Span, start: int, size: int) -> bytes:
    with open_plain(span.file) as file:
        data = os.pread(file.fileno(), size, start)
        if len(data) < size or os.fstat(file.fileno()).st_ino != span.inode:
            raise Failure(f"{span.file} was replaced while it was being sent.")
    return data


def _check_range(start: int, end: int) -> None:
    if not 0 <= start <= end <= LARGEST_OFFSET:
        raise Failure(f"From {start} to {end} is not a range of bytes.")


def _array(length: int) -> bytes:
    return b"\xdd" + length.to_bytes(4, "big")


def _binary(size: int) -> bytes:
    return b"\xc6" + size.to_bytes(4, "big")
