"""The reference: an exact depth-first search, pruned hard enough for any valid map.

Sets of cells are bit masks. Before each step the search narrows the floor to the cells that the
rest of the walk could use, and gives up if they are too few, or if it has failed from there before.
"""

from app.domain.grid import GridMap

# Wider than any map, so that a shift by one never wraps onto the next row. Being odd, it also
# gives the even bits one colour of the chessboard and the odd bits the other.
STRIDE = 7
EVEN_CELLS = sum(1 << bit for bit in range(0, STRIDE * STRIDE, 2))


def solve(grid: GridMap) -> str:
    return "YES" if find_walk(grid) else "NO"


def find_walk(grid: GridMap) -> list[tuple[int, int]] | None:
    """The cells of a walk that arrives on time, from the start to the door."""
    start, door = _cells(grid, "S"), _cells(grid, "D")
    (steps,) = grid.parameters
    # Each step changes the colour.
    same_colour = bool(start & EVEN_CELLS) == bool(door & EVEN_CELLS)
    if same_colour != (steps % 2 == 0):
        return None
    way_back = [door]
    if not _can_arrive(start, door, _cells(grid, "."), steps, set(), way_back):
        return None
    return [divmod(cell.bit_length() - 1, STRIDE) for cell in (start, *reversed(way_back))]


def _can_arrive(
    here: int,
    door: int,
    floor: int,
    steps: int,
    tried: set[tuple[int, int, int]],
    way_back: list[int],
) -> bool:
    if steps == 1:
        return bool(_around(here) & door)
    floor = _without_dead_ends(_within_reach(here, door, floor, steps), here | door)
    if not _has_room(here, floor, steps) or (here, floor, steps) in tried:
        return False
    tried.add((here, floor, steps))

    choices = [
        cell for cell in (here >> STRIDE, here >> 1, here << 1, here << STRIDE) if cell & floor
    ]
    # Hugging the walls keeps the floor in one piece, which finds long walks early.
    choices.sort(key=lambda cell: (_around(cell) & floor).bit_count())
    for cell in choices:
        if _can_arrive(cell, door, floor ^ cell, steps - 1, tried, way_back):
            way_back.append(cell)
            return True
    return False


def _within_reach(here: int, door: int, floor: int, steps: int) -> int:
    """The floor that lies fewer than `steps` steps from both ends of the walk."""
    for end in (door, here):
        reached = end
        for _ in range(steps - 1):
            wider = reached | _around(reached) & floor
            if wider == reached:
                break
            reached = wider
        floor &= reached
    return floor


def _without_dead_ends(floor: int, ends: int) -> int:
    """A walk needs one neighbour to enter a cell from, and another to leave it by."""
    while True:
        usable = floor | ends
        up, down, left, right = usable << STRIDE, usable >> STRIDE, usable << 1, usable >> 1
        passable = floor & (up & down | left & right | (up | down) & (left | right))
        if passable == floor:
            return floor
        floor = passable


def _has_room(here: int, floor: int, steps: int) -> bool:
    """The cells before the door alternate in colour, so there must be enough of each."""
    own_colour = floor & (EVEN_CELLS if here & EVEN_CELLS else ~EVEN_CELLS)
    other_colour = floor ^ own_colour
    return other_colour.bit_count() >= steps // 2 and own_colour.bit_count() >= (steps - 1) // 2


def _around(cells: int) -> int:
    return cells << 1 | cells >> 1 | cells << STRIDE | cells >> STRIDE


def _cells(grid: GridMap, symbol: str) -> int:
    return sum(
        1 << (row * STRIDE + column)
        for row, line in enumerate(grid.rows)
        for column, cell in enumerate(line)
        if cell == symbol
    )
