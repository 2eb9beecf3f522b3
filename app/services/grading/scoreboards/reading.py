"""Decides who reads a scoreboard, and which: the true one or the public one."""

import time
from dataclasses import dataclass
from functools import lru_cache

from app.db.base import now
from app.db.models.assignments import Assignment
from app.domain.errors import NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.ranking import Cell
from app.services.core.context import Context
from app.services.courses.enrolment import Member
from app.services.grading import assignments
from app.services.grading.scoreboards import boards, keeping
from app.services.grading.scoreboards.boards import Board, Row, Sight
from app.services.grading.scoreboards.standings import Standings
from app.services.grading.scoreboards.views import CellView, RowView, SummaryView
from app.services.problems import availability


@dataclass(frozen=True)
class Reading:
    """A scoreboard as one person gets it."""

    contest: Assignment
    board: Board
    summary: SummaryView
    own: Row | None


def read(
    context: Context,
    actor: Actor,
    slug: str,
    *,
    public: bool = False,
    may_lag: bool = False,
    asked_at: float | None = None,
) -> Reading:
    """Staff get the true board unless they ask for the `public` one.

    `may_lag` is for a page that asks again and again. `asked_at` is by time.monotonic.
    """
    try:
        standings = keeping.current(
            context.database, actor, slug, asked_at or time.monotonic(), may_lag=may_lag
        )
    except NotFoundError:
        # Only one who has the assignment may learn that it has no scoreboard.
        assignments.get_assignment(context, actor, slug)
        raise
    contest, member = standings.contest, standings.members.get(actor.id)
    is_staff = actor.may(Permission.VIEW_GRADES)
    if not ((is_staff or member) and actor.restrictions.allows_assignment(contest.id)):
        raise assignments.missing(slug)
    if refusal := actor.restrictions.barred.get(contest.id):
        raise refusal
    is_true = is_staff and not public
    sight = Sight(
        is_true,
        _sees_problems(context, actor, contest, member),
        actor.section_limit if is_true else frozenset(),
        "zh" if actor.language == "zh" else "en",
    )
    board = boards.board_of(standings, sight)
    own = boards.own_row(board, standings.contestants[actor.id]) if member else None
    return Reading(contest, board, _summary(standings, board, own, is_true=is_true), own)


def row_view(board: Board, row: Row) -> RowView:
    return RowView.model_validate(row._asdict() | {"cells": _cell_views(board.slugs, row.cells)})


@lru_cache(maxsize=2048)
def _cell_views(slugs: tuple[str, ...], cells: tuple[Cell, ...]) -> list[CellView]:
    """Few rows change from one board to the next."""
    return [
        CellView(problem=slug, solved=cell.solved, **cell._asdict())
        for slug, cell in zip(slugs, cells, strict=True)
    ]


def _sees_problems(
    context: Context, actor: Actor, contest: Assignment, member: Member | None
) -> bool:
    """All of them, or the board has no columns."""
    if assignments.is_withheld(actor, contest):
        return False
    problem_ids = {entry.problem_id for entry in contest.problems}
    if member:
        if assignments.is_kept_from(actor, contest, member):
            return False
        # The two usual cases need no query.
        if not member.has_begun(now()) and now() <= member.window.closes_at:
            return False
        if member.has_begun(now()) and not member.moved:
            return problem_ids.isdisjoint(actor.restrictions.barred_problems)
    with context.database.read() as session:
        return availability.visible_among(session, actor, problem_ids) == problem_ids


def _summary(standings: Standings, board: Board, own: Row | None, *, is_true: bool) -> SummaryView:
    contest = standings.contest
    return SummaryView.model_construct(
        rules=board.rules,
        view="true" if is_true else "public",
        problems=list(board.columns),
        frozen=standings.is_frozen,
        withheld=contest.withhold_results and contest.awaits_release,
        frozen_cells=standings.frozen_cells,
        steps=len(standings.steps),
        last_revealed=board.last,
        next_to_reveal=board.following,
        competing=standings.competing,
        own=own and row_view(board, own),
    )
