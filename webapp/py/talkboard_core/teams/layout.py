"""Where a team's cards go: the master between two columns, so that its arrows cross no card."""

from talkboard_core.boards.placing import STEP_X, STEP_Y, Point
from talkboard_core.boards.shapes import CARD_HEIGHT

ONE_COLUMN = 4
ROW = CARD_HEIGHT + 40


def team_places(taken: list[Point], members: int) -> list[Point]:
    """The master's place and then each agent's, below all that is `taken`."""
    left = min((x for x, _ in taken), default=0)
    top = max((y + STEP_Y for _, y in taken), default=0)
    on_the_left = 0 if members <= ONE_COLUMN else members // 2
    rows = members - on_the_left
    step = STEP_X + 20 * rows  # the taller the columns, the steeper the outer arrows
    middle = left + (step if on_the_left else 0)
    return [
        (middle, top + (rows - 1) * ROW // 2),
        *((left, top + row * ROW) for row in range(on_the_left)),
        *((middle + step, top + row * ROW) for row in range(rows)),
    ]
