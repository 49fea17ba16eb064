"""Sending a chat a message from talkboard."""

from functools import cache
from typing import TYPE_CHECKING

from talkboard.context import Context
from talkboard_wire.relay import Relay, Wake, WarmRelay

if TYPE_CHECKING:
    from talkboard.relay.verbs import Verbs


def install(context: Context) -> None:
    """Register the verbs and the call. What is behind them is loaded on first use."""

    @cache
    def verbs() -> "Verbs":
        from talkboard.relay.verbs import Verbs

        return Verbs(context)

    context.call(WarmRelay, lambda _: verbs().warm())
    context.verb(Relay, lambda verb, step: verbs().relay(verb, step))
    context.verb(Wake, lambda verb, _: verbs().wake(verb))
