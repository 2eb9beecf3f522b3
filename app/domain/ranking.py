"""Ranks a contest by ICPC or IOI rules. docs/contests.md states them."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from app.domain.verdicts import Verdict

PENALTY_MINUTES = 20
MINUTE = timedelta(minutes=1)
FULL_SCORE = 100

# Orders submissions: the time since their author's start, and then the id.
Turn = tuple[timedelta, int]
# Each subtask's name and the most that it adds to a score.
Layout = tuple[tuple[str, float], ...]


class Rules(StrEnum):
    ICPC = "icpc"
    IOI = "ioi"


class Naming(StrEnum):
    """What a scoreboard calls a student before their classmates."""

    USERNAMES = "usernames"
    NAMES = "names"
    ALIASES = "aliases"


class Run(NamedTuple):
    """A submission that a contest counts."""

    id: int
    arrived_at: datetime
    # None while it is not judged, or must not be shown.
    verdict: Verdict | None = None
    # From 0 to 100, as are the sums of `layout` and of `subtask_scores`.
    score: float = 0
    layout: Layout = ()
    subtask_scores: tuple[float, ...] = ()

    def veiled(self) -> "Run":
        return Run(self.id, self.arrived_at)


class Cell(NamedTuple):
    """One student's one problem."""

    # Judged ones, up to and with the solve.
    attempts: int = 0
    pending: int = 0
    # Of the solve.
    minute: int | None = None
    score: float = 0
    first: bool = False

    @property
    def solved(self) -> bool:
        return self.minute is not None


class Result(NamedTuple):
    cell: Cell = Cell()
    solve: Turn | None = None
    earliest_pending: Turn | None = None


class Line(NamedTuple):
    """One student's results, before they are compared with anybody's."""

    results: tuple[Result, ...]
    cells: tuple[Cell, ...]
    solved: int
    penalty: int
    score: float
    # The least is the best, and equal ones share a rank.
    merit: tuple[float, ...]


def result_of(
    runs: Iterable[Run], start: datetime, rules: Rules, points: float, *, partial_credit: bool
) -> Result:
    """`runs` are in the order of their arrival. Nothing after a solve is looked at."""
    attempts, best = 0, 0.0
    pending: list[Turn] = []
    subtasks: dict[Layout, tuple[float, ...]] = {}
    for run in runs:
        turn = run.arrived_at - start, run.id
        if run.verdict in (None, Verdict.JE):
            pending.append(turn)
        elif run.verdict is not Verdict.CE:
            attempts += 1
            if rules is Rules.IOI and partial_credit:
                earlier = subtasks.get(run.layout, run.subtask_scores)
                subtasks[run.layout] = tuple(map(max, earlier, run.subtask_scores))
                best = max(best, run.score, round(sum(subtasks[run.layout]), 6))
            elif rules is Rules.IOI or run.verdict is Verdict.AC:
                best = FULL_SCORE if run.score >= FULL_SCORE else 0
            if best >= FULL_SCORE:
                cell = Cell(attempts, len(pending), turn[0] // MINUTE, points)
                return Result(cell, turn, min(pending, default=None))
    cell = Cell(attempts, len(pending), None, round(best * (points / FULL_SCORE), 2))
    return Result(cell, None, min(pending, default=None))


def line_of(results: Sequence[Result], rules: Rules) -> Line:
    cells = tuple(each.cell for each in results)
    minutes = sorted((each.minute for each in cells if each.minute is not None), reverse=True)
    score = round(sum(each.score for each in cells), 2)
    if rules is Rules.IOI:
        return Line(tuple(results), cells, len(minutes), 0, score, (-score,))
    rejections = sum(each.attempts - 1 for each in cells if each.solved)
    penalty = sum(minutes) + PENALTY_MINUTES * rejections
    merit = (-len(minutes), penalty, *minutes[:1])
    return Line(tuple(results), cells, len(minutes), penalty, score, merit)


def ranks(lines: Sequence[Line]) -> list[int]:
    """Of lines that are sorted by merit: 1, 2, 2, 4."""
    first: dict[tuple[float, ...], int] = {}
    return [first.setdefault(line.merit, place) for place, line in enumerate(lines, 1)]


def first_solver(results: Sequence[Result]) -> int | None:
    """The index of the first to solve a problem. None while another's earlier run is pending."""
    solves = [(each.solve, index) for index, each in enumerate(results) if each.solve]
    if not solves:
        return None
    turn, solver = min(solves)
    is_open = any(
        each.earliest_pending and each.earliest_pending < turn and index != solver
        for index, each in enumerate(results)
    )
    return None if is_open else solver
