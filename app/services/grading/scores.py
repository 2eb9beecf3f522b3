"""Works out what students have earned in an assignment, from their submissions.

The database counts the attempts and finds the best one that was on time. Late ones are read only
for those who lack full marks, so the database does no arithmetic on times.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection
from sqlalchemy.orm import Session

from app.db.models.assignments import Assignment
from app.domain.deadlines import Window, after_penalty
from app.services.courses.enrolment import Member
from app.services.grading import score_queries
from app.services.grading.assignment_views import ScoreView
from app.services.grading.score_queries import FULL_MARKS, CountedKinds

POINTS_PER_PROBLEM = FULL_MARKS
# Keeps a statement's parameters within every database's limit.
STUDENTS_PER_QUERY = 1000

# The ids of a user and a problem.
Place = tuple[int, int]


class _Attempt(NamedTuple):
    id: int
    raw_score: float
    created_at: datetime
    older_revision: bool


def scores_of(
    session: Session, assignment: Assignment, members: Sequence[Member]
) -> dict[int, list[ScoreView]]:
    """By user id, each list in the order of the assignment's problems."""
    alike: defaultdict[Window, list[int]] = defaultdict(list)
    for member in members:
        alike[member.window].append(member.user.id)
    cells: dict[Place, ScoreView] = {}
    for window, user_ids in alike.items():
        for start in range(0, len(user_ids), STUDENTS_PER_QUERY):
            some = user_ids[start:][:STUDENTS_PER_QUERY]
            cells |= _cells(session.connection(), assignment, window, some)
    problem_ids = [entry.problem_id for entry in assignment.problems]
    user_ids = [member.user.id for member in members]
    return {user_id: [cells[user_id, each] for each in problem_ids] for user_id in user_ids}


def total_of(scores: Iterable[float]) -> float:
    """Of rounded scores, so that a row adds up as it is shown."""
    return round(sum(scores), 2)


def _cells(
    connection: Connection, assignment: Assignment, window: Window, user_ids: list[int]
) -> dict[Place, ScoreView]:
    kinds = CountedKinds.of(assignment)
    slugs = {entry.problem_id: entry.problem.slug for entry in assignment.problems}
    given = vars(window) | {"user_ids": user_ids, "problem_ids": list(slugs)}
    tallies = connection.execute(score_queries.best_on_time(kinds), given).all()
    rivals: dict[Place, list[_Attempt]] = {}
    may_gain: defaultdict[int, list[int]] = defaultdict(list)
    for user_id, problem_id, attempts, _, _, *best in tallies:
        on_time = None if best[0] is None else _Attempt(*best)
        rivals[user_id, problem_id] = [on_time] if on_time else []
        if attempts and not (on_time and on_time.raw_score == FULL_MARKS):
            may_gain[problem_id].append(user_id)
    if window.due_at < window.closes_at:
        for problem_id, some in may_gain.items():
            asked = given | {"user_ids": some, "problem_ids": [problem_id]}
            for user_id, *late in connection.execute(
                score_queries.late_attempts(kinds), asked
            ).all():
                rivals[user_id, problem_id].append(_Attempt(*late))
    percent = assignment.late_penalty_percent_per_day
    return {
        (user_id, problem_id): ScoreView(
            problem=slugs[problem_id],
            attempts=attempts,
            pending=pending,
            judge_errors=judge_errors,
            **_earned(rivals[user_id, problem_id], window, percent),
        )
        for user_id, problem_id, attempts, pending, judge_errors, *_ in tallies
    }


def _earned(rivals: list[_Attempt], window: Window, percent: float) -> dict[str, Any]:
    """The newest of equal ones counts: earning a score again clears `older_revision`."""

    def merit(attempt: _Attempt) -> tuple[float, int, float, datetime, _Attempt]:
        raw, days = attempt.raw_score, window.late_days(attempt.created_at)
        return after_penalty(raw, days, percent), -days, raw, attempt.created_at, attempt

    if not rivals:
        return {}
    score, timeliness, raw_score, created_at, best = max(map(merit, rivals))
    return {
        "score": round(score, 2),
        "raw_score": round(raw_score, 2),
        "late_days": -timeliness,
        "submission_id": best.id,
        "submitted_at": created_at,
        "older_revision": best.older_revision,
    }
