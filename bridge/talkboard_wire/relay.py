"""Sending a chat a message from talkboard."""

from talkboard_wire.base import Call, Data, Verb

MESSAGE_CHARACTERS = 100_000


class Wake(Verb, frozen=True):
    """Wake a sleeping background agent, with no prompt, and wait until it has an inbox.

    It succeeds at once if the agent runs. Result: `address`.
    """

    job: str


class Relay(Verb, frozen=True):
    """Send `text` to the live process of `session`, as a message from another session.

    Success means sent, not delivered. Result: `msg_id`, `address`, `notices` (the text of each delivery
    notice for it so far), and, if a real model carried it, `model`, `why` and `sent` (what the model sent).
    """

    session: str
    text: str


class Route(Data, frozen=True):
    """How messages travel now. `why` is set when they go through a real model, and says why."""

    why: str | None = None
    model: str | None = None


class WarmRelay(Call[Route], frozen=True):
    """Start the relay, since a message is likely to follow."""
