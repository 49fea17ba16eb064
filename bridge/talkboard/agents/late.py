"""Texts that depend on the earlier steps of a plan."""

from talkboard.context import StepRun
from talkboard.failure import Failure
from talkboard_wire.agents import Depending, Late, ResultOf


def resolve(text: Late, step: StepRun) -> str:
    """What `text` stands for, now that `step` runs."""
    if isinstance(text, ResultOf):
        value = step.result_of(text.step).get(text.key)
        if not isinstance(value, str):
            raise Failure(f"The step {text.step} gave no {text.key}.")
        return value
    if isinstance(text, Depending):
        try:
            step.result_of(text.step)
        except Failure:
            return text.otherwise
        return text.done
    return text
