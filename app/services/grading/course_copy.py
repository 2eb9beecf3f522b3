"""Copies a course for another term."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import select

from app.db.models.courses import Membership
from app.domain.deadlines import days_later
from app.domain.errors import InvalidInputError
from app.domain.permissions import Actor, CourseRole, Permission
from app.services.accounts.memberships import Enrolments, find_course
from app.services.core import audit
from app.services.core.context import Context
from app.services.courses import courses
from app.services.courses.courses import CourseView, NewCourse, Title
from app.services.grading import assignment_editing, assignments, final_grades
from app.services.grading.assignment_views import NewAssignment, SectionTimes


class CourseCopy(BaseModel, extra="forbid"):
    slug: str = Field(examples=["algorithms-autumn"])
    title: Title
    shift_days: int = Field(
        default=0, ge=-3660, le=3660, description="364 keeps the weekdays.", examples=[364]
    )


def copy_course(context: Context, actor: Actor, wanted: CourseCopy) -> CourseView:
    """Copies its settings, instructors and assignments, at the same times on the course's clock.

    Students, assistants, extensions and grades stay behind.
    """
    actor.require(Permission.MANAGE_COURSE)
    with context.database.write() as session:
        source = find_course(session, actor.course)
        settings = {name: getattr(source, name) for name in courses.SETTINGS} | {
            "time_zone": source.time_zone or ""
        }
        copy = courses.add(
            session, NewCourse(**settings | {"slug": wanted.slug, "title": wanted.title})
        )
        copy.copied_from_id, copy.approved = source.id, source.approved
        told = {"from": source.slug, "shift_days": wanted.shift_days}
        audit.record(session, actor, "course.copied", None, told, course_id=copy.id)
        places = Enrolments(session, copy)
        staff = select(Membership).filter_by(
            course_id=source.id, role=CourseRole.INSTRUCTOR, removed_at=None
        )
        for member in session.scalars(staff).all():
            places.place(actor, member.user, CourseRole.INSTRUCTOR, [])
        clock = courses.clock_of(context, source)

        def shifted(moment: datetime) -> datetime:
            try:
                return days_later(moment, wanted.shift_days, clock) if wanted.shift_days else moment
            except OverflowError as error:
                raise InvalidInputError("time-invalid", "The year is out of range") from error

        for assignment in sorted(
            final_grades.by_due_time(session, source), key=lambda each: each.id
        ):
            new = NewAssignment.model_validate(assignments.settings_of(assignment))
            new.opens_at, new.due_at, new.closes_at = map(shifted, vars(assignment.window).values())
            new.section_times = {
                name: SectionTimes(
                    due_at=shifted(own.due_at), closes_at=own.closes_at and shifted(own.closes_at)
                )
                for name, own in new.section_times.items()
            }
            new.calendar_days, new.feedback_released = True, False
            assignment_editing.add(context, session, actor, copy, new)
        view = courses.view(context, actor, copy)
        view.role = places.role(actor.id)
        return view
