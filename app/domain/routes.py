"""A way across a map. What is legal is each problem's own knowledge."""

from dataclasses import dataclass
from enum import Enum

from app.domain.wording import Wording

# Row and column, from 0. People are shown them from 1.
Cell = tuple[int, int]


class Direction(Enum):
    UP = (-1, 0)
    DOWN = (1, 0)
    LEFT = (0, -1)
    RIGHT = (0, 1)

    def beside(self, cell: Cell) -> Cell:
        return cell[0] + self.value[0], cell[1] + self.value[1]


@dataclass(frozen=True)
class Step:
    direction: Direction
    # Aimed that way without moving.
    is_shot: bool = False

    def __str__(self) -> str:
        return ("S" if self.is_shot else "") + self.direction.name[0]


@dataclass(frozen=True)
class Leg:
    """A step as it was carried out."""

    step: Step
    origin: Cell
    # Where a move ends, or the cell that a shot hits.
    end: Cell


Route = tuple[Leg, ...]


class IllegalRouteError(Exception):
    """`step` counts from 1. It is None if every step is legal but the route ends wrongly."""

    def __init__(self, step: int | None, reason: Wording) -> None:
        super().__init__(reason.en)
        self.step = step
        self.reason = reason
