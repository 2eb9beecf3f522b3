"""Tiny maps that expose known mistakes, so that catching those never depends on the secret.

Each is planted in every orientation, which covers each side of a bounds check and, with them, each
order in which a program may try the four directions.
"""

from app.domain.grid import GridMap

from .canvas import orientations


def _oriented(*drawings: str) -> tuple[GridMap, ...]:
    return tuple(
        grid for drawing in drawings for grid in orientations(GridMap(tuple(drawing.split("/"))))
    )


RULE_GADGETS = _oriented(
    "YBT/SSS",  # a brick takes exactly one shot
    "YRT/EEE",  # a river is driven around
    "YST/EEE",  # and so is steel
    "YS/ST",  # no route, and no diagonal move
    "YR/RT",
    "YEET/EEEE",  # the outermost cells count, and rows are not columns
    "TY/EE",  # the corner is not the start
)

SEARCH_GADGETS = _oriented(
    "YE/BT",  # two routes of as many moves
    "YBBBT/EEEEE",  # the route of fewest moves is not the best
    "EEE/YBT",  # the route of fewest bricks is not the best
    "YEB/EBT",  # a brick that is met twice is still a brick
)

# It leaves empty cells all around a smaller map in a program's arrays.
_OPEN_GROUND = GridMap(("EEEEE", "EEEEE", "EEEEE", "EEEEE", "EEEYT"))

# Pairs of maps that must follow one another. The second has a route only outside its edges.
EDGE_GADGETS = (
    *((_OPEN_GROUND, grid) for grid in _oriented("YST/ESE")),
    *((GridMap(("YEE", "EEE", "EET")), grid) for grid in _oriented("SY/TS")),
    # Here it is a cell left in the queue that gives a head start.
    *((_OPEN_GROUND, grid) for grid in _oriented("YEEEE/EEEEE/EEEEE/EEEEE/EEEET")),
)
