"""The board's mod, and what the user sends to a chat.

Each verb here goes to the live process of `session`, and fails if that has no mod.
"""

from typing import Literal

from talkboard_wire.agents import Late
from talkboard_wire.base import Call, Data, Event, Verb

IMAGES_PER_MESSAGE = 5
IMAGE_BYTES = 10 * 1024 * 1024
PROMPT_CHARACTERS = 500_000


class ModRequest(Data, frozen=True):
    """A permission prompt, question or plan that a chat waits on. `input` is the tool's, as JSON."""

    nonce: str
    tool: str
    input: str
    subagent: str | None = None


class ModReport(Data, frozen=True):
    """What a chat's mod last said. `status` is `busy`, `idle` or `waiting`."""

    status: str = "idle"
    suggestion: str | None = None
    context_tokens: int | None = None
    context_window: int | None = None
    cost_usd: float | None = None
    requests: list[ModRequest] = []


class ModChat(Event, frozen=True):
    """A chat's mod connected or reported. `report` is None once it is gone."""

    session: str
    report: ModReport | None


class ModSetup(Event, frozen=True):
    """Whether the user has turned on answering from the board."""

    answering: bool


class ModPrompt(Verb, frozen=True):
    """Give the chat `text` as its user's prompt. It is read once the chat is idle.

    Success means that the mod took it. If Claude Code refuses it later, the result gains `problem`.
    """

    session: str
    text: str


class ModCommand(Verb, frozen=True):
    """Run `/command args`. It waits for the turn in progress; the outcome is in the transcript.

    Success means that the mod took it. The result then gains `finished` (true) or `problem`.
    `effort` takes only `status` and `ultracode [on|off]`: a level would become the user's default.
    """

    session: str
    command: Literal["compact", "rename", "effort"]
    args: str = ""


class ModInterrupt(Verb, frozen=True):
    """End the turn in progress. It succeeds if there is none."""

    session: str


class ModModel(Verb, frozen=True):
    """Have a chat use this model and effort, changing no default. Remembered for a week.

    It succeeds even if the chat has not started yet: its mod is told when it connects.
    """

    session: Late
    model: str | None = None
    effort: Literal["low", "medium", "high", "xhigh", "max"] | None = None


class Answer(Call[None], frozen=True):
    """Resolve the one request that has `nonce`. It fails if that no longer waits.

    `answers` maps each question's text to its answer. `message` tells Claude why it was denied.
    """

    session: str
    nonce: str
    allow: bool
    answers: dict[str, str] = {}
    message: str = ""


class SetAnswering(Call[None], frozen=True):
    """Turn answering from the board on or off."""

    on: bool


class Suggest(Call[None], frozen=True):
    """Have the mod make a reply suggestion: at most one a turn, and none for a reply five minutes old."""

    session: str


class FindMod(Call[bool], frozen=True):
    """Whether Claude Code has the board's mod installed and enabled."""


class InstallMod(Call[None], frozen=True):
    """Install the board's mod for all of the user's chats, as `talkboard mod install` does."""


class StoreImage(Call[str], frozen=True):
    """Save an image where a chat started in `folder` can read it unasked. The reply is its absolute path.

    A prompt names it as `[Image: source: PATH]`. `session` is the chat's, if it exists already.
    """

    folder: str
    data: bytes
    session: str | None = None


def image_kind(data: bytes) -> str | None:
    """`png`, `jpeg`, `gif` or `webp`, by an image's first twelve bytes. None for anything else."""
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return "webp"
    starts = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpeg", b"GIF87a": "gif", b"GIF89a": "gif"}
    return next((kind for start, kind in starts.items() if data.startswith(start)), None)
