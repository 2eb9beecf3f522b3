"""Counts of submissions, for charts. They are read from indexes alone, never from the rows."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, case, func, literal_column, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models import Submission
from app.domain.errors import InvalidInputError
from app.domain.permissions import Actor, Permission
from app.domain.verdicts import Verdict
from app.services.core.context import Context
from app.services.core.paging import Notes
from app.services.problems import revisions

DEFAULT_DAYS = 28
MAX_DAYS = 366


class DayCount(BaseModel):
    day: date
    submissions: int


class ActivityView(BaseModel):
    total: int = Field(description="All submissions ever, instructors' too.")
    verdicts: dict[Verdict, int] = Field(description="By current verdict.", examples=[{"AC": 12}])
    pending: int = Field(description="Those that have no verdict yet.")
    time_zone: str = Field(description="In which the days begin.", examples=["Asia/Shanghai"])
    days: list[DayCount] = Field(description="Oldest first. The last is today.")
    notes: Notes = []


def get_activity(
    context: Context,
    actor: Actor,
    problem: str | None = None,
    *,
    days: int = DEFAULT_DAYS,
    zone: ZoneInfo | None = None,
) -> ActivityView:
    """Of the whole installation, or of one problem. Without `zone`, days are the course's."""
    actor.require(Permission.VIEW_REPORTS, problem)
    if not 1 <= days <= MAX_DAYS:
        raise InvalidInputError("out-of-range", "`days` must be from 1 to {limit}.", limit=MAX_DAYS)
    zone = zone or ZoneInfo(context.settings.time_zone)
    first = now().astimezone(zone).date() - timedelta(days - 1)
    dates = [first + timedelta(number) for number in range(days + 1)]
    midnights = [datetime.combine(day, time.min, zone).astimezone(UTC) for day in dates]
    with context.database.read() as session:
        if problem is None:
            verdicts, daily = _of_course(session, midnights)
        else:
            problem_id = revisions.find_problem(session, problem).id
            verdicts, daily = _of_problem(session, problem_id, midnights)
    return ActivityView(
        total=sum(verdicts.values()),
        verdicts={verdict: verdicts.get(verdict, 0) for verdict in Verdict},
        pending=verdicts.get(None, 0),
        time_zone=zone.key,
        days=[DayCount(day=dates[index], submissions=count) for index, count in enumerate(daily)],
    )


Counts = tuple[dict[Verdict | None, int], list[int]]


def _of_course(session: Session, midnights: Sequence[datetime]) -> Counts:
    by_verdict = select(Submission.verdict, func.count()).group_by(Submission.verdict)
    received = Submission.created_at
    daily = [
        select(func.count()).where(received >= start, received < end).scalar_subquery()
        for start, end in pairwise(midnights)
    ]
    return dict(session.execute(by_verdict).all()), list(session.execute(select(*daily)).one())


def _of_problem(session: Session, problem_id: int, midnights: Sequence[datetime]) -> Counts:
    """In one pass over the gradebook's index, which is not in the order of time."""
    day = _day_between(midnights, -1, len(midnights)).label("day")
    query = (
        select(Submission.verdict, day, func.count())
        .filter_by(problem_id=problem_id)
        .group_by(literal_column("day"), Submission.verdict)
    )
    verdicts: dict[Verdict | None, int] = {}
    daily = [0] * (len(midnights) - 1)
    for verdict, index, count in session.execute(query):
        verdicts[verdict] = verdicts.get(verdict, 0) + count
        if 0 <= index < len(daily):
            daily[index] += count
    return verdicts, daily


def _day_between(midnights: Sequence[datetime], low: int, high: int) -> ColumnElement[int]:
    """A binary search for the last midnight before a submission. SQLite knows no time zones."""
    if high - low == 1:
        return literal_column(str(low))
    middle = (low + high) // 2
    return case(
        (Submission.created_at < midnights[middle], _day_between(midnights, low, middle)),
        else_=_day_between(midnights, middle, high),
    )
