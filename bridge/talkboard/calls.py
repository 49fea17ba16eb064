"""The route of each call: MessagePack in, MessagePack or the cause of a failure out."""

from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from talkboard.context import Context
from talkboard.failure import Failure, cause_of
from talkboard_wire import codec
from talkboard_wire.base import Call
from talkboard_wire.documents import DOCUMENT_BYTES
from talkboard_wire.plans import Submit

MESSAGEPACK = "application/vnd.msgpack"
REQUEST_BYTES = DOCUMENT_BYTES + 64 * 1024


def call_routes(context: Context) -> list[Route]:
    """`POST /api/<tag>` for each call that has a handler."""
    return [
        Route(f"/api/{codec.tag(kind)}", _endpoint(kind, handler), methods=["POST"])
        for kind, handler in context.calls.items()
    ]


async def body_of(request: Request, limit: int) -> bytearray:
    """A request's body, refused as soon as it passes `limit` bytes."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise Failure(f"The request is over the limit of {limit:,} bytes.")
    return body


@cache
def _decoder(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind[codec.ANY_VERB] if kind is Submit else kind)


def _endpoint(
    kind: type[Call[Any]], handler: Callable[[Any], Awaitable[Any]]
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            call = _decoder(kind).decode(await body_of(request, REQUEST_BYTES))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return PlainTextResponse(f"The request is malformed: {error}.", 400)
        reply = await handler(call)
        if isinstance(reply, Response):
            return reply
        return Response(msgspec.msgpack.encode(reply), media_type=MESSAGEPACK)

    return endpoint


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, OSError):
        status, cause = 500, f"Could not use {error.filename or 'a file'}: {cause_of(error)}."
    elif isinstance(error, Failure | ClientDisconnect):
        status, cause = 422, str(error)
    else:
        status, cause = 500, "talkboard hit an error of its own. Its terminal has the details."
    return PlainTextResponse(cause.encode(errors="replace"), status)


ERRORS: dict[Any, Any] = dict.fromkeys((Failure, OSError, ClientDisconnect, Exception), _explain)
