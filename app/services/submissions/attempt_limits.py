"""Limits how often a student submits to a problem while an assignment is open to them."""

from datetime import datetime

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from app.db.base import ID
from app.db.models import Submission
from app.db.models.assignments import Assignment
from app.domain.deadlines import Window
from app.domain.errors import ConflictError
from app.domain.permissions import Actor
from app.domain.verdicts import NEVER_WITHHELD
from app.domain.wording import joined, plural, say
from app.services.courses import enrolment
from app.services.courses.enrolment import Member

_LIMITING = enrolment.candidates(
    Assignment.max_attempts.is_not(None), enrolment.has_problem(bindparam("problem_id", type_=ID))
)


def left(session: Session, assignment: Assignment, member: Member, problem_id: int) -> int | None:
    """None if there is no limit."""
    most = assignment.max_attempts
    return most and max(0, most - _used(session, member.user.id, problem_id, member.counted)[0])


def _used(session: Session, user_id: int, problem_id: int, window: Window) -> tuple[int, int]:
    """How many are used, and how many of those wait for a verdict, which may give them back.

    One that the assignment does not count, as in another language, is used too: it gets a verdict.
    """
    is_pending = Submission.verdict.is_(None)
    query = select(func.count(), func.count().filter(is_pending)).where(
        Submission.user_id == user_id,
        Submission.problem_id == problem_id,
        Submission.created_at.between(window.opens_at, window.closes_at),
        is_pending | Submission.verdict.not_in(NEVER_WITHHELD),
    )
    total, pending = session.execute(query).one()
    return total, pending


def check(session: Session, actor: Actor, problem_id: int, moment: datetime) -> None:
    """Call it with the user locked."""
    own = enrolment.own_assignments(session, actor.id, _LIMITING, problem_id=problem_id)
    for assignment, member in own.items():
        if not member.counted.holds(moment) or (most := assignment.max_attempts) is None:
            continue
        total, pending = _used(session, actor.id, problem_id, member.window)
        if total >= most:
            cause = plural(
                "{title} allows {count} attempt at this problem, and you have used it.",
                "{title} allows {count} attempts at this problem, and you have used them.",
                most,
                title=assignment.title,
            )
            waiting = [say("One that does not compile is given back, so wait for your verdict.")]
            raise ConflictError("attempts-used", joined([cause, *waiting * bool(pending)]))
