"""Works out what students have earned in an assignment, from their submissions.

Of the submissions with one raw score, the earliest is the least late. So the database needs to
give only one row for each student and raw score, and does no arithmetic on times.

A student's first page runs these queries for each problem of the term, and building one costs
more than running it. So they are built once, with parameters.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import (
    CTE,
    ColumnElement,
    Select,
    and_,
    bindparam,
    column,
    exists,
    func,
    or_,
    select,
    true,
    values,
)
from sqlalchemy.orm import Session, aliased

from app.db.models import Case, CaseOutcome, Judging, Problem, Revision, Submission
from app.db.models.assignments import Assignment
from app.domain.deadlines import Window, after_penalty
from app.domain.submissions import SubmissionKind
from app.domain.verdicts import Verdict
from app.services.assignment_views import ScoreView
from app.services.enrolment import Member

POINTS_PER_PROBLEM = 100
# Keeps a statement's parameters within every database's limit.
STUDENTS_PER_QUERY = 1000
# What picks the submission that counts. The time is the last that is no more days late.
_EARNED = (Submission.user_id, Submission.score, Submission.created_at)


class _Kinds(NamedTuple):
    """Which submissions an assignment counts."""

    source: bool
    answers: bool
    personal_maps: bool

    @classmethod
    def of(cls, assignment: Assignment) -> "_Kinds":
        return cls(assignment.accepts_source, assignment.accepts_answers, assignment.personal_maps)


class _Group(NamedTuple):
    """One student's attempts that have the same raw score."""

    raw_score: float | None
    attempts: int
    # Those with a verdict other than JE.
    judged: int
    earliest_judged: datetime | None


def scores_of(
    session: Session, assignment: Assignment, members: Sequence[Member]
) -> dict[int, list[ScoreView]]:
    """By user id, each list in the order of the assignment's problems."""
    rows: dict[int, list[ScoreView]] = {member.user.id: [] for member in members}
    for start in range(0, len(members), STUDENTS_PER_QUERY):
        windows = {each.user.id: each.window for each in members[start:][:STUDENTS_PER_QUERY]}
        for entry in assignment.problems:
            cells = _best_scores(session, assignment, entry.problem, windows)
            _name_submissions(session, assignment, entry.problem, windows, cells)
            for user_id, cell in cells.items():
                cell.score = round(cell.score, 2)
                cell.raw_score = cell.raw_score and round(cell.raw_score, 2)
                rows[user_id].append(cell)
    return rows


def total_of(scores: Iterable[float]) -> float:
    """Of rounded scores, so that a row adds up as it is shown."""
    return round(sum(scores), 2)


def _best_scores(
    session: Session, assignment: Assignment, problem: Problem, windows: dict[int, Window]
) -> dict[int, ScoreView]:
    by_closing: defaultdict[datetime, list[int]] = defaultdict(list)
    for user_id, window in windows.items():
        by_closing[window.closes_at].append(user_id)
    query, scope = _by_raw_score(_Kinds.of(assignment)), _scope(assignment, problem)
    groups: dict[int, list[_Group]] = {user_id: [] for user_id in windows}
    for closes_at, user_ids in by_closing.items():
        given = scope | {"user_ids": user_ids, "closes_at": closes_at}
        for user_id, *group in session.connection().execute(query, given).all():
            groups[user_id].append(_Group._make(group))
    percent = assignment.late_penalty_percent_per_day
    return {each: _cell(problem, groups[each], windows[each], percent) for each in windows}


@cache
def _by_raw_score(kinds: _Kinds) -> Select[*tuple[Any, ...]]:
    is_judged = Submission.verdict != Verdict.JE
    return (
        select(
            Submission.user_id,
            Submission.score,
            func.count(),
            func.count().filter(is_judged),
            func.min(Submission.created_at).filter(is_judged),
        )
        .where(
            _is_attempt(kinds),
            Submission.user_id.in_(bindparam("user_ids")),
            Submission.created_at <= bindparam("closes_at"),
        )
        .group_by(Submission.user_id, Submission.score)
    )


def _cell(problem: Problem, groups: list[_Group], window: Window, percent: float) -> ScoreView:
    attempts = sum(group.attempts for group in groups)
    pending = sum(group.attempts for group in groups if group.raw_score is None)
    cell = ScoreView(
        problem=problem.slug,
        attempts=attempts,
        pending=pending,
        judge_errors=attempts - pending - sum(group.judged for group in groups),
    )
    earliest = {
        group.raw_score: group.earliest_judged
        for group in groups
        if group.earliest_judged and group.raw_score is not None
    }
    candidates = []
    for raw in sorted(earliest, reverse=True):
        days = window.late_days(earliest[raw])
        candidates.append((after_penalty(raw, days, percent), -days, raw))
        if not days:
            break  # no lower score can beat one that is on time
    if candidates:
        score, timeliness, cell.raw_score = max(candidates)
        cell.score, cell.late_days = score, -timeliness
    return cell


def _name_submissions(
    session: Session,
    assignment: Assignment,
    problem: Problem,
    windows: dict[int, Window],
    cells: dict[int, ScoreView],
) -> None:
    """The newest of equal ones counts: earning a score again clears `older_revision`."""
    earned = [
        (user_id, cell.raw_score, windows[user_id].last_moment_of(cell.late_days))
        for user_id, cell in cells.items()
        if cell.raw_score is not None
    ]
    if not earned:
        return
    kinds, given = _Kinds.of(assignment), _scope(assignment, problem)
    if len(earned) == 1:
        query = _counting_for_one(kinds)
        given |= {each.key: value for each, value in zip(_EARNED, earned[0], strict=True)}
    else:
        best = values(*(column(each.key, each.type) for each in _EARNED)).data(earned)
        query = _counting(kinds, best.cte("best"))
    for user_id, submission_id, created_at, is_older in session.connection().execute(query, given):
        cell = cells[user_id]
        cell.submission_id, cell.submitted_at = submission_id, created_at
        cell.older_revision = is_older


@cache
def _counting_for_one(kinds: _Kinds) -> Select[*tuple[Any, ...]]:
    best = select(*(bindparam(each.key, type_=each.type).label(each.key) for each in _EARNED))
    return _counting(kinds, best.cte("best"))


def _counting(kinds: _Kinds, best: CTE) -> Select[*tuple[Any, ...]]:
    newest = (
        select(Submission.id)
        .where(
            _is_attempt(kinds),
            Submission.verdict != Verdict.JE,
            Submission.user_id == best.c.user_id,
            Submission.score == best.c.score,
            Submission.created_at <= best.c.created_at,
        )
        .order_by(Submission.created_at.desc())
        .limit(1)
    )
    chosen = aliased(Submission)
    current = select(Revision.id).where(Revision.problem_id == bindparam("problem_id"))
    is_older = (
        Judging.revision_id != current.order_by(Revision.number.desc()).limit(1).scalar_subquery()
    )
    return (
        select(chosen.user_id, chosen.id, chosen.created_at, is_older)
        .join(Judging, Judging.id == chosen.current_judging_id)
        .where(chosen.id.in_(select(newest.scalar_subquery()).select_from(best)))
    )


def _scope(assignment: Assignment, problem: Problem) -> dict[str, object]:
    """The parameters of `_is_attempt`."""
    return {"problem_id": problem.id, "opens_at": assignment.opens_at}


def _is_attempt(kinds: _Kinds) -> ColumnElement[bool]:
    """All but the closing time, which is each student's own."""
    counted = []
    if kinds.source:
        counted.append(Submission.kind == SubmissionKind.SOURCE)
    if kinds.answers:
        on_right_maps = _may_be_on_personal_maps() if kinds.personal_maps else true()
        counted.append(and_(Submission.kind == SubmissionKind.ANSWERS, on_right_maps))
    return and_(
        Submission.problem_id == bindparam("problem_id"),
        Submission.created_at >= bindparam("opens_at"),
        or_(*counted),
    )


def _may_be_on_personal_maps() -> ColumnElement[bool]:
    """Leaves out answers to shared maps, as from before personal maps were turned on."""
    graded_on_them = exists().where(
        CaseOutcome.judging_id == Submission.current_judging_id,
        CaseOutcome.position == 0,
        Case.id == CaseOutcome.case_id,
        Case.owner_id.is_not(None),
    )
    return or_(Submission.verdict.is_(None), Submission.verdict == Verdict.JE, graded_on_them)
