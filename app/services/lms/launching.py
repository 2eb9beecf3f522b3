"""What a verified launch does: it links the course, admits the person and logs them in."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.database import Database
from app.db.models import User
from app.db.models.courses import Course
from app.db.models.lti import LtiContext, LtiResourceLink
from app.domain.errors import ConflictError, ForbiddenError, InvalidInputError
from app.domain.permissions import CourseRole
from app.domain.wording import say
from app.services.accounts import memberships, sessions
from app.services.accounts.memberships import Enrolments
from app.services.core import grade_changes
from app.services.core.names import one_line
from app.services.lms import course_links, deep_linking, people, platforms
from app.services.lms.claims import ASSIGNMENT_PARAMETER, Message, Named, Person, value_of


@dataclass(frozen=True)
class Arrival:
    # None if they were logged in already. A new session would show in an exam's record.
    session_secret: str | None
    # The id of the LMS's course here. None if the launch names no course, or no role.
    link_id: int | None = None
    # None if it is not linked, in which case the person is one of its instructors.
    course: str | None = None
    role: CourseRole | None = None
    # The slug that the LMS's link asks for, or empty.
    assignment: str = ""
    # For deep linking: the key of the request.
    selection: str | None = None


def launch(
    database: Database, platform_id: int, claims: Mapping[str, Any], logged_in_id: int | None
) -> Arrival:
    """A refused one stores nothing."""
    message = Message.read(claims)
    person = Person(message.subject, message.roles, claims)
    # LTI requires neither. Such a launch only says who is there.
    if not (message.deep_linking or (message.context and message.roles)):
        with database.write() as session:
            platform = platforms.find(session, platform_id)
            user = people.account_of(session, platform, person, None, people.LMS, logged_in_id)
            return Arrival(_log_in(session, user, logged_in_id))
    if message.context is None:
        cause = say("The launch names no course. Open the judge from inside a course of the LMS.")
        raise InvalidInputError("lti-no-context", cause)
    with database.write() as session:
        context = _context(session, platform_id, message.deployment_id, message.context)
        _note_services(session, context, message)
        member = people.admit(session, context, person, logged_in_id=logged_in_id)
        if context.course:
            role = _role_in(session, context.course, member.user)
        elif (role := member.role) is not CourseRole.INSTRUCTOR:
            raise ConflictError(
                "lti-unlinked",
                "This course of the LMS is not linked to a course of the judge. Its instructor "
                "can link it, by opening the same link.",
            )
        wanted, selection = value_of(claims, f"custom.{ASSIGNMENT_PARAMETER}")[:100], None
        if message.deep_linking:
            selection = deep_linking.begin(
                session, context, member.user, role, message.deep_linking
            )
        elif message.resource_link:
            line_item_url = message.grades.lineitem if message.grades else None
            _note_link(session, context, message.resource_link.id, wanted, line_item_url)
        grade_changes.note(session, user_id=member.user_id)
        secret = _log_in(session, member.user, logged_in_id)
        slug = context.course.slug if context.course else None
        return Arrival(secret, context.id, slug, role, wanted, selection)


def _log_in(session: Session, user: User, logged_in_id: int | None) -> str | None:
    return None if user.id == logged_in_id else sessions.open_session(session, user)


def _context(session: Session, platform_id: int, deployment_id: str, named: Named) -> LtiContext:
    """Locked. Only the first launch makes a course, so an unlinked one stays so."""
    key = {"platform_id": platform_id, "deployment_id": deployment_id, "lms_id": named.id}
    query = select(LtiContext).filter_by(**key).with_for_update(key_share=True)
    title = one_line(named.title or "")[:200] or one_line(named.label or "")[:200]
    if (context := session.scalar(query)) is None:
        platform = platforms.find(session, platform_id, to_change=True)
        # Another first launch may have held that lock.
        if (context := session.scalar(query)) is None:
            context = LtiContext(**key, platform=platform, title=title or platform.name)
            session.add(context)
            if platform.create_courses:
                made = course_links.add_course(session, people.LMS, context, named.label or "")
                course_links.set_course(session, people.LMS, context, made)
            session.flush()
    context.title = title or context.title
    return context


def _note_services(session: Session, context: LtiContext, message: Message) -> None:
    if message.roster:
        context.memberships_url = message.roster.context_memberships_url or context.memberships_url
    if message.grades:
        before = context.line_items_url, context.grade_scopes
        context.line_items_url = message.grades.lineitems or context.line_items_url
        context.grade_scopes = message.grades.scope or context.grade_scopes
        if before != (context.line_items_url, context.grade_scopes):
            grade_changes.note(session, course_id=context.course_id)


def _role_in(session: Session, course: Course, user: User) -> CourseRole:
    if role := Enrolments(session, course, [user.id]).role(user.id):
        return role
    memberships.require_unarchived(course)
    cause = say("You have been removed from this course on the judge. Ask your instructor.")
    raise ForbiddenError("lti-removed", cause)


def _note_link(
    session: Session, context: LtiContext, lms_id: str, wanted: str, line_item_url: str | None
) -> None:
    key = {"context_id": context.id, "lms_id": lms_id}
    link = session.scalar(select(LtiResourceLink).filter_by(**key)) or LtiResourceLink(**key)
    before = link.assignment_id, link.line_item_url
    link.wanted = wanted
    link.assignment_id = course_links.assignment_named(session, context, wanted)
    link.line_item_url = line_item_url or link.line_item_url
    session.add(link)
    if before != (link.assignment_id, link.line_item_url):
        grade_changes.note(session, course_id=context.course_id)
