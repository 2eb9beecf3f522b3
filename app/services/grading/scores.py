"""Finds each student's attempts that could count, and says what one earns.

The database counts the attempts and finds the best one that was on time. Late ones are read only
for those who lack full marks, so the database does no arithmetic on times.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import Connection
from sqlalchemy.orm import Session

from app.db.models.assignments import Assignment
from app.domain.deadlines import Window, after_penalty
from app.services.courses.enrolment import Member
from app.services.grading import score_queries
from app.services.grading.score_queries import FULL_MARKS, CountedKinds

# Keeps a statement's parameters within every database's limit.
STUDENTS_PER_QUERY = 1000

# The ids of a user and a problem.
Place = tuple[int, int]


class Attempt(NamedTuple):
    id: int
    # From 0 to 100.
    score: float
    created_at: datetime
    older_revision: bool
    late_days: int = 0


class Tally(NamedTuple):
    """One student's attempts at one problem."""

    attempts: int
    pending: int
    judge_errors: int
    # The best that was on time, and each late one that beat or matched those before it.
    rivals: list[Attempt]


class Pricing(NamedTuple):
    """How an assignment turns a score from 0 to 100 into points."""

    partial_credit: bool
    percent_per_day: float
    # None if a late day has 24 hours.
    clock: ZoneInfo | None

    @classmethod
    def of(cls, assignment: Assignment, clock: ZoneInfo) -> "Pricing":
        own_clock = clock if assignment.calendar_days else None
        return cls(assignment.partial_credit, assignment.late_penalty_percent_per_day, own_clock)

    def points(self, worth: float, score: float, late_days: int = 0) -> float:
        """Not rounded. `late_days` are those that are not free."""
        credited = score if self.partial_credit or score >= FULL_MARKS else 0
        return after_penalty(credited, max(0, late_days), self.percent_per_day) * (
            worth / FULL_MARKS
        )

    def best(self, rivals: Sequence[Attempt], free_days: int) -> Attempt | None:
        """Of equal ones the least late, then the newest: earning a score again clears a flag."""
        if len(rivals) < 2:
            return rivals[0] if rivals else None

        def merit(attempt: Attempt) -> tuple[float, int, float, datetime]:
            earned = self.points(FULL_MARKS, attempt.score, attempt.late_days - free_days)
            return earned, -attempt.late_days, attempt.score, attempt.created_at

        return max(rivals, key=merit)


def tallies_of(
    session: Session, assignment: Assignment, members: Sequence[Member], clock: ZoneInfo | None
) -> dict[Place, Tally]:
    alike: defaultdict[Window, list[int]] = defaultdict(list)
    for member in members:
        alike[member.counted].append(member.user.id)
    tallies: dict[Place, Tally] = {}
    for window, user_ids in alike.items():
        for start in range(0, len(user_ids), STUDENTS_PER_QUERY):
            some = user_ids[start:][:STUDENTS_PER_QUERY]
            tallies |= _tallies(session.connection(), assignment, window, some, clock)
    return tallies


def total_of(scores: Iterable[float]) -> float:
    """Of rounded scores, so that a row adds up as it is shown."""
    return round(sum(scores), 2)


def _tallies(
    connection: Connection,
    assignment: Assignment,
    window: Window,
    user_ids: list[int],
    clock: ZoneInfo | None,
) -> dict[Place, Tally]:
    kinds = CountedKinds.of(assignment)
    problem_ids = [entry.problem_id for entry in assignment.problems]
    given = vars(window) | {"user_ids": user_ids, "problem_ids": problem_ids}
    tallies: dict[Place, Tally] = {}
    may_gain: defaultdict[int, list[int]] = defaultdict(list)
    for user_id, problem_id, attempts, pending, errors, *best in connection.execute(
        score_queries.best_on_time(kinds), given
    ).all():
        on_time = None if best[0] is None else Attempt(*best)
        tallies[user_id, problem_id] = Tally(
            attempts, pending, errors, [on_time] if on_time else []
        )
        if attempts and not (on_time and on_time.score == FULL_MARKS):
            may_gain[problem_id].append(user_id)
    for problem_id, some in may_gain.items() if window.due_at < window.closes_at else ():
        asked = given | {"user_ids": some, "problem_ids": [problem_id]}
        late = connection.execute(score_queries.late_attempts(kinds), asked).all()
        for user_id, *attempt in sorted(late, key=lambda row: row.created_at):
            rivals = tallies[user_id, problem_id].rivals
            if not rivals or attempt[1] >= rivals[-1].score:
                rivals.append(Attempt._make([*attempt, window.late_days(attempt[2], clock)]))
    return tallies
