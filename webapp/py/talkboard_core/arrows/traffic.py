"""Matching what one chat sent with what another read: by message id, then by address, then by name."""

import re
from collections import defaultdict
from typing import NamedTuple

from talkboard_core.arrows.delivery import VERDICTS
from talkboard_core.arrows.shapes import MessageState
from talkboard_core.chats.chat import Chat, Chats
from talkboard_core.chats.receiver import ENDED
from talkboard_core.chats.registry import Seat
from talkboard_core.kernel import memo
from talkboard_core.transcripts.lines import Source
from talkboard_core.transcripts.mail import Receipt, Verdict

SLACK = 2000  # between the clocks of a registry file and a transcript
_REFERENCE = re.compile(r"\s*\[[0-9a-f]+\]$")


class Sent(NamedTuple):
    """A `SendMessage` call that has ended."""

    body: Source
    at: int
    to: str
    msg_id: str | None
    problem: str | None
    verdict: Verdict | None


class Passed(NamedTuple):
    """A message from one chat to another. `core[Bodies].get(body)` gives its text."""

    body: Source
    at: int
    state: MessageState
    problem: str | None = None


def _own(chat: Chat, session: str, at: int) -> bool:
    """Whether what one of a chat's sessions did at that time was this chat's doing."""
    return not (parted := chat.parted(session)) or at < parted


@memo
def _start(chat: Chat) -> int:
    """The first time in its present transcript, which a fork shares with its original."""
    return next((t.started for t in reversed(chat.transcripts) if t.started), 0)


@memo
def _families(chats: Chats) -> dict[int, list[Chat]]:
    """The chats with a card whose transcripts start alike, the longest known first."""
    families = defaultdict(list)
    for chat in map(chats.get, chats.pasts.keys()):
        if start := _start(chat):
            families[start].append(chat)
    return {
        start: sorted(family, key=lambda chat: (chat.seats[0].since if chat.seats else 0, chat.session))
        for start, family in families.items()
        if len(family) > 1
    }


@memo
def _originals(chat: Chat) -> list[Chat]:
    """The chats whose history this one may have copied."""
    family = _families(chat.core[Chats]).get(_start(chat), [])
    elders = family[: family.index(chat)] if chat in family else []
    return [elder for elder in elders if elder.session not in chat.sessions]


@memo
def outbox(chat: Chat) -> list[Sent]:
    """All that a chat sent to other chats. A call copied to a later session or a fork counts once."""
    mails = [(transcript.session, transcript.mail) for transcript in chat.transcripts]
    verdicts = {id: verdict for _, mail in mails for id, verdict in mail.verdicts.items()}
    copied = {call for elder in _originals(chat) for t in elder.transcripts for call in t.mail.sends}
    found = {}
    for session, mail in mails:
        for call, send in mail.sends.items():
            if call in copied or not _own(chat, session, send.at):
                continue
            if (result := mail.results.get(call)) and (result.msg_id or result.problem):
                body = Source(call, session, send.offset, send.length)
                verdict = verdicts.get(result.msg_id or "")
                found[call] = Sent(body, send.at, send.to, result.msg_id, result.problem, verdict)
    return list(found.values())


@memo
def inbox(chat: Chat) -> dict[str, tuple[str, Receipt]]:
    """All that a chat read, with the session that it is in, by message id."""
    copied = {id for elder in _originals(chat) for t in elder.transcripts for id in t.mail.receipts}
    return {
        id: (transcript.session, receipt)
        for transcript in chat.transcripts
        for id, receipt in transcript.mail.receipts.items()
        if id not in copied and _own(chat, transcript.session, receipt.at)
    }


@memo
def _sent_ids(chat: Chat) -> set[str]:
    return {sent.msg_id for sent in outbox(chat) if sent.msg_id}


@memo
def _accounted_for(chats: Chats, msg_id: str, as_read: bool) -> bool:
    """Whether any chat with a card is known to have read, or else to have sent, a message."""
    known = (chats.get(session) for session in chats.pasts.keys())
    return any(msg_id in (inbox(chat) if as_read else _sent_ids(chat)) for chat in known)


@memo
def searched(chat: Chat) -> bool:
    """Whether all of a chat's history has been looked through."""
    return all(transcript.complete for transcript in chat.transcripts)


@memo
def _gone(chat: Chat) -> bool:
    """Whether a transcript that it must have had is missing."""
    missing = [t.session for t in chat.transcripts if t.loaded and not t.file]
    return any(session != chat.session or not chat.entry for session in missing)


@memo
def _seats(chat: Chat) -> tuple[Seat, ...]:
    """Its seats, the first name being taken to go back to its start: the registry may be younger."""
    starts = [t.started for t in chat.transcripts if t.started]
    seats = chat.seats
    first = seats[0] if seats else Seat(chat.name, None, 2**62)
    return (
        Seat(first.name, None, min([*starts, first.since]) if starts or seats else 0, first.since),
        *seats,
    )


def _held_then(seat: Seat, at: int, *, or_before: bool = False) -> bool:
    return seat.since - SLACK <= at and (or_before or seat.until is None or at <= seat.until + SLACK)


@memo
def _holders(chats: Chats) -> dict[str, list[tuple[str, Seat]]]:
    """Who has had each name, in lower case, and when."""
    holders = defaultdict(list)
    for session in sorted({*chats.present(), *chats.pasts.keys()}):
        for seat in chats.get(session).seats:
            holders[(seat.name or "").casefold()].append((session, seat))
    return holders


def handle_in(to: str) -> str:
    """The name or address in a message's `to`, in lower case."""
    return _REFERENCE.sub("", to).removeprefix("@").casefold()


def _addressed(sent: Sent, receiver: Chat) -> bool:
    """Whether a message that nobody has read was meant for this chat. One that failed may be out of date."""
    seats = [seat for seat in _seats(receiver) if _held_then(seat, sent.at, or_before=bool(sent.problem))]
    if sent.to.startswith("uds:"):
        return any(seat.address == sent.to for seat in seats)
    name = handle_in(sent.to)
    named = [seat for seat in seats if name == (seat.name or "").casefold()]
    if not named:
        return bool(sent.problem) and sent.to in receiver.sessions
    if sent.problem and any(_held_then(seat, sent.at) for seat in named):
        return True
    return not any(
        session not in receiver.sessions and seat.since <= sent.at <= (seat.until or sent.at)
        for session, seat in _holders(receiver.core[Chats]).get(name, ())
    )


def _unread(sent: Sent, receiver: Chat) -> tuple[MessageState, str | None]:
    if sent.problem:
        return "failed", sent.problem
    if sent.verdict and sent.verdict != "released":
        state, problem = VERDICTS[sent.verdict]
        return "refused" if sent.verdict in (
            "refused",
            "denied",
        ) else "held" if state == "held" else "failed", problem
    if _gone(receiver):
        return "unknown", "The receiver's transcript is gone, so it is not known whether this was read."
    if not searched(receiver):
        return "unknown", None
    return "unread", None if receiver.ended is None else ENDED


@memo
def flow(sender: Chat, receiver: Chat) -> list[Passed]:
    """All that one chat sent another, oldest first."""
    chats, received, passed = sender.core[Chats], inbox(receiver), []
    for sent in outbox(sender):
        if sent.msg_id in received:
            passed.append(Passed(sent.body, sent.at, "read"))
        elif _addressed(sent, receiver) and not (sent.msg_id and _accounted_for(chats, sent.msg_id, True)):
            passed.append(Passed(sent.body, sent.at, *_unread(sent, receiver)))
    for id, (session, receipt) in received.items():
        if (
            id not in _sent_ids(sender)
            and _came_from(receipt, sender)
            and not _accounted_for(chats, id, False)
        ):
            passed.append(Passed(Source(id, session, receipt.offset, receipt.length), receipt.at, "read"))
    return sorted(passed, key=lambda message: message.at)


def _came_from(receipt: Receipt, sender: Chat) -> bool:
    seats = _seats(sender)
    if receipt.address and any(s.address == receipt.address and _held_then(s, receipt.at) for s in seats):
        return True
    return bool(receipt.name) and any(seat.name == receipt.name for seat in seats) and _gone(sender)
