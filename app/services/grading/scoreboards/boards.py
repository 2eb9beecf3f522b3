"""Puts standings in order, as one kind of reader may see them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import NamedTuple

from app.domain import ranking
from app.domain.ranking import Cell, Line, Rules
from app.services.grading.scoreboards.standings import Contestant, Standings
from app.services.grading.scoreboards.views import ColumnView, RevealPlace
from app.services.problems import catalog


class Sight(NamedTuple):
    """Readers with the same sight share one board, and no others do."""

    is_true: bool = False
    with_problems: bool = True
    # An assistant's. With none, all.
    sections: frozenset[str] = frozenset()
    language: str = "en"


class Row(NamedTuple):
    rank: int
    user: str
    name: str
    solved: int
    penalty: int
    score: float
    cells: tuple[Cell, ...]


@dataclass(frozen=True, eq=False)
class Board:
    """It stays the same object while it does not change, so it can be a cache's key."""

    rules: Rules
    columns: Sequence[ColumnView]
    # By user id, from the top.
    rows: dict[int, Row]
    # The cell that the reveal showed last, and the one that it shows next.
    last: RevealPlace | None = None
    following: RevealPlace | None = None

    @cached_property
    def slugs(self) -> tuple[str, ...]:
        return tuple(each.problem for each in self.columns)


def board_of(standings: Standings, sight: Sight) -> Board:
    board: Board | None = standings.memo.get(sight)
    return board or standings.memo.setdefault(sight, _board(standings, sight))


def next_to_reveal(standings: Standings) -> tuple[Contestant, int] | None:
    """As ICPC's resolver does: the lowest row with a frozen cell, and its leftmost one's column."""
    waiting = [each for each in standings.contestants.values() if each.frozen]
    lowest = max(waiting, key=_public_order, default=None)
    return (lowest, min(lowest.frozen)) if lowest else None


def own_row(board: Board, contestant: Contestant) -> Row:
    """Their own results, with the rank and the first solves that everybody sees."""
    row, line = board.rows[contestant.id], contestant.own
    cells = tuple(
        shown if shown.solved else own for shown, own in zip(row.cells, line.cells, strict=False)
    )
    return Row(row.rank, row.user, row.name, line.solved, line.penalty, line.score, cells)


def _public_order(each: Contestant) -> tuple[object, ...]:
    """Ties stand in the order of what is shown, or the order would tell the user names."""
    return each.public.merit, each.public_name, each.public_user


def _true_order(each: Contestant) -> tuple[object, ...]:
    return each.true.merit, each.facts.username


def _board(standings: Standings, sight: Sight) -> Board:
    order = _true_order if sight.is_true else _public_order
    people = sorted(standings.contestants.values(), key=order)
    lines = [each.true if sight.is_true else each.public for each in people]
    cells = _with_first_solves(lines) if sight.with_problems else [()] * len(lines)
    rows = {}
    for each, line, rank, own in zip(people, lines, ranking.ranks(lines), cells, strict=True):
        facts = each.facts
        user = facts.username if sight.is_true else each.public_user
        name = facts.name if sight.is_true else each.public_name
        if not sight.sections or sight.sections.intersection(facts.sections):
            rows[each.id] = Row(rank, user, name, line.solved, line.penalty, line.score, own)
    if not sight.with_problems:
        return Board(standings.terms.rules, [], rows)
    columns = _columns(standings, cells, sight.language)
    if sight.is_true or not standings.steps:
        return Board(standings.terms.rules, columns, rows)
    return Board(standings.terms.rules, columns, rows, *_reveal_places(standings, rows, columns))


def _with_first_solves(lines: Sequence[Line]) -> list[tuple[Cell, ...]]:
    cells = [line.cells for line in lines]
    for column, results in enumerate(zip(*(line.results for line in lines), strict=True)):
        if (solver := ranking.first_solver(results)) is not None:
            own = list(cells[solver])
            own[column] = own[column]._replace(first=True)
            cells[solver] = tuple(own)
    return cells


def _columns(
    standings: Standings, cells: Sequence[tuple[Cell, ...]], language: str
) -> list[ColumnView]:
    entries = standings.contest.problems
    return [
        ColumnView(
            label=ascii_uppercase[at] if len(entries) <= len(ascii_uppercase) else str(at + 1),
            problem=entry.problem.slug,
            title=catalog.title_of(entry.problem, language),
            points=entry.points,
            solved=sum(own[at].minute is not None for own in cells),
        )
        for at, entry in enumerate(entries)
    ]


def _reveal_places(
    standings: Standings, rows: dict[int, Row], columns: Sequence[ColumnView]
) -> tuple[RevealPlace | None, RevealPlace | None]:
    def place(user_id: int, column: int) -> RevealPlace:
        row = rows[user_id]
        return RevealPlace(user=row.user, name=row.name, rank=row.rank, label=columns[column].label)

    problem_ids = [problem_id for problem_id, _ in standings.terms.problems]
    _, user_id, problem_id = standings.steps[-1]
    last = None
    if user_id in rows and problem_id in problem_ids:
        last = place(user_id, problem_ids.index(problem_id))
    following = next_to_reveal(standings)
    return last, place(following[0].id, following[1]) if following else None
