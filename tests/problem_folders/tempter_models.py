"""Tempter of the Bone as students solve it, with a switch for each known mistake."""

from dataclasses import dataclass, field

from tests.problem_folders.support import (
    DIAGONALS,
    DIRECTION_ORDERS,
    DIRECTIONS,
    SIDES,
    bounds,
    cells_of,
    neighbours,
)


@dataclass
class Search:
    """Depth-first search with the three classic cuts. By default it is right."""

    directions: tuple = DIRECTIONS
    mistake: str = ""
    bounds_error: dict = field(default_factory=dict)
    cuts_only_at_start: bool = False
    nodes: int = 0

    def __call__(self, maps):
        board, walls, found = {}, 0, False
        for grid in maps:
            board = (board if self.mistake == "cells kept" else {}) | cells_of(grid)
            walls = "".join(grid.rows).count("X") + (walls if self.mistake == "walls kept" else 0)
            free = grid.area - walls - (self.mistake == "free cells short by one")
            found = found and self.mistake == "flag kept"
            found = found or (grid.parameters[0] < free and self._search(grid, board))
            yield "YES" if found else "NO"

    def _search(self, grid, board):
        mistake = self.mistake
        start, door, (steps,) = grid.find("S"), grid.find("D"), grid.parameters
        rows, columns = bounds(grid, **self.bounds_error)
        # Unless it reads leftovers, a program that only looks for walls takes the void for floor.
        void = "X" if mistake == "cells kept" else "."
        marked = {(0, 0)} if mistake == "corner marked" else set()

        def mark_of(cell):
            if mistake == "32-bit mask":
                return (cell[0] * grid.width + cell[1]) % 32
            return cell

        def is_cut(cell, left):
            slack = left - abs(cell[0] - door[0]) - abs(cell[1] - door[1])
            if mistake == "distance cut reversed":
                return slack > 0 or slack % 2
            return slack < (mistake == "distance cut too eager") or slack % 2

        def visit(cell, left):
            self.nodes += 1
            if cell == door and (left == 0 or mistake == "early arrival"):
                return True
            if cell == door and mistake != "through the door" and not self.cuts_only_at_start:
                return False
            if left == 0 or ((left == steps or not self.cuts_only_at_start) and is_cut(cell, left)):
                if mistake == "pruned cell left marked" and left:
                    marked.add(cell)
                return False
            stays_open = (cell == door and mistake == "through the door") or (
                left == steps and mistake in ("start revisited", "corner marked")
            )
            if not stays_open:
                marked.add(mark_of(cell))
            for near in neighbours(cell, self.directions):
                inside = near[0] in rows and near[1] in columns
                is_floor = board.get(near, void) != "X" or mistake == "walls ignored"
                if inside and is_floor and mark_of(near) not in marked and visit(near, left - 1):
                    return True
            if not stays_open and mistake != "never unmarked":
                marked.discard(mark_of(cell))
            return False

        return visit(start, steps)


MISTAKES = {
    **{
        mistake: Search(mistake=mistake)
        for mistake in (
            "early arrival",
            "through the door",
            "start revisited",
            "corner marked",
            "walls ignored",
            "walls kept",
            "flag kept",
            "free cells short by one",
            "distance cut reversed",
            "distance cut too eager",
            "32-bit mask",
        )
    },
    "diagonal steps": Search(DIRECTIONS + DIAGONALS, cuts_only_at_start=True),
    "rows and columns swapped": Search(bounds_error={"swapped": True}),
    **{
        f"bound at the {side} out by {by}": Search(bounds_error={"side": side, "by": by})
        for side in SIDES
        for by in (-1, 1)
    },
    **{
        f"leftovers read at the {side}": Search(
            mistake="cells kept", bounds_error={"side": side, "by": 1}
        )
        for side in ("bottom", "right")
    },
    **{
        f"{mistake}, order {number}": Search(order, mistake)
        for mistake in ("pruned cell left marked", "never unmarked")
        for number, order in enumerate(DIRECTION_ORDERS)
    },
}
