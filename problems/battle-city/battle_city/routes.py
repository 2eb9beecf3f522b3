"""Routes under the real rules, with shots that fly."""

from collections.abc import Sequence

from app.domain.grid import GridMap
from app.domain.routes import Cell, Direction, IllegalRouteError, Leg, Route, Step
from app.domain.wording import Wording

_OFF_THE_MAP = Wording(
    "The tank would leave the map from row {row}, column {column}.",
    "坦克会从第 {row} 行第 {column} 列开出地图。",
)
_BLOCKED = {
    "B": Wording(
        "The brick wall at row {row}, column {column} is still standing, so the tank cannot enter.",
        "第 {row} 行第 {column} 列的砖墙还没有被打掉，坦克不能进入。",
    ),
    "S": Wording(
        "The tank cannot enter the steel wall at row {row}, column {column}.",
        "第 {row} 行第 {column} 列是钢墙，坦克不能进入。",
    ),
    "R": Wording(
        "The tank cannot enter the river at row {row}, column {column}.",
        "第 {row} 行第 {column} 列是河流，坦克不能进入。",
    ),
}
_ALREADY_THERE = Wording(
    "The tank has already reached the target at row {row}, column {column}, so the route is over.",
    "坦克已经到达第 {row} 行第 {column} 列的目标，路线应当到此结束。",
)
_STOPS_SHORT = Wording(
    "The route ends at row {row}, column {column}, which is not the target.",
    "路线停在第 {row} 行第 {column} 列，那里不是目标。",
)


def best_route(grid: GridMap) -> Route | None:
    moves = _best_moves(grid)
    if moves is None:
        return None
    legs = []
    tank = grid.find("Y")
    ways = {each.value: (Step(each), Step(each, is_shot=True)) for each in Direction}
    for offset in moves:
        move, shot = ways[offset]
        ahead = tank[0] + offset[0], tank[1] + offset[1]
        if grid.rows[ahead[0]][ahead[1]] == "B":
            legs.append(Leg(shot, tank, ahead))
        legs.append(Leg(move, tank, ahead))
        tank = ahead
    return tuple(legs)


def _best_moves(grid: GridMap) -> list[tuple[int, int]] | None:
    """Searches turn by turn. A shot from afar saves nothing, so a brick simply costs two."""
    stride = grid.width + 1
    cells = "S" * stride + "S".join(grid.rows) + "S" * (stride + 1)
    start, target = cells.index("Y"), cells.index("T")
    offsets = {each.value[0] * stride + each.value[1]: each.value for each in Direction}
    unreached = [cell in "EBT" for cell in cells]
    entered_by = [0] * len(cells)

    now = [start]
    next_turn: list[int] = []
    while unreached[target]:
        if not now and not next_turn:
            return None
        after_a_shot: list[int] = []
        for cell in now:
            for offset in offsets:
                if unreached[near := cell + offset]:
                    unreached[near] = False
                    entered_by[near] = offset
                    (after_a_shot if cells[near] == "B" else next_turn).append(near)
        now, next_turn = next_turn, after_a_shot

    moves = []
    while target != start:
        moves.append(offsets[entered_by[target]])
        target -= entered_by[target]
    return moves[::-1]


class _Battlefield:
    def __init__(self, grid: GridMap) -> None:
        self.cells = [list(row) for row in grid.rows]
        # Walls by row and by column, so that a shot's flight is one search of a byte string.
        self._rows = [bytearray(cell in "BS" for cell in row) for row in grid.rows]
        self._columns = [bytearray(column) for column in zip(*self._rows, strict=True)]

    def shoot(self, origin: Cell, down: int, across: int) -> None:
        row, column = origin
        if across:
            line = self._rows[row]
            column = line.find(1, column) if across > 0 else line.rfind(1, 0, column)
        else:
            line = self._columns[column]
            row = line.find(1, row) if down > 0 else line.rfind(1, 0, row)
        if row >= 0 and column >= 0 and self.cells[row][column] == "B":
            self.cells[row][column] = "E"
            self._rows[row][column] = self._columns[column][row] = 0


def replay(grid: GridMap, steps: Sequence[Step]) -> str:
    field = _Battlefield(grid)
    height, width = grid.height, grid.width
    tank, target = grid.find("Y"), grid.find("T")
    for number, step in enumerate(steps, 1):
        if tank == target:
            raise _illegal(number, _ALREADY_THERE, tank)
        if step.is_shot:
            field.shoot(tank, *step.direction.value)
            continue
        row, column = ahead = step.direction.beside(tank)
        if not (0 <= row < height and 0 <= column < width):
            raise _illegal(number, _OFF_THE_MAP, tank)
        if reason := _BLOCKED.get(field.cells[row][column]):
            raise _illegal(number, reason, ahead)
        tank = ahead
    if tank != target:
        raise _illegal(None, _STOPS_SHORT, tank)
    return str(len(steps))


def _illegal(step: int | None, reason: Wording, cell: Cell) -> IllegalRouteError:
    return IllegalRouteError(step, reason.format(row=cell[0] + 1, column=cell[1] + 1))
