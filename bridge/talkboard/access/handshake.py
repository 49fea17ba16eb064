"""The routes that hand out a bearer, and the local ones that make codes and revoke keys."""

import os
from collections.abc import Callable
from typing import Annotated, TypeVar

import msgspec
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from talkboard.access.keys import Keys
from talkboard.calls import body_of
from talkboard.context import Context
from talkboard.failure import Failure

Hex = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{32,64}\Z")]
Body = TypeVar("Body")

BODY_BYTES = 1024


class _Challenge(msgspec.Struct):
    id: Hex
    nonce: Hex


class _Answer(msgspec.Struct):
    nonce: Hex
    proof: Hex


def routes(keys: Keys, build: str) -> list[Route]:
    """The two steps of the handshake. Each answers `{"locked": true}` to a secret that it does not know."""

    async def challenge(request: Request) -> Response:
        asked = await _body(request, _Challenge)
        if proved := keys.challenge(asked.id, asked.nonce):
            return JSONResponse({"nonce": proved[0], "proof": proved[1]})
        return JSONResponse({"locked": True}, 403)

    async def answer(request: Request) -> Response:
        given = await _body(request, _Answer)
        if bearer := keys.answer(given.nonce, given.proof):
            return JSONResponse({"bearer": bearer, "build": build})
        return JSONResponse({"locked": True}, 403)

    return [
        Route("/access/challenge", challenge, methods=["POST"]),
        Route("/access/answer", answer, methods=["POST"]),
    ]


def install_local(context: Context, keys: Keys, build: str, on_logout: Callable[[], None]) -> None:
    """What a second `talkboard`, `talkboard logout` and `talkboard doctor` ask over the Unix socket."""
    about = {"origin": context.settings.origin, "port": context.settings.port, "build": build}

    async def link(_: Request) -> Response:
        code = os.urandom(24).hex()
        keys.expect(code)
        return JSONResponse({**about, "code": code})

    async def logout(_: Request) -> Response:
        on_logout()
        keys.revoke()
        return JSONResponse({})

    async def status(_: Request) -> Response:
        troubles = [trouble.message for trouble in context.troubles().troubles]
        return JSONResponse({**about, "pid": os.getpid(), "troubles": troubles})

    context.local_route("POST", "/link", link)
    context.local_route("POST", "/logout", logout)
    context.local_route("POST", "/status", status)


async def _body(request: Request, kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(await body_of(request, BODY_BYTES), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Failure(f"The request is malformed: {error}.") from error
