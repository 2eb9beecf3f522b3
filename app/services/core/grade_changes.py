"""Notes that grades may have changed, in the same transaction, for the LMSs that are sent them.

Verdicts and the audit trail call this, which covers every change. services/lms/grade_rounds.py
works out what really did change.
"""

from sqlalchemy import bindparam, insert, select
from sqlalchemy.orm import Session

from app.db.database import before_commit
from app.db.models.courses import Course
from app.db.models.lti import LtiContext, LtiMember, LtiPlatform
from app.db.models.lti_grades import GradeCheck

_NOTED = "grade changes"
_LINKED = (
    select(LtiContext.id, Course.id, Course.archived_at)
    .join(LtiContext.course)
    .join(LtiContext.platform)
    .where(LtiPlatform.enabled)
)
_MEMBERS = select(LtiMember.context_id, LtiMember.user_id).where(
    LtiMember.user_id.in_(bindparam("user_ids"))
)
_ADD = insert(GradeCheck)


def note(session: Session, *, course_id: int | None = None, user_id: int | None = None) -> None:
    """Of one student in all running courses, or else of a whole course."""
    if course_id or user_id:
        session.info.setdefault(_NOTED, set()).add((course_id, user_id))
        before_commit(session, _store)


def _store(session: Session) -> None:
    """Where no LMS is linked, this is one query of an empty table."""
    noted = session.info.pop(_NOTED)
    session.flush()
    connection = session.connection()
    if not (linked := connection.execute(_LINKED).all()):
        return
    course_ids = {course_id for course_id, user_id in noted if not user_id}
    user_ids = [user_id for _, user_id in noted if user_id]
    running = {context_id for context_id, _, archived_at in linked if not archived_at}
    members = connection.execute(_MEMBERS, {"user_ids": user_ids}).all() if user_ids else []
    checks: list[dict[str, int | None]] = [
        {"context_id": context_id, "user_id": user_id}
        for context_id, user_id in members
        if context_id in running
    ]
    checks += [
        {"context_id": context_id, "user_id": None}
        for context_id, course_id, _ in linked
        if course_id in course_ids
    ]
    if checks:
        connection.execute(_ADD, checks)
