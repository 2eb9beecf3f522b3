"""The types that the code in a problem folder is written against."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from random import Random
from typing import Protocol

from app.domain.cases import Visibility
from app.domain.grid import GridMap
from app.domain.routes import Route, Step
from app.domain.wording import Wording

# The line of output for one map, without its line end.
Solver = Callable[[GridMap], str]


@dataclass(frozen=True)
class Generator:
    """One kind of map. `make(rng, rows, columns)` is valid at any size that the problem allows."""

    kind: str
    description: str
    description_zh: str
    make: Callable[[Random, int, int], GridMap]


@dataclass(frozen=True)
class CasePlan:
    """A case that ships with the problem. Its `Random` is seeded by the installation's secret."""

    name: str
    visibility: Visibility
    make: Callable[[Random], list[GridMap]]


@dataclass(frozen=True)
class Mistake:
    """A mistake that students make. `hint` names it without giving the solution."""

    code: str
    hint: Wording
    # Fresh maps on which it is likely to show, for a mistake that random small maps seldom show.
    # They must not come from the code that plans hidden cases with fixed shapes.
    exposed_by: Callable[[Random], list[GridMap]] | None = None


class Outcome(Enum):
    """What a model may predict for a map in place of a line of output."""

    # A line other than the right one, and the same line wherever this is predicted.
    SOME_OTHER_LINE = auto()
    # A crash, or far too much time. Nothing more is predicted for that input.
    FAILURE = auto()


@dataclass(frozen=True)
class Model:
    """Imitates a program that makes exactly these mistakes.

    `answers` gets all maps of one input, so that it can carry state from one to the next. It yields
    for each map in turn, and lazily: most models are dropped at their first answer.
    """

    codes: frozenset[str]
    answers: Callable[[Sequence[GridMap]], Iterable[str | Outcome]]


class RouteRules(Protocol):
    """A folder's routes.py."""

    def best_route(self, grid: GridMap) -> Route | None:
        """A route that proves the reference's answer, or None if that answer has none."""

    def replay(self, grid: GridMap, steps: Sequence[Step]) -> str:
        """The answer that these steps would prove. Raises `IllegalRouteError`."""
