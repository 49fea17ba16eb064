"""Where new cards go."""

from collections.abc import Iterable
from itertools import count, islice
from math import ceil, floor, sqrt

from talkboard_core.boards.shapes import CARD_HEIGHT, CARD_WIDTH

STEP_X, STEP_Y = CARD_WIDTH + 160, CARD_HEIGHT + 80  # with room for a label in between
MARGIN = 24

Point = tuple[int, int]


def free_places(taken: Iterable[Point], wanted: int, near: Point | None = None) -> list[Point]:
    """Places on a grid, in reading order, where a card touches none of those at `taken`.

    The grid starts at `near`, or else at the board's top left, and is about as wide as a screen is.
    """
    taken = list(taken)
    left, top = near or (min((x for x, _ in taken), default=0), min((y for _, y in taken), default=0))
    total = wanted + (1 if near else len(taken))
    columns = 2 if total <= 4 else ceil(sqrt(total * 0.8))
    blocked = {
        (column, row)
        for x, y in taken
        for column in _cells(x - left, CARD_WIDTH, STEP_X)
        for row in _cells(y - top, CARD_HEIGHT, STEP_Y)
    }
    cells = ((column, row) for row in count() for column in range(columns) if (column, row) not in blocked)
    return [(left + column * STEP_X, top + row * STEP_Y) for column, row in islice(cells, wanted)]


def _cells(position: int, size: int, step: int) -> range:
    """The grid lines at which a card would come too close to one at `position`."""
    reach = size + MARGIN
    return range(floor((position - reach) / step) + 1, ceil((position + reach) / step))
