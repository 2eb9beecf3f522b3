"""Battle City as students solve it, with a switch for each way in which their programs differ."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from app.domain.grid import GridMap
from app.problems.authoring import Outcome

from .frontiers import Frontier, TupleHeap
from .solver import UNREACHABLE

Directions = tuple[tuple[int, int], ...]

UP, DOWN, LEFT, RIGHT = (-1, 0), (1, 0), (0, -1), (0, 1)
DIRECTIONS: Directions = (UP, DOWN, LEFT, RIGHT)
DIAGONALS: Directions = ((-1, -1), (-1, 1), (1, -1), (1, 1))
BLOCKED = 0
# A margin beyond every map: that side is not checked at all.
UNCHECKED = 400
MAX_EXPANSIONS = 600_000

# A cell is one number, with room for negative rows and columns.
_STRIDE = 2048
_ORIGIN = 1024
_BLANK = "\0"
_NEVER = 1 << 60


class Marking(Enum):
    """What keeps a cell from being queued again."""

    WHEN_QUEUED = auto()
    WHEN_EXPANDED = auto()
    UNLESS_IMPROVED = auto()


class Finish(Enum):
    TARGET_EXPANDED = auto()
    TARGET_SEEN = auto()
    # These two run until nothing is queued.
    LEAST_ARRIVAL = auto()
    TABLE_ENTRY = auto()


class Storage(Enum):
    """What lies around the map in the program's array."""

    CLEARED = auto()
    # Read letter by letter over the earlier maps.
    LETTERS = auto()
    # Read as C strings: the same, with a blank after each row.
    STRINGS = auto()
    # Python's lists, where a negative index counts from the end.
    LISTS = auto()


class Program(NamedTuple):
    """With no switch set, it is Dijkstra's algorithm and it is right."""

    frontier: type[Frontier] = TupleHeap
    marking: Marking = Marking.WHEN_QUEUED
    finish: Finish = Finish.TARGET_EXPANDED
    directions: Directions = DIRECTIONS
    # Takes a cell's turns from the table, which may have improved since the cell was queued.
    reads_table: bool = False
    # A brick is erased and queued once more, which makes a plain queue right.
    bricks_wait: bool = False
    # The letter written over a cell as it is queued.
    overwrites_with: str = ""
    marks_corner: bool = False

    brick_cost: int = 2
    river_cost: int = BLOCKED
    steel_cost: int = BLOCKED

    # How far the bounds check is out at the top, bottom, left and right.
    margins: tuple[int, int, int, int] = (0, 0, 0, 0)
    swaps_bounds: bool = False
    swaps_header: bool = False
    storage: Storage = Storage.CLEARED
    # Asks whether a cell is E, B or T, where others ask whether it is not S or R.
    lists_passable: bool = False
    # Knows the target by its letter and not by its position, so an earlier map's will do.
    seeks_letter: bool = False
    catches_index_error: bool = False

    keeps_marks: bool = False
    keeps_frontier: bool = False
    keeps_answer: bool = False

    miscount: int = 0
    unreachable: str | Outcome = UNREACHABLE

    def combined_with(self, other: "Program") -> "Program":
        """The switches of both. Where they disagree, the other's."""
        return Program._make(
            own if new == default else new
            for own, new, default in zip(self, other, _RIGHT, strict=True)
        )

    def answers(self, maps: Sequence[GridMap]) -> Iterator[str | Outcome]:
        run = _Run(self)
        line = self.unreachable
        for grid in maps:
            try:
                turns = run.fewest_turns(grid)
            except _GaveUpError:
                yield Outcome.FAILURE
                return
            if turns != _NEVER:
                line = str(turns + self.miscount)
            elif not self.keeps_answer:
                line = self.unreachable
            yield line


_RIGHT = Program()


class _GaveUpError(Exception):
    """The program crashes here, or has worked for too long."""


def _cell(row: int, column: int) -> int:
    return (row + _ORIGIN) * _STRIDE + column + _ORIGIN


def _as_read_with_header_swapped(grid: GridMap) -> GridMap:
    letters, width = "".join(grid.rows), grid.height
    return GridMap(tuple(letters[at : at + width] for at in range(0, len(letters), width)))


class _Run:
    """The variables of one process, which outlive a map unless the program resets them."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._letters: dict[int, str] = {}
        self._table: dict[int, int] = {}
        self._frontier = program.frontier()
        self._offsets = [(down, side, down * _STRIDE + side) for down, side in program.directions]
        unlisted = BLOCKED if program.lists_passable else 1
        self._costs = {
            "E": 1,
            "T": 1,
            "Y": unlisted,
            _BLANK: unlisted,
            "B": 1 if program.bricks_wait else program.brick_cost,
            "R": program.river_cost,
            "S": program.steel_cost,
        }

    def fewest_turns(self, grid: GridMap) -> int:
        program = self._program
        if program.swaps_header:
            grid = _as_read_with_header_swapped(grid)
        self._read(grid)
        if not program.keeps_marks:
            self._table = {}
        if not program.keeps_frontier:
            self._frontier = program.frontier()
        start = _cell(*grid.find("Y"))
        if program.marking is not Marking.WHEN_EXPANDED:
            self._table[_cell(0, 0) if program.marks_corner else start] = 0
        if program.overwrites_with:
            self._letters[start] = program.overwrites_with
        self._frontier.push(0, start, False)
        return self._search(grid)

    def _read(self, grid: GridMap) -> None:
        storage = self._program.storage
        if storage in (Storage.CLEARED, Storage.LISTS):
            self._letters = {}
        end = _BLANK if storage is Storage.STRINGS else ""
        for number, row in enumerate(grid.rows):
            self._letters.update(enumerate(row + end, _cell(number, 0)))

    def _search(self, grid: GridMap) -> int:
        program, letters, table = self._program, self._letters, self._table
        frontier, costs, finish = self._frontier, self._costs, program.finish
        height, width = grid.height, grid.width
        rows, columns = (width, height) if program.swaps_bounds else (height, width)
        top, bottom, left, right = program.margins
        top, bottom, left, right = -top, rows + bottom, -left, columns + right
        target = _cell(*grid.find("T"))
        wraps = program.storage is Storage.LISTS
        marks_late = program.marking is Marking.WHEN_EXPANDED
        improves = program.marking is Marking.UNLESS_IMPROVED
        stops_on_expanding = finish is Finish.TARGET_EXPANDED
        checks_on_sight = finish in (Finish.TARGET_SEEN, Finish.LEAST_ARRIVAL)
        seeks_letter, overwrites_with = program.seeks_letter, program.overwrites_with

        least = _NEVER
        for _ in range(MAX_EXPANSIONS):
            if not frontier:
                return table.get(target, _NEVER) if finish is Finish.TABLE_ENTRY else least
            turns, cell = frontier.pop()
            row, column = cell // _STRIDE - _ORIGIN, cell % _STRIDE - _ORIGIN
            slot = _cell(row % height, column % width) if wraps else cell
            if marks_late:
                if slot in table:
                    continue
                table[slot] = turns
            if program.reads_table:
                turns = table[slot]
            if stops_on_expanding and (
                letters.get(slot) == "T" if seeks_letter else cell == target
            ):
                return turns
            if program.bricks_wait and letters.get(slot) == "B":
                letters[slot] = "E"
                frontier.push(turns + program.brick_cost - 1, cell, True)
                continue
            for down, side, offset in self._offsets:
                if not (top <= row + down < bottom and left <= column + side < right):
                    continue
                near = slot = cell + offset
                if wraps:
                    if row + down < -height or column + side < -width:
                        if program.catches_index_error:
                            continue
                        raise _GaveUpError
                    slot = _cell((row + down) % height, (column + side) % width)
                letter = letters.get(slot, _BLANK)
                total = turns + costs[letter]
                if total == turns or (slot in table and not (improves and total < table[slot])):
                    continue
                if checks_on_sight and (letter == "T" if seeks_letter else near == target):
                    if finish is Finish.TARGET_SEEN:
                        return total
                    least = min(least, total)
                    continue
                if not marks_late:
                    table[slot] = total
                if overwrites_with:
                    letters[slot] = overwrites_with
                frontier.push(total, near, letter == "B")
        raise _GaveUpError
