"""Runs a student's program, given as its switches, on the maps of one input."""

from collections.abc import Iterator, Sequence

from app.domain.grid import GridMap
from app.problems.authoring import Outcome

from .effort import spare_steps
from .maze import Maze, bit_of, store
from .program import Cuts, EarlyDoor, Method, Program

MAX_NODES = 60_000


class _GaveUpError(Exception):
    """The search has worked for too long."""


def answers(program: Program, maps: Sequence[GridMap]) -> Iterator[str | Outcome]:
    run = _Run(program)
    for grid in maps:
        try:
            yield "YES" if run.escapes(grid) else "NO"
        except _GaveUpError:
            yield Outcome.FAILURE
            return


def _as_read_with_header_swapped(grid: GridMap) -> GridMap:
    letters, width = "".join(grid.rows), grid.height
    rows = tuple(letters[at : at + width] for at in range(0, len(letters), width))
    return GridMap(rows, grid.parameters)


def _is_cut(program: Program, spare: int) -> bool:
    too_far = spare > 0 if program.reverses_distance_cut else spare < 0
    return too_far or (program.cuts_parity and spare % 2 == 1)


class _Run:
    """The variables of one process, which outlive a map unless the program resets them."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._letters: dict[int, str] = {}
        self._walls = 0
        self._marked = 0
        self._escaped = False

    def escapes(self, grid: GridMap) -> bool:
        program = self._program
        if program.keeps_answer and self._escaped:
            return True
        if program.swaps_header:
            grid = _as_read_with_header_swapped(grid)
        store(program, grid, self._letters)
        self._walls = "".join(grid.rows).count("X") + self._walls * program.keeps_wall_count
        if not (program.keeps_start_mark or program.keeps_walk_marks):
            self._marked = 0
        if program.keeps_start_mark:
            self._marked |= bit_of(*grid.find("S"))
        self._escaped = self._passes_cuts(grid) and self._finds_a_walk(grid)
        return self._escaped

    def _passes_cuts(self, grid: GridMap) -> bool:
        program = self._program
        margin = program.free_cells_margin
        if margin is not None and grid.parameters[0] + margin > grid.area - self._walls:
            return False
        spare = spare_steps(grid) + program.extra_steps
        if program.cuts is Cuts.NOWHERE:
            return True
        return not _is_cut(program, spare) and spare >= program.least_spare

    def _finds_a_walk(self, grid: GridMap) -> bool:
        program = self._program
        if program.method is Method.CUTS_ALONE:
            return True
        maze = Maze(program, grid, self._letters)
        steps = grid.parameters[0] + program.extra_steps
        if program.marks_corner:
            self._marked |= bit_of(0, 0)
        if program.method is Method.SHORTEST_PATH:
            return maze.fewest_steps(self._marked) == steps
        search = _Search(program, maze, self._marked)
        escaped = search.visit(maze.start, steps, program.marks_start)
        if program.keeps_walk_marks:
            self._marked = search.marked
        return escaped


class _Search:
    def __init__(self, program: Program, maze: Maze, marked: int) -> None:
        self._program = program
        self._maze = maze
        self.marked = marked
        self._nodes = 0
        self._takes_shortcuts = not program.depends_on_order
        self._failed: set[tuple[int, int, int]] = set()
        self._cuts_everywhere = program.cuts is Cuts.EVERYWHERE
        # On the map itself every step changes the colour of the chessboard, cut or no cut.
        self._keeps_parity = (
            len(program.directions) == 4
            and not program.seeks_letter
            and program.early_door is not EarlyDoor.COUNTS
        )

    def visit(self, cell: int, left: int, marks: bool = True) -> bool:
        program, maze = self._program, self._maze
        self._nodes += 1
        if self._nodes > MAX_NODES:
            raise _GaveUpError
        mark = maze.marks[cell] if marks and not program.marks_nothing else 0
        at_door = maze.doors >> cell & 1
        if at_door:
            if left == 0 or program.early_door is EarlyDoor.COUNTS:
                return True
            if program.early_door is EarlyDoor.ENDS_THE_WALK:
                self.marked |= mark * program.leaves_door_marked
                return False
            if program.early_door is EarlyDoor.STAYS_OPEN:
                mark = 0
        is_late = left < 0 if program.oversteps else left <= 0
        if is_late or (self._cuts_everywhere and _is_cut(program, left - maze.distances[cell])):
            self.marked |= mark * program.leaves_cut_cells_marked
            return False

        self.marked |= mark
        if not (self._takes_shortcuts and self._is_hopeless(cell, left)):
            for offset in maze.offsets:
                near = cell + offset
                if (maze.floor & ~self.marked) >> near & 1 and self.visit(near, left - 1):
                    return True
        if program.unmarks:
            self.marked &= ~mark
        return False

    def _is_hopeless(self, cell: int, left: int) -> bool:
        """Cuts that the student lacks. They change no answer, and let Python keep up with C++."""
        program, maze = self._program, self._maze
        if self._keeps_parity and (left - maze.distances[cell]) % 2:
            return True
        reachable = maze.reachable(cell, maze.floor & ~self.marked)
        if not reachable & maze.doors or (cell, left, reachable) in self._failed:
            return True
        # Had it succeeded from here before, the search would be over.
        self._failed.add((cell, left, reachable))
        if program.marks_nothing or program.early_door is EarlyDoor.COUNTS:
            return False
        # An open door can be entered once from each of its neighbours.
        again = len(maze.offsets) - 1 if program.early_door is EarlyDoor.STAYS_OPEN else 0
        return reachable.bit_count() + again * maze.doors.bit_count() < left
