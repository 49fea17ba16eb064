"""The consent page: the one place where the person says yes to running code or installing a unique.

It has a port of its own. Its address goes only to the person's browser, never to the model or to a page,
and works for one load.
"""

import asyncio
import html
import secrets
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from string import Template
from urllib.parse import parse_qs

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from ..browser import Browser
from ..bus.windows import same_secret
from ..data import KIB, Refusal
from ..question import Question
from . import bind, origin_at
from .serving import app_of, read_body, serve

PATIENCE_SECONDS = 110
MAX_PENDING = 8

_PAGE = Template(Path(__file__).with_name("consent.html").read_text("utf-8"))
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; "
        "frame-ancestors 'none'; base-uri 'none'"
    ),
    "cross-origin-opener-policy": "same-origin",
}


@dataclass
class _Pending:
    question: Question
    decision: asyncio.Future[bool]
    code: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    proof: str = ""


def _text(words: str) -> str:
    return html.escape(Question.printable(words))


def _page(title: str, body: str, status: int = 200) -> Response:
    return HTMLResponse(_PAGE.substitute(title=_text(title), body=body), status, _HEADERS)


def _expired() -> Response:
    return _page(
        "This request is over", "<p>Nothing was changed. Ask again from your chat or window.</p>", 404
    )


def _form(pending: _Pending) -> str:
    question = pending.question
    facts = "".join(f"<dt>{_text(name)}</dt><dd>{_text(value)}</dd>" for name, value in question.facts)
    warnings = "".join(f'<p class="warning">{_text(warning)}</p>' for warning in question.warnings)
    return (
        f"<p>{_text(question.consequence)}</p><dl>{facts}</dl>{warnings}"
        f'<form method="post" action="/answer"><input type="hidden" name="proof" value="{pending.proof}">'
        '<button name="choice" value="no">Refuse</button>'
        f'<button name="choice" value="yes" class="yes">{_text(question.yes)}</button></form>'
    )


class ConsentDesk:
    """Puts questions to the person."""

    def __init__(self, browser: Browser) -> None:
        self.ungranted: Counter[str] = Counter()  # how often each unique has asked since its last yes
        self.routes = [Route("/ask/{code}", self._show), Route("/answer", self._answer, methods=["POST"])]
        self._browser = browser
        self._origin = ""
        self._pending: dict[Question, _Pending] = {}

    async def ask(self, question: Question, agreed_elsewhere: Callable[[], bool] = bool) -> bool:
        """Return the person's answer. Asking what is already being asked opens no second page."""
        if question in self._pending:
            return await asyncio.shield(self._pending[question].decision)
        if len(self._pending) >= MAX_PENDING:
            raise Refusal("too many requests are waiting for an answer", 429)
        pending = self._pending[question] = _Pending(question, asyncio.get_running_loop().create_future())
        try:
            await self._start()
            if not await self._browser.show(self._url(pending)):
                raise Refusal(f"No browser could be opened to ask. In a terminal, run: {question.command}")
            for _ in range(PATIENCE_SECONDS):
                await asyncio.wait([pending.decision], timeout=1)
                if not pending.decision.done() and agreed_elsewhere():
                    pending.decision.set_result(True)
                if pending.decision.done():
                    return pending.decision.result()
            raise Refusal(
                f"The request was not answered. Ask again, or in a terminal run: {question.command}"
            )
        finally:
            if not pending.decision.done():
                pending.decision.set_result(False)
            self._browser.discard(self._url(pending))
            del self._pending[question]

    def _url(self, pending: _Pending) -> str:
        return f"{self._origin}/ask/{pending.code}"

    async def _start(self) -> None:
        if not self._origin:
            listener = bind()
            self._origin = origin_at(listener)
            await asyncio.shield(serve(app_of(self.routes), listener))

    async def _show(self, request: Request) -> Response:
        for pending in self._pending.values():
            if not pending.proof and same_secret(pending.code, request.path_params["code"]):
                pending.proof = secrets.token_urlsafe(32)
                self._browser.discard(self._url(pending))
                return _page(pending.question.title, _form(pending))
        return _expired()

    async def _answer(self, request: Request) -> Response:
        form = parse_qs((await read_body(request, KIB)).decode("ascii", "replace"))
        proof = form.get("proof", [""])[0] if request.headers.get("origin") == self._origin else ""
        for pending in self._pending.values():
            if pending.proof and same_secret(pending.proof, proof) and not pending.decision.done():
                agreed = form.get("choice") == ["yes"]
                pending.decision.set_result(agreed)
                return _page("You agreed" if agreed else "You refused", "<p>You can close this tab.</p>")
        return _expired()
