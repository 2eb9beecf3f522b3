"""The two SQL queries behind every score. final_grades.py chooses among what they find.

An *attempt* is a submission that the assignment counts: of a kind and a language that it accepts,
and received between the student's opening and closing times, both included. A JE is an attempt
with no score.

Both queries take `user_ids`, `problem_ids`, `opens_at`, `due_at` and `closes_at`. Each is built
once for each `CountedKinds`, because building a query costs more than running it.
"""

from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, exists, func, or_, select, true

from app.db.models import Case, CaseOutcome, Judging, Problem, Revision, Submission, User
from app.db.models.assignments import IS_JUDGE_ERROR, Assignment
from app.db.planning import without_index
from app.domain.submissions import SubmissionKind
from app.domain.verdicts import Verdict

FULL_MARKS = 100

Query = Select[*tuple[Any, ...]]


class CountedKinds(NamedTuple):
    """Which submissions an assignment counts."""

    source: bool
    answers: bool
    personal_maps: bool
    # With none, all.
    languages: tuple[str, ...]

    @classmethod
    def of(cls, assignment: Assignment) -> "CountedKinds":
        kinds = assignment.accepts_source, assignment.accepts_answers
        return cls(*kinds, assignment.personal_maps, tuple(assignment.languages))


@lru_cache
def best_on_time(kinds: CountedKinds) -> Query:
    """One row for each student and problem, with or without attempts. Its columns:

    the two ids; the numbers of attempts, of those not yet judged, and of JEs; then the
    `_attempt_columns` of the highest score that was in by the due time, or nulls. Of equal scores
    the newest is taken.
    """
    in_window = (
        select(Submission.id)
        .where(Submission.user_id == User.id, Submission.problem_id == Problem.id)
        .where(Submission.created_at.between(bindparam("opens_at"), bindparam("closes_at")))
        .correlate(User, Problem)
    )
    # The same attempts twice, each steered to an index: by kind and time, or by score and time.
    by_time = in_window.where(*is_counted(kinds))
    by_score = in_window.where(*map(without_index, is_counted(kinds)))
    counts = [by_time, by_score.where(Submission.score.is_(None)), by_score.where(IS_JUDGE_ERROR)]
    on_time = (Submission.created_at <= bindparam("due_at"), Submission.verdict != Verdict.JE)
    newest = Submission.created_at.desc()
    # Most students have full marks, which one look-up finds. Only the others' attempts are sorted.
    full_marks = by_score.where(*on_time, Submission.score == FULL_MARKS).order_by(newest)
    # Without "+ 0", SQLite would read the whole term in the order of the scores.
    any_marks = by_time.where(*on_time).order_by((Submission.score + 0).desc(), newest)
    best_id = func.coalesce(*(each.limit(1).scalar_subquery() for each in (full_marks, any_marks)))
    cells = (
        select(best_id.label("best_id"), User.id, Problem.id)
        .add_columns(*(each.with_only_columns(func.count()).scalar_subquery() for each in counts))
        .join_from(User, Problem, true())
        .where(User.id.in_(bindparam("user_ids")), Problem.id.in_(bindparam("problem_ids")))
        # Keeps PostgreSQL from merging this into the outer query, and hashing every submission.
        .offset(0)
        .subquery()
    )
    found_id, *ids_and_counts = cells.c
    return (
        select(*ids_and_counts, *_attempt_columns())
        .outerjoin_from(cells, Submission, Submission.id == found_id)
        .outerjoin(Submission.current_judging)
    )


@lru_cache
def late_attempts(kinds: CountedKinds) -> Query:
    """One row for each judged attempt after the due time: the user's id and `_attempt_columns`."""
    return (
        select(Submission.user_id, *_attempt_columns())
        .join(Submission.current_judging)
        .where(Submission.user_id.in_(bindparam("user_ids")))
        .where(Submission.problem_id.in_(bindparam("problem_ids")))
        .where(Submission.created_at >= bindparam("opens_at"))
        .where(Submission.created_at > bindparam("due_at"))
        .where(Submission.created_at <= bindparam("closes_at"))
        .where(Submission.verdict != Verdict.JE, *is_counted(kinds))
    )


def _attempt_columns() -> tuple[Any, ...]:
    """An attempt's id, score and time, and whether it was judged on an older revision."""
    current = select(Revision.id).where(Revision.problem_id == Submission.problem_id)
    newest = current.order_by(Revision.number.desc()).limit(1).scalar_subquery()
    return Submission.id, Submission.score, Submission.created_at, Judging.revision_id != newest


def is_counted(kinds: CountedKinds) -> list[ColumnElement[bool]]:
    """SQL conditions: is this a kind of submission that the assignment accepts?"""
    accepted = {SubmissionKind.SOURCE: kinds.source, SubmissionKind.ANSWERS: kinds.answers}
    conditions: list[ColumnElement[bool]] = [
        Submission.kind.in_([kind for kind, counts in accepted.items() if counts])
    ]
    if kinds.languages:
        conditions.append(
            or_(Submission.language.is_(None), Submission.language.in_(kinds.languages))
        )
    if kinds.answers and kinds.personal_maps:
        conditions.append(or_(Submission.kind == SubmissionKind.SOURCE, may_be_on_personal_maps()))
    return conditions


def may_be_on_personal_maps() -> ColumnElement[bool]:
    """SQL condition: were these answers graded on personal maps, or is that not known yet?

    Answers to the shared maps, sent before personal maps were turned on, do not count.
    """
    graded_on_them = exists().where(
        CaseOutcome.judging_id == Submission.current_judging_id,
        CaseOutcome.position == 0,
        Case.id == CaseOutcome.case_id,
        Case.owner_id.is_not(None),
    )
    return or_(Submission.verdict.is_(None), Submission.verdict == Verdict.JE, graded_on_them)
