"""The two queries behind every score.

Both take `user_ids`, `problem_ids` and the three times of a `Window`. A student's first page runs
them for each assignment, and building one costs more than running it, so they are built once.
"""

from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, exists, func, or_, select, true

from app.db.models import Case, CaseOutcome, Judging, Problem, Revision, Submission, User
from app.db.models.assignments import IS_JUDGE_ERROR, Assignment
from app.db.planning import without_index
from app.domain.submissions import SubmissionKind
from app.domain.verdicts import Verdict

FULL_MARKS = 100

Query = Select[*tuple[Any, ...]]


class Kinds(NamedTuple):
    """Which submissions an assignment counts."""

    source: bool
    answers: bool
    personal_maps: bool

    @classmethod
    def of(cls, assignment: Assignment) -> "Kinds":
        return cls(assignment.accepts_source, assignment.accepts_answers, assignment.personal_maps)


@cache
def tallies(kinds: Kinds) -> Query:
    """For each user and problem: their ids; how many attempts there are, are pending and are JE;
    and the best that was on time, as `_describing` it.
    """
    theirs = (
        select(Submission.id)
        .where(Submission.user_id == User.id, Submission.problem_id == Problem.id)
        .where(Submission.created_at >= bindparam("opens_at"))
        .where(Submission.created_at <= bindparam("closes_at"))
        .correlate(User, Problem)
    )
    # One index goes by kind and time, the other by score and time.
    by_time = theirs.where(*_is_counted(kinds))
    by_score = theirs.where(*map(without_index, _is_counted(kinds)))
    counts = [
        by_time,
        by_score.where(Submission.score.is_(None)),
        by_score.where(IS_JUDGE_ERROR),
    ]
    on_time = (Submission.created_at <= bindparam("due_at"), Submission.verdict != Verdict.JE)
    newest = Submission.created_at.desc()
    full_marks = by_score.where(*on_time, Submission.score == FULL_MARKS).order_by(newest)
    # The sum keeps SQLite from reading the whole term in the order of the scores.
    any_marks = by_time.where(*on_time).order_by((Submission.score + 0).desc(), newest)
    best_id = func.coalesce(*(each.limit(1).scalar_subquery() for each in (full_marks, any_marks)))
    cells = (
        select(best_id.label("best_id"), User.id, Problem.id)
        .add_columns(*(each.with_only_columns(func.count()).scalar_subquery() for each in counts))
        .join_from(User, Problem, true())
        .where(User.id.in_(bindparam("user_ids")), Problem.id.in_(bindparam("problem_ids")))
        # Keeps PostgreSQL from merging the two, which makes it hash every submission.
        .offset(0)
        .subquery()
    )
    found_id, *ids_and_counts = cells.c
    return (
        select(*ids_and_counts, *_describing())
        .outerjoin_from(cells, Submission, Submission.id == found_id)
        .outerjoin(Submission.current_judging)
    )


@cache
def late(kinds: Kinds) -> Query:
    """Each late attempt that has a score: its user's id, and what is `_describing` it."""
    return (
        select(Submission.user_id, *_describing())
        .join(Submission.current_judging)
        .where(Submission.user_id.in_(bindparam("user_ids")))
        .where(Submission.problem_id.in_(bindparam("problem_ids")))
        .where(Submission.created_at >= bindparam("opens_at"))
        .where(Submission.created_at > bindparam("due_at"))
        .where(Submission.created_at <= bindparam("closes_at"))
        .where(Submission.verdict != Verdict.JE, *_is_counted(kinds))
    )


def _describing() -> tuple[Any, ...]:
    """Its id, score and time, and whether its problem has changed since its `Judging`."""
    current = select(Revision.id).where(Revision.problem_id == Submission.problem_id)
    newest = current.order_by(Revision.number.desc()).limit(1).scalar_subquery()
    return Submission.id, Submission.score, Submission.created_at, Judging.revision_id != newest


def _is_counted(kinds: Kinds) -> list[ColumnElement[bool]]:
    accepted = {SubmissionKind.SOURCE: kinds.source, SubmissionKind.ANSWERS: kinds.answers}
    conditions: list[ColumnElement[bool]] = [
        Submission.kind.in_([kind for kind, counts in accepted.items() if counts])
    ]
    if kinds.answers and kinds.personal_maps:
        conditions.append(or_(Submission.kind == SubmissionKind.SOURCE, _may_be_on_personal_maps()))
    return conditions


def _may_be_on_personal_maps() -> ColumnElement[bool]:
    """Leaves out answers to shared maps, as from before personal maps were turned on."""
    graded_on_them = exists().where(
        CaseOutcome.judging_id == Submission.current_judging_id,
        CaseOutcome.position == 0,
        Case.id == CaseOutcome.case_id,
        Case.owner_id.is_not(None),
    )
    return or_(Submission.verdict.is_(None), Submission.verdict == Verdict.JE, graded_on_them)
