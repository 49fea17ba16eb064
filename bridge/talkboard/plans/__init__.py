"""Plans: steps that run to their end, each at most once, with or without a tab open."""

from talkboard.context import Context
from talkboard.plans.runner import Runner
from talkboard_wire.plans import Resume, Submit


def install(context: Context) -> None:
    """Answer `Submit` and `Resume`, and send the recent plans when a stream opens."""
    runner = Runner(context)
    context.call(Submit, runner.submit)
    context.call(Resume, runner.resume)
    context.replay(runner.recent)
