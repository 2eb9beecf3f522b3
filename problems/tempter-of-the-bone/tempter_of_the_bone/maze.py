"""A map as a student's program sees it. Sets of cells are bit masks."""

from collections.abc import Iterator

from app.domain.grid import GridMap

from .program import UNCHECKED, Program, Storage

# Room on every side for a walk that leaves the map, and a column so that no step wraps.
_STRIDE = 3 * UNCHECKED + 1
_BLANK = "\0"


def index_of(row: int, column: int) -> int:
    return (row + UNCHECKED + 1) * _STRIDE + column + UNCHECKED


def bit_of(row: int, column: int) -> int:
    return 1 << index_of(row, column)


def store(program: Program, grid: GridMap, letters: dict[int, str]) -> None:
    """Reads the map into the program's array."""
    if program.storage in (Storage.CLEARED, Storage.LISTS):
        letters.clear()
    end = _BLANK if program.storage is Storage.STRINGS else ""
    for number, row in enumerate(grid.rows):
        letters.update(enumerate(row + end, index_of(number, 0)))


class Maze:
    def __init__(self, program: Program, grid: GridMap, letters: dict[int, str]) -> None:
        self.start = index_of(*grid.find("S"))
        self.offsets = [down * _STRIDE + side for down, side in program.directions]
        door_row, door_column = grid.find("D")
        self.doors = bit_of(door_row, door_column)
        self.floor = 0
        self.distances = {}
        # The cells that are marked together, because the program keeps one mark for them all.
        self.marks = {}

        height, width = grid.height, grid.width
        wraps = program.storage is Storage.LISTS
        sharing: dict[int, int] = {}
        for row, column in (grid.find("S"), *_within_bounds(program, grid)):
            cell = index_of(row, column)
            slot = index_of(row % height, column % width) if wraps else cell
            letter = letters.get(slot, _BLANK)
            if letter in ".D" if program.lists_passable else letter != "X" or program.ignores_walls:
                self.floor |= 1 << cell
            if program.seeks_letter and letter == "D":
                self.doors |= 1 << cell
            self.distances[cell] = abs(row - door_row) + abs(column - door_column)
            if program.mask_stride is not None:
                slot = (row * (program.mask_stride or width) + column) % 32
            self.marks[cell] = slot
            sharing[slot] = sharing.get(slot, 0) | 1 << cell
        self.marks = {cell: sharing[slot] for cell, slot in self.marks.items()}
        if grid.find("S") not in _within_bounds(program, grid):
            self.floor &= ~(1 << self.start)

    def around(self, cells: int) -> int:
        near = cells << 1 | cells >> 1
        column = near | cells if len(self.offsets) > 4 else cells
        return near | column << _STRIDE | column >> _STRIDE

    def reachable(self, cell: int, floor: int) -> int:
        reached = self.around(1 << cell) & floor
        while (wider := reached | self.around(reached) & floor) != reached:
            reached = wider
        return reached

    def fewest_steps(self, marked: int) -> int | None:
        reached, steps = 1 << self.start, 0
        while not reached & self.doors:
            wider = reached | self.around(reached) & self.floor & ~marked
            if wider == reached:
                return None
            reached, steps = wider, steps + 1
        return steps


def _within_bounds(program: Program, grid: GridMap) -> Iterator[tuple[int, int]]:
    rows, columns = (grid.width, grid.height) if program.swaps_bounds else (grid.height, grid.width)
    top, bottom, left, right = program.margins
    if program.storage is Storage.LISTS:
        top, left = min(top, rows), min(left, columns)
    # No map is ever stored further out than the largest size.
    for row in range(-top, min(rows + bottom, UNCHECKED + 1)):
        for column in range(-left, min(columns + right, UNCHECKED + 1)):
            yield row, column
