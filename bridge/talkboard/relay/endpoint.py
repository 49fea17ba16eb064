"""The scripted stand-in for a model, on a loopback port of its own.

It answers a trigger with the tool calls prepared for it, and anything else with "ok". It keeps no headers.
"""

import json
import secrets
import socket
from collections.abc import Callable, Iterator
from typing import Any

import msgspec
import uvicorn
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from talkboard.serving import uvicorn_config
from talkboard.settings import HOST

Json = dict[str, Any]
Calls = Callable[[], list[Json]]  # the inputs of SendMessage calls


class _Block(msgspec.Struct):
    text: str = ""


class _Message(msgspec.Struct):
    role: str
    content: str | list[_Block]


class _Asked(msgspec.Struct):
    model: str
    messages: list[_Message]
    stream: bool = False

    def new_text(self) -> str:
        """All that was added since the model last spoke, less the results of tools."""
        texts: list[str] = []
        for message in self.messages:
            content = message.content
            if message.role == "assistant":
                texts = []
            else:
                texts += [content] if isinstance(content, str) else [block.text for block in content]
        return "\n".join(texts)


class Endpoint:
    """`on_text` gets the new text of each request, which is where delivery notices are."""

    def __init__(self, on_text: Callable[[str], None]) -> None:
        self.key = secrets.token_hex(32)
        self._on_text = on_text
        self._triggers: dict[str, Calls] = {}
        self._socket = socket.create_server((HOST, 0))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://{HOST}:{self._socket.getsockname()[1]}"
        # Closing a connection as the relay reuses it would fail a send.
        self._server = uvicorn.Server(uvicorn_config(self._serve, keep_alive=3600))

    async def open(self) -> None:
        """Start answering."""
        server, config = self._server, self._server.config
        config.load()
        server.lifespan = config.lifespan_class(config)
        await server.startup([self._socket])

    def close(self) -> None:
        """Free the port."""
        for listener in getattr(self._server, "servers", ()):
            listener.close()
        for connection in list(self._server.server_state.connections):
            connection.shutdown()
        self._socket.close()

    def prepare(self, calls: Calls) -> str:
        """A random trigger, which works once. `calls` is asked when it fires."""
        trigger = f"talkboard-{secrets.token_hex(16)}"
        self._triggers[trigger] = calls
        return trigger

    def withdraw(self, trigger: str) -> bool:
        """Cancel a trigger. False if it has fired."""
        return self._triggers.pop(trigger, None) is not None

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = await self._answer(Request(scope, receive))
        await response(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        if not secrets.compare_digest(request.headers.get("x-api-key", "").encode(), self.key.encode()):
            return Response(status_code=401)
        if (request.method, request.scope["path"]) != ("POST", "/v1/messages"):
            return Response(status_code=404)
        try:
            asked = msgspec.convert(json.loads(await request.body()), _Asked)  # half an emoji is let through
        except (ValueError, msgspec.ValidationError, ClientDisconnect):
            return Response(status_code=400)
        text = asked.new_text()
        self._on_text(text)
        fired = [self._triggers.pop(trigger) for trigger in list(self._triggers) if trigger in text]
        message = _reply(asked.model, [call for calls in fired for call in calls()])
        if not asked.stream:
            return Response(json.dumps(message), media_type="application/json")
        frames = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in _events(message))
        return Response("".join(frames), media_type="text/event-stream")


def _reply(model: str, calls: list[Json]) -> Json:
    uses = [
        {"type": "tool_use", "id": f"toolu_{secrets.token_hex(12)}", "name": "SendMessage", "input": call}
        for call in calls
    ]
    return {
        "id": f"msg_{secrets.token_hex(12)}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": uses or [{"type": "text", "text": "ok"}],
        "stop_reason": "tool_use" if uses else "end_turn",
        "usage": {"input_tokens": 0, "output_tokens": 0},
    }


def _events(message: Json) -> Iterator[Json]:
    yield {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if "input" in block:
            opening = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        else:
            opening, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
        for kind, part in (("start", {"content_block": opening}), ("delta", {"delta": delta}), ("stop", {})):
            yield {"type": f"content_block_{kind}", "index": index, **part}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": message["stop_reason"]},
        "usage": message["usage"],
    }
    yield {"type": "message_stop"}
