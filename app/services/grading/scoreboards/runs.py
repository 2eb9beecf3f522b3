"""Reads the submissions that a contest counts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from math import isclose
from typing import Any

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from app.db.models import Judging, Submission
from app.db.models.assignments import Assignment
from app.domain.ranking import FULL_SCORE, Layout, Rules, Run
from app.judge.rules import SECRET
from app.services.courses.enrolment import Member
from app.services.grading.score_queries import CountedKinds, is_counted
from app.services.grading.scores import STUDENTS_PER_QUERY, Place

# Changes with each submission of a student, each verdict and each rejudge.
Stamp = tuple[int | None, ...]


def stamps_of(session: Session, contest: Assignment, members: Iterable[Member]) -> dict[int, Stamp]:
    """By user id. Tells whose runs need to be read again."""
    query = select(
        Submission.user_id,
        func.count(),
        func.count(Submission.verdict),
        func.sum(Submission.current_judging_id),
    )
    query = query.where(*_may_count(contest, members)).group_by(Submission.user_id)
    return {row[0]: row[1:] for row in session.connection().execute(query)}


def runs_of(
    session: Session, contest: Assignment, members: Collection[Member]
) -> defaultdict[Place, list[Run]]:
    """In the order of arrival. Late work is left out."""
    found: defaultdict[Place, list[Run]] = defaultdict(list)
    if not members:
        return found
    windows = {member.user.id: member.counted for member in members}
    query = select(
        Submission.user_id,
        Submission.problem_id,
        Submission.id,
        Submission.created_at,
        Submission.verdict,
        Submission.score,
    ).where(*_may_count(contest, members), *is_counted(CountedKinds.of(contest)))
    if len(windows) <= STUDENTS_PER_QUERY:
        query = query.where(Submission.user_id.in_(windows))
    if is_ioi := contest.scoreboard is Rules.IOI:
        is_partial = (Submission.score > 0) & (Submission.score < FULL_SCORE)
        is_wanted = (Judging.id == Submission.current_judging_id) & is_partial
        query = query.add_columns(Judging.scoresheet).outerjoin(Judging, is_wanted)
    rows = session.connection().execute(query.order_by(Submission.created_at, Submission.id))
    for row in rows:
        user_id, problem_id, run_id, arrived_at, verdict, score = row[:6]
        window = windows.get(user_id)
        if window and window.opens_at <= arrived_at <= window.due_at:
            sheet = row.scoresheet if is_ioi else None
            subtasks = subtasks_of(sheet, score or 0) if sheet else ((), ())
            found[user_id, problem_id].append(
                Run(run_id, arrived_at, verdict, score or 0, *subtasks)
            )
    return found


def subtasks_of(sheet: Mapping[str, Any], score: float) -> tuple[Layout, tuple[float, ...]]:
    """The groups right under data/secret, if the score and its maximum are just their sums."""
    groups = [each for each in sheet["groups"] if each["name"].rpartition("/")[0] == SECRET]
    most = sheet.get("max_points")
    if not most or any(None in (each["points"], each["max_points"]) for each in groups):
        return (), ()
    layout = tuple((each["name"], each["max_points"] * FULL_SCORE / most) for each in groups)
    scores = tuple(each["points"] * FULL_SCORE / most for each in groups)
    adds_up = isclose(sum(scores), score, abs_tol=1e-6) and isclose(
        sum(worth for _, worth in layout), FULL_SCORE
    )
    return (layout, scores) if adds_up else ((), ())


def last_end(contest: Assignment, members: Iterable[Member]) -> datetime:
    return max((each.window.due_at for each in members), default=contest.due_at)


def _may_count(contest: Assignment, members: Iterable[Member]) -> list[ColumnElement[bool]]:
    return [
        Submission.problem_id.in_(entry.problem_id for entry in contest.problems),
        Submission.created_at.between(contest.opens_at, last_end(contest, members)),
    ]
