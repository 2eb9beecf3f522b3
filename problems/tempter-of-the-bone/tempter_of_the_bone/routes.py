"""Walks that prove a YES."""

from collections.abc import Sequence
from itertools import pairwise

from app.domain.grid import GridMap
from app.domain.routes import Cell, Direction, IllegalRouteError, Leg, Route, Step
from app.domain.wording import Wording

from .solver import find_walk

_NO_SHOTS = Wording(
    "The dog at row {row}, column {column} cannot shoot: it can only step U, D, L or R.",
    "第 {row} 行第 {column} 列的小狗不能射击，只能按 U、D、L、R 移动。",
)
_OFF_THE_MAP = Wording(
    "The dog would leave the map from row {row}, column {column}.",
    "小狗会从第 {row} 行第 {column} 列走出地图。",
)
_WALL = Wording(
    "The dog cannot enter the wall at row {row}, column {column}.",
    "第 {row} 行第 {column} 列是墙，小狗不能进入。",
)
_FALLEN_AWAY = Wording(
    "The dog has been at row {row}, column {column} before, and that cell has fallen away.",
    "小狗已经走过第 {row} 行第 {column} 列，那一格已经塌陷了。",
)
_TOO_EARLY = Wording(
    "The door at row {row}, column {column} is still shut: it opens at second {time}.",
    "第 {row} 行第 {column} 列的门还没有开，它在第 {time} 秒才打开。",
)
_TOO_LATE = Wording(
    "The walk must end at second {time}, but it goes on from row {row}, column {column}.",
    "小狗必须在第 {time} 秒停下，却还要从第 {row} 行第 {column} 列继续走。",
)
_STOPS_SHORT = Wording(
    "The walk ends at row {row}, column {column}, which is not the door.",
    "小狗最后停在第 {row} 行第 {column} 列，那里不是门。",
)


def best_route(grid: GridMap) -> Route | None:
    walk = find_walk(grid)
    if walk is None:
        return None
    return tuple(
        Leg(Step(Direction((end[0] - origin[0], end[1] - origin[1]))), origin, end)
        for origin, end in pairwise(walk)
    )


def replay(grid: GridMap, steps: Sequence[Step]) -> str:
    (time,) = grid.parameters

    def illegal(step: int | None, reason: Wording, cell: Cell) -> IllegalRouteError:
        filled = reason.format(row=cell[0] + 1, column=cell[1] + 1, time=time)
        return IllegalRouteError(step, filled)

    dog, door = grid.find("S"), grid.find("D")
    visited = {dog}
    for number, step in enumerate(steps, 1):
        if number > time:
            raise illegal(number, _TOO_LATE, dog)
        if step.is_shot:
            raise illegal(number, _NO_SHOTS, dog)
        row, column = ahead = step.direction.beside(dog)
        if not (0 <= row < grid.height and 0 <= column < grid.width):
            raise illegal(number, _OFF_THE_MAP, dog)
        if grid.rows[row][column] == "X":
            raise illegal(number, _WALL, ahead)
        if ahead in visited:
            raise illegal(number, _FALLEN_AWAY, ahead)
        if ahead == door and number < time:
            raise illegal(number, _TOO_EARLY, ahead)
        visited.add(dog := ahead)
    if dog != door:
        raise illegal(None, _STOPS_SHORT, dog)
    return "YES"
