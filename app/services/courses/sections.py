"""Lists and renames a course's sections. A section is only a name that students share."""

from collections import Counter

from pydantic import BaseModel, Field
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.db.database import Database
from app.db.models.assignments import Assignment, AssignmentSection, SectionDeadline
from app.db.models.courses import Course, Membership, SectionStay
from app.domain.errors import ConflictError, InvalidInputError, NotFoundError
from app.domain.people import MAX_DETAIL_LENGTH, checked_detail
from app.domain.permissions import Actor, CourseRole, Permission
from app.domain.text import quoted
from app.domain.wording import say
from app.services.accounts.memberships import find_course
from app.services.core import audit
from app.services.core.names import one_line
from app.services.core.paging import Page, PageRequest, page_of_list
from app.services.courses import enrolment


class SectionView(BaseModel):
    name: str = Field(examples=["A"])
    students: int = Field(description="The active ones.")


class SectionRename(BaseModel, extra="forbid"):
    name: str = Field(max_length=MAX_DETAIL_LENGTH, examples=["A"])
    new_name: str = Field(max_length=MAX_DETAIL_LENGTH, examples=["Lab A"])


def list_sections(database: Database, actor: Actor, page: PageRequest) -> Page[SectionView]:
    actor.require(Permission.VIEW_MEMBERS)
    with database.read() as session:
        students = enrolment.students_in_reach(
            session, actor, find_course(session, actor.course).id
        )
    sizes = Counter(name for student in students if student.active for name in student.sections)
    return page_of_list(
        [SectionView(name=name, students=sizes[name]) for name in sorted(sizes)], page
    )


def rename_section(database: Database, actor: Actor, change: SectionRename) -> None:
    """Renames it for its students, assignments and assistants. No grade or access changes."""
    actor.require(Permission.MANAGE_MEMBERS)
    old, new = one_line(change.name), checked_detail("section", change.new_name)
    if not new:
        raise InvalidInputError("section-empty", "A section's name cannot be empty.")
    with database.write() as session:
        course = find_course(session, actor.course, to_change=True)
        known = known_names(session, course)
        if old not in known:
            raise NotFoundError("no-section", "There is no section {name}.", name=quoted(old))
        if new in known and new != old:
            cause = say("The name {name} is taken by another section, or by a former one.")
            raise ConflictError("section-exists", cause, name=quoted(new))
        rename(session, actor, course, old, new)


def known_names(session: Session, course: Course) -> set[str]:
    """Every name that a student has or had, or that an assignment uses."""
    names = set(
        session.scalars(select(SectionStay.section).filter_by(course_id=course.id).distinct())
    )
    for table in (AssignmentSection, SectionDeadline):
        names |= set(
            session.scalars(select(table.section).join(Assignment).filter_by(course_id=course.id))
        )
    return names


def rename(session: Session, actor: Actor, course: Course, old: str, new: str) -> None:
    own = select(Assignment.id).filter_by(course_id=course.id)
    session.execute(
        update(SectionStay).filter_by(course_id=course.id, section=old).values(section=new)
    )
    for table in (AssignmentSection, SectionDeadline):
        named = update(table).where(table.assignment_id.in_(own), table.section == old)
        session.execute(named.values(section=new))
    staff = select(Membership).filter_by(course_id=course.id, role=CourseRole.ASSISTANT)
    for member in session.scalars(staff):
        member.limited_to = [new if name == old else name for name in member.limited_to]
    audit.record(
        session, actor, "section.renamed", {"name": old}, {"name": new}, course_id=course.id
    )
