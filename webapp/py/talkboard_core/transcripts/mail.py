"""The messages that a transcript shows going out and coming in. Bodies stay on disk."""

import re
from typing import Literal

import msgspec

from talkboard_core.transcripts import words
from talkboard_core.transcripts.records import Block, Record, fields_of, text_of

Verdict = Literal["held", "released", "denied", "expired", "refused", "dropped"]
Sighting = Literal["held", "queued", "read"]

NEEDLES = [b'"SendMessage"', b"msg_id", b'"success":false', b"cross-session-message", b"Held peer message"]
HEADER = re.compile(r"\[talkboard (?:note|message) ([0-9a-f]{8})\b")

_NOTICE = "[Cross-session delivery notice]"
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_ENVELOPE = re.compile(r'<cross-session-message from="([^"]*)"(?: from-name="([^"]*)")?[^>]*>\n')
_VERDICTS: dict[str, Verdict] = {
    "not approved before expiry": "expired",
    "approved and released": "released",
    "denied by the recipient": "denied",
    "dropped at that session": "dropped",
    "held by that session": "held",
    " refused": "refused",
}


class Send(msgspec.Struct, frozen=True, array_like=True):
    """A `SendMessage` call, whose line is at `offset`."""

    offset: int
    length: int
    at: int
    to: str


class Result(msgspec.Struct, frozen=True, array_like=True):
    """How a call ended: with the id of a message that left, or with a problem, or with neither."""

    msg_id: str | None
    problem: str | None


class Receipt(msgspec.Struct, frozen=True, array_like=True):
    """A message that the chat has read."""

    offset: int
    length: int
    at: int
    address: str | None
    name: str | None


class Mail(msgspec.Struct):
    """Records may be added in any order, and more than once."""

    sends: dict[str, Send] = {}  # by tool call id
    results: dict[str, Result] = {}  # by tool call id
    receipts: dict[str, Receipt] = {}  # by message id
    verdicts: dict[str, Verdict] = {}  # on what this chat sent, by message id
    ours: dict[str, Sighting] = {}  # talkboard's own messages, by the id in their header

    def add(self, record: Record, offset: int, length: int) -> bool:
        """Take in a record, and say whether it had to do with messages."""
        if record.is_sidechain:
            return False
        if origin := record.peer:
            envelope = _ENVELOPE.search(text_of(record.given))
            address = origin.address or (envelope[1] if envelope else None)
            key = origin.msg_id or record.uuid or str(offset)
            self.receipts[key] = Receipt(offset, length, record.at, address, origin.name)
            self._sight(received_text(record), "read")
            return True
        if record.type == "assistant":
            return any([self._call(block, record, offset, length) for block in record.blocks])  # noqa: C419
        if record.type == "queue-operation" and record.operation == "enqueue":
            text = text_of(record.content)
            envelope = _ENVELOPE.match(text)
            return self._sight(text[envelope.end() :], "queued") if envelope else self._notice(text)
        if record.type == "system":
            text = text_of(record.content)
            return text.startswith("Held peer message") and self._sight(text.partition("«")[2], "held")
        if record.type == "user" and not record.is_meta:
            return any([self._result(block, record) for block in record.blocks])  # noqa: C419
        return self._notice(text_of(record.given))

    def _call(self, block: Block, record: Record, offset: int, length: int) -> bool:
        if block.type != "tool_use" or block.name != "SendMessage" or not block.id:
            return False
        to = fields_of(block.input).get("to")
        self.sends[block.id] = Send(offset, length, record.at, to if isinstance(to, str) else "")
        return True

    def _result(self, block: Block, record: Record) -> bool:
        if not (call := block.tool_use_id):
            return False
        known = call in self.sends
        if not known and len(record.tool_use_result) > 8192:
            return False
        match fields_of(record.tool_use_result):
            case {"success": True, "msg_id": str(msg_id)}:
                self.results[call] = Result(msg_id, None)
            case {"success": False, "message": str(problem)} as result:
                self.results[call] = Result(None, words.short(str(result.get("display") or problem), 300))
            case _ if known:
                failure = words.short(text_of(block.content), 300) or "It was not sent."
                self.results[call] = Result(None, failure if block.is_error else None)
            case _:
                return False
        return True

    def _notice(self, text: str) -> bool:
        if not text.startswith(_NOTICE):
            return False
        for notice in text.split(_NOTICE)[1:]:
            if verdict := verdict_of(notice):
                for msg_id in _UUID.findall(notice.partition("msg_id")[2]):
                    if _finality(verdict) >= _finality(self.verdicts.get(msg_id, "held")):
                        self.verdicts[msg_id] = verdict
        return True

    def _sight(self, body: str, sighting: Sighting) -> bool:
        if not (header := HEADER.match(body)):
            return False
        order = ("held", "queued", "read")
        self.ours[header[1]] = max(sighting, self.ours.get(header[1], sighting), key=order.index)
        return True


def _finality(verdict: Verdict) -> int:
    return {"held": 0, "released": 1}.get(verdict, 2)


def verdict_of(notice: str) -> Verdict | None:
    """What a delivery notice says became of a message."""
    claim = notice.partition("(recipient")[0]
    return next((verdict for phrase, verdict in _VERDICTS.items() if phrase in claim), None)


def received_text(record: Record) -> str:
    """The body of a message from another chat."""
    if record.peer and record.peer.body is not None:
        return record.peer.body
    text = text_of(record.given)
    envelope = _ENVELOPE.search(text)
    return text[envelope.end() :].rpartition("\n</cross-session-message>")[0] if envelope else text


def sent_text(record: Record, call: str) -> str:
    """The body of a `SendMessage` call. Between teammates it can be an object."""
    for block in record.blocks:
        if block.id == call:
            body = fields_of(block.input).get("message", "")
            return body if isinstance(body, str) else msgspec.json.encode(body).decode()
    return ""
