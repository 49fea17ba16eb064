"""The push stream."""

import asyncio
import os
from collections import deque
from collections.abc import Iterator

from starlette.types import Receive, Scope, Send

from talkboard import VERSION, platforms
from talkboard.context import Context
from talkboard.failure import Failure
from talkboard.files.follower import Follower
from talkboard.files.roots import Roots
from talkboard.files.transcripts import Transcripts
from talkboard_wire.base import Event
from talkboard_wire.codec import frame
from talkboard_wire.files import Follow
from talkboard_wire.session import Hello, Synced

BACKLOG_BYTES = 8 * 1024 * 1024  # a reader that is further behind is cut off, and starts afresh
BATCH_BYTES = 256 * 1024


class Stream:
    """What one reader has yet to get. Transcripts are read only when it can take them."""

    def __init__(self, opening: list[Event], transcripts: Transcripts) -> None:
        self._opening = deque(opening)
        self._frames: deque[bytes] = deque()
        self._backlog = 0
        self._wake = asyncio.Event()
        self._closed = False
        self.follower = Follower(transcripts, self._wake.set)

    def put(self, framed: bytes) -> None:
        """Queue a framed event."""
        if self._backlog > BACKLOG_BYTES:
            self.close()
        if not self._closed:
            self._frames.append(framed)
            self._backlog += len(framed)
            self._wake.set()

    def close(self) -> None:
        """End the stream and let go of all that it holds."""
        self._closed = True
        self._opening.clear()
        self._frames.clear()
        self.follower.close()
        self._wake.set()

    async def take(self) -> bytes:
        """The next bytes to send, or none once the stream is closed."""
        while not self._closed:
            self._wake.clear()
            batch = bytearray()
            for framed in self._due():
                batch += framed
                if len(batch) >= BATCH_BYTES:
                    break
            if batch:
                return bytes(batch)
            await self._wake.wait()
        return b""

    def _due(self) -> Iterator[bytes]:
        while self._opening:
            yield frame(self._opening.popleft())
        while self._frames:
            self._backlog -= len(self._frames[0])
            yield self._frames.popleft()
        while event := self.follower.take():
            yield frame(event)


class Streams:
    """The endpoint of `GET /api/stream`, and every stream that is open."""

    def __init__(self, context: Context, roots: Roots, transcripts: Transcripts) -> None:
        self._context = context
        self._roots = roots
        self._transcripts = transcripts
        self._open: dict[str, Stream] = {}
        context.subscribers.append(self._publish)
        context.call(Follow, self._follow)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name = os.urandom(8).hex()
        self._open[name] = stream = Stream(self._opening(name), self._transcripts)
        listening = asyncio.create_task(_until_gone(receive, stream))
        try:
            headers = [(b"content-type", b"application/octet-stream")]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            while batch := await stream.take():
                await send({"type": "http.response.body", "body": batch, "more_body": True})
                await asyncio.sleep(0)  # a fast reader never makes `send` wait
            await send({"type": "http.response.body"})
        finally:
            listening.cancel()
            stream.close()
            self._open.pop(name)

    def close(self) -> None:
        """End every stream."""
        for stream in self._open.values():
            stream.close()

    def _opening(self, name: str) -> list[Event]:
        settings = self._context.settings
        hello = Hello(
            name, VERSION, str(settings.home), str(settings.data), platforms.name(), self._roots.described()
        )
        return [hello, *(event for present in self._context.replays for event in present()), Synced()]

    def _publish(self, event: Event) -> None:
        if self._open:
            framed = frame(event)
            for stream in self._open.values():
                stream.put(framed)

    async def _follow(self, call: Follow) -> None:
        if call.stream not in self._open:
            raise Failure("That stream has closed.")
        self._open[call.stream].follower.follow(call.start, call.stop)


async def _until_gone(receive: Receive, stream: Stream) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    stream.close()
