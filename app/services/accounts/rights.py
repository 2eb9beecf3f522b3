"""Loads what an account may do in its courses, and on the problems that they use.

- An assistant sees the problems of the course's assignments that have opened.
- An instructor reads the tests of all its assignments, unless a course that they take has them.
  In a course that is not approved, they read only those of its own problems.
- An instructor manages the problems that the course owns, unless a course that they do not teach
  has them.

An archived course does not count as having a problem, for those two exceptions.
"""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models import Problem, User
from app.db.models.assignments import Assignment, AssignmentProblem
from app.db.models.courses import Course, Membership
from app.domain.permissions import (
    MANAGES_PROBLEM,
    READS_TESTS,
    SEES_PROBLEM,
    SOME_PROBLEM,
    Actor,
    CourseRole,
    Permission,
    Post,
    ProblemKey,
    Role,
)

_POSTS = (
    select(Course.slug, Course.id, Membership.role, Membership.limited_to, Course.time_zone)
    .join_from(Membership, Course)
    .where(Membership.user_id == bindparam("user_id"), Membership.removed_at.is_(None))
    .order_by(Course.id)
)
_USES = (
    select(Problem.id, Problem.slug, Assignment.course_id, Assignment.opens_at)
    .add_columns(Course.approved, Course.archived_at)
    .join_from(Assignment, AssignmentProblem)
    .join(Problem, Problem.id == AssignmentProblem.problem_id)
    .join(Course, Course.id == Assignment.course_id)
)
_OWNED = select(Problem.id, Problem.slug).where(Problem.course_id.in_(bindparam("course_ids")))


def as_actor(session: Session, user: User) -> Actor:
    if user.role is Role.INSTRUCTOR:
        return Actor(user.id, user.username, user.role, name=user.name)
    rows = session.connection().execute(_POSTS, {"user_id": user.id})
    posts = {
        slug: Post(course_id, role, frozenset(limit), zone)
        for slug, course_id, role, limit, zone in rows
    }
    roles = {post.course_id: post.role for post in posts.values()}
    is_staff = any(role is not CourseRole.STUDENT for role in roles.values())
    granted = _on_problems(session, roles) if is_staff else {}
    return Actor(
        user.id, user.username, user.role, name=user.name, posts=posts, on_problems=granted
    )


def is_staff(session: Session, user: User) -> bool:
    """Whether they are an administrator, or more than a student in any course."""
    posts = session.execute(_POSTS, {"user_id": user.id})
    return user.role is Role.INSTRUCTOR or any(each.role != CourseRole.STUDENT for each in posts)


def _on_problems(
    session: Session, roles: dict[int, CourseRole]
) -> dict[ProblemKey, frozenset[Permission]]:
    uses, moment = session.connection().execute(_USES).all(), now()
    running = [(use.id, roles.get(use.course_id)) for use in uses if use.archived_at is None]
    taken = {problem_id for problem_id, role in running if role is CourseRole.STUDENT}
    shared = {problem_id for problem_id, role in running if role is not CourseRole.INSTRUCTOR}
    granted: dict[ProblemKey, frozenset[Permission]] = {}

    def grant(problem_id: int, slug: str, permissions: frozenset[Permission]) -> None:
        for key in (problem_id, slug, SOME_PROBLEM):
            granted[key] = granted.get(key, frozenset()) | permissions

    for problem_id, slug, course_id, opens_at, is_approved, _ in uses:
        if roles.get(course_id) is CourseRole.INSTRUCTOR:
            may_read = is_approved and problem_id not in taken
            grant(problem_id, slug, READS_TESTS if may_read else SEES_PROBLEM)
        elif roles.get(course_id) is CourseRole.ASSISTANT and opens_at <= moment:
            grant(problem_id, slug, SEES_PROBLEM)
    taught = [course_id for course_id, role in roles.items() if role is CourseRole.INSTRUCTOR]
    for problem_id, slug in session.connection().execute(_OWNED, {"course_ids": taught}):
        unless_taken = READS_TESTS if problem_id in shared else MANAGES_PROBLEM
        grant(problem_id, slug, SEES_PROBLEM if problem_id in taken else unless_taken)
    return granted
