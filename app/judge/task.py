"""A problem as the judge needs it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.domain.cases import Visibility
from app.domain.limits import Limits
from app.judge.checking import Checker
from app.problems.folder import GridProblem


@dataclass(frozen=True)
class Case:
    id: int
    visibility: Visibility
    # Read when their turn comes, so that a problem's data is never all in memory.
    read_input: Callable[[], bytes]
    read_expected: Callable[[], bytes]


@dataclass(frozen=True)
class Task:
    limits: Limits
    checker: Checker
    cases: Sequence[Case]
    # With it, an answer may be a route.
    grid_problem: GridProblem | None = None
