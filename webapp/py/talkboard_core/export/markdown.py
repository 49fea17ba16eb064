"""One conversation as Markdown. Each text is fenced, so that nothing in it can become markup."""

import re
from datetime import UTC, datetime

from talkboard_core.arrows.shapes import Message
from talkboard_core.export.shapes import Snapshot

_REMARKS = {"read": "", "delivered": "", "unread": "not read yet", "unknown": "read state unknown"}


def as_markdown(snapshot: Snapshot) -> str:
    """The snapshot's one conversation, oldest first."""
    [thread], board = snapshot.threads, snapshot.board
    titles = {id: _inline(card.title) for id, card in board.cards.items()}
    sections = [(said.at, said.who, "", said.text) for said in thread.said]
    for entry in thread.entries:
        who = titles[entry.sender] if isinstance(entry, Message) else f"talkboard, to {titles[entry.to]}"
        remark = ": ".join(filter(None, [_REMARKS.get(entry.state, entry.state), entry.problem]))
        sections.append((entry.at, who, remark, entry.text or ""))

    blocks = [
        f"# {titles[thread.source]} and {titles[thread.target]}",
        f"From the board {_inline(board.name)}, {_when(snapshot.at)}.",
        "\n".join(
            f"- {titles[arrow.source]} → {titles[arrow.target]}: {_inline(arrow.reason) or 'no reason given'}"
            for arrow in board.arrows.values()
        ),
    ]
    for at, who, remark, text in sorted(sections, key=lambda section: section[0]):
        blocks += [f"## {who} · {_when(at)}", remark and f"({_inline(remark)})", _fenced(text)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _when(at: int) -> str:
    return f"{datetime.fromtimestamp(at / 1000, UTC):%Y-%m-%d %H:%M:%S} UTC"


def _inline(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>#&|~$]|^[-+]", r"\\\g<0>", " ".join(text.split()))


def _fenced(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}"
