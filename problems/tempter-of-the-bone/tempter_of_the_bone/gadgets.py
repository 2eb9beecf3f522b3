"""Tiny maps that expose known mistakes, so that catching those never depends on the secret.

Each is planted in every orientation, which covers each side of a bounds check and, with them, each
order in which a program may try the four directions.
"""

from app.domain.grid import GridMap

from .canvas import orientations


def _oriented(*drawings: tuple[int, str]) -> tuple[GridMap, ...]:
    return tuple(
        grid
        for steps, drawing in drawings
        for grid in orientations(GridMap(tuple(drawing.split("/")), (steps,)))
    )


RULE_GADGETS = _oriented(
    (3, "SD../.X.."),  # on time only by waiting, or by entering the start or the door twice
    (2, "SD/.."),  # on time only by waiting, or by a diagonal step
    (2, "SXD/..."),  # on time only through the wall
    (3, "S..D/XXXX"),  # the outermost cells count, and rows are not columns
    (4, "S./.D"),  # more steps than there is floor for
)

SEARCH_GADGETS = _oriented(
    (3, "SD/.."),  # every cell is needed, and the first step leads away from the door
    (4, "..D/.S."),  # a cell that a failed branch has touched is needed again
    (3, "../S./D."),  # the same, where that branch has run out of time
    (11, ".SD/.../.../..."),  # and deep in the search
    (19, "S...../DXXXX./.XXXX./.XXXX./.XXXX./......"),  # the cells do not fit in 32 bits
)

# It leaves floor all around a smaller map in a program's arrays, and a "found" flag set.
_OPEN_FLOOR = GridMap((".....", ".....", ".....", ".....", "...SD"), (1,))

# Pairs of maps that must follow one another. The second is on time only by leaving its edges.
EDGE_GADGETS = tuple((_OPEN_FLOOR, grid) for grid in _oriented((4, "SXD/.X./...")))
