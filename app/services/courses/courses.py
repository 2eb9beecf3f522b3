"""Courses: listing, making, changing and archiving them."""

from datetime import datetime
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.assignments import Assignment
from app.db.models.courses import Course
from app.domain.errors import ConflictError, InvalidInputError
from app.domain.permissions import Actor, CourseRole, Permission
from app.domain.text import quoted
from app.domain.wording import say
from app.services.accounts.memberships import find_course, lock_course, require_unarchived
from app.services.core import audit
from app.services.core.context import Context
from app.services.core.names import checked_slug, one_line
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.core.versions import VERSION_HELP, require_unchanged, version_of
from app.services.courses import enrolment

Title = Annotated[str, Field(max_length=200, examples=["Algorithms, spring"])]
Zone = Annotated[
    str,
    Field(max_length=100, description="Empty for the installation's.", examples=["Asia/Shanghai"]),
]
LateDays = Annotated[int, Field(ge=0, le=365, description="Each student's free late days.")]
DropLowest = Annotated[
    dict[Annotated[str, Field(max_length=200)], Annotated[int, Field(ge=0, le=100)]],
    Field(
        max_length=50, description='How many assignments to drop, by category. "" is no category.'
    ),
]
SETTINGS = ("title", "time_zone", "late_days", "drop_lowest")


class NewCourse(BaseModel, extra="forbid"):
    slug: str = Field(examples=["algorithms-spring"])
    title: Title
    time_zone: Zone = ""
    late_days: LateDays = 0
    drop_lowest: DropLowest = {}


class CourseChange(BaseModel, extra="forbid"):
    """What is left out, or null, stays as it is."""

    title: Title | None = None
    time_zone: Zone | None = None
    late_days: LateDays | None = None
    drop_lowest: DropLowest | None = None
    archived: bool | None = Field(default=None, description="An archived course is read-only.")
    approved: bool | None = Field(default=None, description="Only for administrators.")
    version: str | None = Field(default=None, description=VERSION_HELP)


class CourseView(BaseModel):
    slug: str = Field(examples=["main"])
    title: str
    time_zone: str = Field(description="Its own, or else the installation's.")
    own_time_zone: bool
    late_days: int
    drop_lowest: dict[str, int]
    archived: bool
    approved: bool = Field(description="False at first if it came from an LMS.")
    role: CourseRole | None = Field(description="The caller's. Null for an administrator.")
    created_at: datetime
    version: str


def list_courses(context: Context, actor: Actor, page: PageRequest) -> Page[CourseView]:
    """The caller's own, or for an administrator all. Oldest first."""
    query = select(Course)
    if not actor.may(Permission.ADD_COURSES):
        query = query.where(Course.slug.in_(actor.posts))
    with context.database.read() as session:
        return page_of_query(
            session, query, Course.id, page, lambda each: view(context, actor, each)
        )


def get_course(context: Context, actor: Actor) -> CourseView:
    with context.database.read() as session:
        return view(context, actor, find_course(session, actor.course))


def create_course(context: Context, actor: Actor, new: NewCourse) -> CourseView:
    actor.require(Permission.ADD_COURSES)
    with context.database.write() as session:
        return view(context, actor, add_recorded(session, actor, new))


def add_recorded(session: Session, actor: Actor, new: NewCourse) -> Course:
    course = add(session, new)
    audit.record(session, actor, "course.created", None, _state(course), course_id=course.id)
    return course


def add(session: Session, new: NewCourse) -> Course:
    course = Course(slug=checked_slug(new.slug))
    _apply(course, new)
    session.add(course)
    try:
        session.flush()
    except IntegrityError as error:
        cause = say("There is a course {slug} already.")
        raise ConflictError("slug-taken", cause, slug=new.slug) from error
    return course


def change_course(context: Context, actor: Actor, change: CourseChange) -> CourseView:
    """Grades follow at once. An archived course takes only `archived: false`."""
    actor.require(Permission.MANAGE_COURSE)
    with context.database.write() as session:
        is_edit = bool(change.model_dump(include=set(SETTINGS), exclude_none=True))
        course = lock_course(session, actor.course)
        if is_edit and change.archived is not False:
            require_unarchived(course)
        before = _state(course)
        require_unchanged(change.version, version_of(before))
        _apply(course, change)
        if change.archived and not course.archived_at:
            _require_closed(session, course)
            course.archived_at = now()
        elif change.archived is False:
            course.archived_at = None
        after = _state(course)
        if change.approved not in (None, course.approved):
            actor.require(Permission.ADD_COURSES)
            before["approved"], after["approved"] = course.approved, change.approved
            course.approved = not course.approved
        audit.record(session, actor, "course.changed", before, after, course_id=course.id)
        return view(context, actor, course)


def clock_of(context: Context, course: Course) -> ZoneInfo:
    return ZoneInfo(course.time_zone or context.settings.time_zone)


def view(context: Context, actor: Actor, course: Course) -> CourseView:
    post = actor.posts.get(course.slug)
    return CourseView(
        **_state(course) | {"time_zone": clock_of(context, course).key},
        slug=course.slug,
        approved=course.approved,
        own_time_zone=bool(course.time_zone),
        role=post.role if post else None,
        created_at=course.created_at,
        version=version_of(_state(course)),
    )


def _state(course: Course) -> dict[str, object]:
    settings = {name: getattr(course, name) for name in SETTINGS}
    return settings | {"archived": course.archived_at is not None}


def _apply(course: Course, given: NewCourse | CourseChange) -> None:
    if given.title is not None:
        course.title = one_line(given.title)
        if not course.title:
            raise InvalidInputError("title-empty", "A course's title cannot be empty.")
    if given.time_zone is not None:
        if given.time_zone and given.time_zone not in available_timezones() - {"localtime"}:
            cause = say("There is no time zone {name}. Give one such as Europe/Berlin.")
            raise InvalidInputError("zone-unknown", cause, name=quoted(given.time_zone))
        course.time_zone = given.time_zone or None
    if given.late_days is not None:
        course.late_days = given.late_days
    if given.drop_lowest is not None:
        course.drop_lowest = {
            one_line(name): count for name, count in given.drop_lowest.items() if count
        }


def _require_closed(session: Session, course: Course) -> None:
    running = select(Assignment.slug).filter_by(course_id=course.id)
    if slug := session.scalar(running.where(enrolment.has_yet_to_close(now())).limit(1)):
        cause = say(
            "The assignment {slug} has not closed for everybody, so the course cannot be archived."
        )
        raise ConflictError("course-running", cause, slug=slug)
