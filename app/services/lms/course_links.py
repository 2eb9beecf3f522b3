"""Which course of the judge an LMS's course is linked to."""

import re
import secrets

from pydantic import BaseModel, Field
from sqlalchemy import Select, select, update
from sqlalchemy.orm import Session

from app.db.database import Database
from app.db.models import User
from app.db.models.assignments import Assignment
from app.db.models.courses import Course
from app.db.models.lti import LtiContext, LtiMember, LtiResourceLink
from app.domain.errors import ForbiddenError, NotFoundError
from app.domain.people import search_key
from app.domain.permissions import Actor, CourseRole, Permission
from app.domain.text import printable
from app.domain.wording import say
from app.services.accounts.memberships import Enrolments, find_course
from app.services.core import audit
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.core.versions import VERSION_HELP, require_unchanged, version_of
from app.services.courses import courses
from app.services.courses.courses import NewCourse


class LinkView(BaseModel):
    id: int
    title: str = Field(description="In the LMS.")
    platform_id: int
    platform: str = Field(description="Its name.")
    deployment_id: str
    context_id: str = Field(description="The LMS's own id for its course.")
    course: str | None = Field(description="Null while it is not linked.", examples=["main"])
    course_title: str | None
    course_approved: bool | None
    may_create_course: bool
    version: str


class LinkChange(BaseModel, extra="forbid"):
    course: str | None = Field(description="One that you teach, or null to unlink it.")
    version: str | None = Field(default=None, description=VERSION_HELP)


def list_links(
    database: Database,
    actor: Actor,
    page: PageRequest,
    *,
    course: str | None = None,
    platform_id: int | None = None,
) -> Page[LinkView]:
    """Those that the caller may change."""
    query = _within_reach(actor)
    if course:
        query = query.where(LtiContext.course.has(slug=printable(course)))
    if platform_id is not None:
        query = query.filter_by(platform_id=platform_id)
    with database.read() as session:
        return page_of_query(session, query, LtiContext.id, page, lambda each: _view(actor, each))


def get_link(database: Database, actor: Actor, link_id: int) -> LinkView:
    with database.read() as session:
        return _view(actor, _find(session, actor, link_id))


def change_link(database: Database, actor: Actor, link_id: int, change: LinkChange) -> LinkView:
    """People keep their places in the earlier course, and join the new one as they next launch."""
    with database.write() as session:
        context, course = _find(session, actor, link_id, change.version, to_change=True), None
        if change.course is not None:
            actor.in_course(change.course).require(Permission.MANAGE_COURSE)
            course = find_course(session, change.course, to_change=True)
        set_course(session, actor, context, course)
        return _view(actor, context)


def link_new_course(
    database: Database, actor: Actor, link_id: int, version: str | None = None
) -> LinkView:
    """Makes an empty course, which the caller teaches."""
    with database.write() as session:
        context = _find(session, actor, link_id, version, to_change=True)
        if not _may_create(actor, context):
            cause = say("This LMS may not make courses. Ask the judge's administrator for one.")
            raise ForbiddenError("permission-denied", cause)
        course = add_course(session, actor, context, "")
        if not actor.may(Permission.MANAGE_LMS):
            own = session.get_one(User, actor.id)
            Enrolments(session, course).place(actor, own, CourseRole.INSTRUCTOR, [])
        set_course(session, actor, context, course)
        return _view(actor, context)


def add_course(session: Session, actor: Actor, context: LtiContext, label: str) -> Course:
    """Named after the LMS's. Anybody who teaches there gets one, so it awaits approval."""
    words = re.findall("[a-z0-9]+", search_key(label) or search_key(context.title))
    slug = "-".join(words)[:40].rstrip("-") or "course"
    if session.scalar(select(Course.id).filter_by(slug=slug)):
        slug += f"-{secrets.token_hex(3)}"
    course = courses.add_recorded(session, actor, NewCourse(slug=slug, title=context.title[:200]))
    course.approved = actor.may(Permission.ADD_COURSES)
    return course


def set_course(session: Session, actor: Actor, context: LtiContext, course: Course | None) -> None:
    if (earlier := context.course) is course:
        return
    told = {"platform": context.platform.name, "title": context.title, "id": context.lms_id}
    if earlier:
        audit.record(session, actor, "lti.course_unlinked", told, course_id=earlier.id)
    if course:
        audit.record(session, actor, "lti.course_linked", None, told, course_id=course.id)
    context.course = course
    session.flush()
    session.execute(update(LtiMember).filter_by(context_id=context.id).values(placed=False))
    for link in session.scalars(select(LtiResourceLink).filter_by(context_id=context.id)).all():
        link.assignment_id = assignment_named(session, context, link.wanted)


def assignment_named(session: Session, context: LtiContext, slug: str) -> int | None:
    """Only in the linked course: the LMS's instructors can write any slug into a link."""
    if context.course_id is None:
        return None
    return session.scalar(select(Assignment.id).filter_by(course_id=context.course_id, slug=slug))


def _within_reach(actor: Actor) -> Select[LtiContext]:
    """Those of the caller's courses, and the unlinked ones that they teach in the LMS."""
    if actor.may(Permission.MANAGE_LMS):
        return select(LtiContext)
    managed = [
        post.course_id
        for slug, post in actor.posts.items()
        if actor.in_course(slug).may(Permission.MANAGE_COURSE)
    ]
    taught = select(LtiMember.context_id).filter_by(user_id=actor.id, role=CourseRole.INSTRUCTOR)
    is_waiting = LtiContext.course_id.is_(None) & LtiContext.id.in_(taught)
    return select(LtiContext).where(LtiContext.course_id.in_(managed) | is_waiting)


def _find(
    session: Session,
    actor: Actor,
    link_id: int,
    version: str | None = None,
    *,
    to_change: bool = False,
) -> LtiContext:
    query = _within_reach(actor).filter_by(id=link_id)
    context = session.scalar(query.with_for_update(key_share=True) if to_change else query)
    if context is None:
        raise NotFoundError("no-lms-course", "There is no LMS course {id}.", id=link_id)
    require_unchanged(version, _version(context))
    return context


def _may_create(actor: Actor, context: LtiContext) -> bool:
    return context.platform.create_courses or actor.may(Permission.ADD_COURSES)


def _version(context: LtiContext) -> str:
    return version_of(context.lms_id, context.course_id)


def _view(actor: Actor, context: LtiContext) -> LinkView:
    return LinkView(
        id=context.id,
        title=context.title,
        platform_id=context.platform_id,
        platform=context.platform.name,
        deployment_id=context.deployment_id,
        context_id=context.lms_id,
        course=context.course.slug if context.course else None,
        course_title=context.course.title if context.course else None,
        course_approved=context.course.approved if context.course else None,
        may_create_course=_may_create(actor, context),
        version=_version(context),
    )
