"""Decides whose submissions somebody may read.

Everybody reads their own, unless an exam keeps it from them. Whoever manages a problem reads all
to that problem. A course's staff read those of its students, within their sections. If another
course of the student has the problem too, they read only what came while one of their own
assignments with it was open.
"""

from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy import ColumnElement, Select, exists, false, or_, select
from sqlalchemy.orm import Session, aliased

from app.db.models import Submission, User
from app.db.models.assignments import Assignment, AssignmentProblem, Extension, SectionDeadline
from app.db.models.courses import Membership, SectionStay
from app.domain.permissions import Actor, Permission, Post
from app.domain.restrictions import Span
from app.domain.verdicts import NEVER_WITHHELD
from app.services.courses import enrolment


def may_read(session: Session, actor: Actor, submission: Submission) -> bool:
    if submission.user_id == actor.id:
        return actor.restrictions.allows_work(submission.problem_id, submission.created_at)
    if actor.may(Permission.VIEW_ALL_SUBMISSIONS, submission.problem_id):
        return True
    if not is_staff(actor):
        return False
    return bool(
        session.scalar(select(exists().where(Submission.id == submission.id, is_readable(actor))))
    )


def exam_conditions(actor: Actor) -> list[ColumnElement[bool]]:
    """SQL conditions on `Submission`: what the actor's exams leave them of their own."""
    limits = actor.restrictions
    conditions = [~_is_within(actor, span) for span, _ in limits.sealed]
    if limits.is_locked_down:
        conditions.append(or_(*(_is_within(actor, exam.work) for exam in limits.running)))
    return conditions


def is_withheld(actor: Actor) -> ColumnElement[bool]:
    """SQL condition on `Submission`: an exam keeps its verdict and score from the actor."""
    spans = (_is_within(actor, span) for span in actor.restrictions.withheld)
    return or_(false(), *spans) & Submission.verdict.not_in(NEVER_WITHHELD)


def _is_within(actor: Actor, span: Span) -> ColumnElement[bool]:
    is_own = (Submission.user_id == actor.id) & Submission.problem_id.in_(span.problem_ids)
    return is_own & Submission.created_at.between(span.since, span.until)


def is_staff(actor: Actor) -> bool:
    return any(_staffed(actor))


def is_readable(actor: Actor) -> ColumnElement[bool]:
    """SQL condition on `Submission`, for somebody who may not read them all."""
    managed = actor.problems_where(Permission.VIEW_ALL_SUBMISSIONS)
    taught = [
        Submission.user_id.in_(_students(post)) & _is_of_course(post) for post in _staffed(actor)
    ]
    return or_(Submission.user_id == actor.id, Submission.problem_id.in_(managed), *taught)


def authors(session: Session, actor: Actor) -> set[int] | None:
    """The ids of all whose submissions `is_readable` can hold. None if that is anybody."""
    if actor.problems_where(Permission.VIEW_ALL_SUBMISSIONS):
        return None
    return {actor.id}.union(*(session.scalars(_students(post)) for post in _staffed(actor)))


def _staffed(actor: Actor) -> Iterator[Post]:
    for slug, post in actor.posts.items():
        if replace(actor, course=slug).may(Permission.VIEW_GRADES):
            yield post


def _students(post: Post) -> Select[int]:
    query = (
        select(Membership.user_id)
        .filter_by(course_id=post.course_id)
        .join(User)
        .where(*enrolment.IS_STUDENT)
    )
    if post.sections:
        placed = select(SectionStay.user_id).filter_by(course_id=post.course_id, left_at=None)
        query = query.where(User.id.in_(placed.where(SectionStay.section.in_(post.sections))))
    return query.correlate(None)


def _is_of_course(post: Post) -> ColumnElement[bool]:
    assigned = select(AssignmentProblem.problem_id).join(Assignment)
    at = Submission.created_at
    is_extended = Assignment.extensions.any(
        (Extension.user_id == Submission.user_id) & enrolment.extends_to(at)
    )
    own = assigned.where(
        Assignment.course_id == post.course_id,
        AssignmentProblem.problem_id == Submission.problem_id,
        Assignment.opens_at <= at,
        (Assignment.closes_at >= at)
        | Assignment.section_deadlines.any(SectionDeadline.closes_at >= at)
        | is_extended,
    )
    other = aliased(Membership)
    elsewhere = assigned.join(other, other.course_id == Assignment.course_id).where(
        other.user_id == Submission.user_id,
        other.course_id != post.course_id,
        AssignmentProblem.problem_id == Submission.problem_id,
    )
    return own.correlate(Submission).exists() | ~elsewhere.correlate(Submission).exists()
