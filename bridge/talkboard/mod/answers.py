"""Answering a chat's permission prompts, questions and plans, and the log of those answers."""

import os
from datetime import UTC, datetime

import msgspec

from talkboard.context import Context
from talkboard.failure import Failure, cause_of
from talkboard.mod import store
from talkboard.mod.links import Links
from talkboard_wire.mod import Answer, ModRequest, ModSetup, SetAnswering

LOG = "answers.jsonl"
LOG_BYTES = 16 * 1024 * 1024  # a fuller log becomes `answers.1.jsonl`


class Consent(store.Stored):
    """`answering.json`."""

    on: bool = False


class Answers:
    """Passes on an answer only if answering is on, its request still waits, and it could be logged."""

    def __init__(self, context: Context, links: Links) -> None:
        self._context = context
        self._links = links
        self.on = store.load(context.settings, "answering.json", Consent).on

    async def turn(self, call: SetAnswering) -> None:
        """Answer `SetAnswering`."""
        store.save(self._context.settings, "answering.json", Consent(on=call.on))
        self.on = call.on
        self._context.publish(ModSetup(self.on))

    async def answer(self, answer: Answer) -> None:
        """Answer `Answer`."""
        if not self.on:
            raise Failure("Answering from the board is turned off.")
        link = self._links.of(answer.session)
        request = next((request for request in link.report.requests if request.nonce == answer.nonce), None)
        if request is None or answer.nonce in link.answers:
            raise Failure("That request was already answered, so nothing was changed.")
        self._log(request, answer)
        link.answers[answer.nonce] = answer
        link.changed()

    def _log(self, request: ModRequest, answer: Answer) -> None:
        path = store.path_of(self._context.settings, LOG)
        at = datetime.now(UTC).isoformat(timespec="milliseconds")
        entry = {"version": 1, "at": at, **msgspec.structs.asdict(answer), **msgspec.structs.asdict(request)}
        try:
            if path.exists() and path.stat().st_size > LOG_BYTES:
                path.replace(path.with_suffix(".1.jsonl"))
            with open(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab") as log:
                log.write(msgspec.json.encode(entry) + b"\n")
        except OSError as error:
            raise Failure(f"Nothing was answered, as {path} cannot be written: {cause_of(error)}.") from error
