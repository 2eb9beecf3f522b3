"""Gives a person of an LMS's course an account, and a role in the linked course."""

import re
import secrets
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models import User
from app.db.models.accounts import Identity
from app.db.models.courses import Course, Membership
from app.db.models.lti import LtiContext, LtiMember, LtiPlatform
from app.domain.errors import ConflictError, ForbiddenError, InvalidInputError
from app.domain.lms_ids import SOURCED_IDS, corrected
from app.domain.people import search_key
from app.domain.permissions import Actor, CourseRole, Role
from app.domain.text import quoted
from app.domain.wording import say
from app.services.accounts import identities, memberships, users
from app.services.accounts.memberships import Enrolments
from app.services.lms import roles
from app.services.lms.claims import Person, value_of

# Who the audit trail names. A student's own name would outlast anonymising.
LMS = Actor(id=0, username="(LMS)", role=Role.STUDENT)


def admit(
    session: Session,
    context: LtiContext,
    person: Person,
    actor: Actor = LMS,
    *,
    logged_in_id: int | None = None,
) -> LtiMember:
    """Finds, matches or makes the account, and places it in the linked course, if there is one.

    A role is applied the first time, and whenever the LMS changes it: in between, changes and
    removals by hand stand. `logged_in_id` is an account that the person has shown to be theirs.
    A refusal may leave rows behind, so a caller that goes on needs a savepoint.
    """
    role = required_role(person)
    course = context.course and memberships.lock_course(session, context.course.slug)
    user = account_of(session, context.platform, person, context.course_id, actor, logged_in_id)
    users.lock_user(session, user.id)
    member = session.get(LtiMember, (context.id, user.id))
    if member is None:
        member = LtiMember(context_id=context.id, user=user, role=role, placed=False)
        session.add(member)
    member.subject = person.subject
    if course is None:
        member.role = role
    elif not course.archived_at and (not member.placed or member.role is not role):
        _place(session, course, member, person, actor)
    session.flush()
    return member


def required_role(person: Person) -> CourseRole:
    if (role := roles.course_role(person.roles)) is None:
        raise ForbiddenError(
            "lti-role",
            "Only the students, assistants and instructors of the LMS's course can use the judge. "
            "The LMS gives you none of these roles there.",
        )
    return role


def _place(
    session: Session, course: Course, member: LtiMember, person: Person, actor: Actor
) -> None:
    user, role = member.user, required_role(person)
    places = Enrolments(session, course, [user.id])
    present = places.role(user.id)
    given = role if member.placed else roles.higher(role, present)
    if given is not present:
        earlier = {
            CourseRole.STUDENT: places.last_sections(user.id),
            CourseRole.ASSISTANT: places.last_limit(user.id),
        }
        places.place(actor, user, given, earlier.get(given, []))
    if given is CourseRole.STUDENT and roles.TEST_USER not in person.roles:
        # For gradebook files, and so that a roster file finds this account.
        told = dict.fromkeys(SOURCED_IDS, value_of(person.claims, "lis.person_sourcedid"))
        with suppress(InvalidInputError):
            places.set_lms_ids(actor, user, corrected({}, {**told, **places.lms_ids(user.id)}))
    member.role, member.placed = role, True


def account_of(
    session: Session,
    platform: LtiPlatform,
    person: Person,
    course_id: int | None,
    actor: Actor,
    logged_in_id: int | None,
) -> User:
    """Finds, matches or makes it. `course_id` is that of the linked course."""
    if user := identities.find_user(session, platform.provider, person.subject):
        return _usable(user)
    # A test student is whoever its instructor wants it to be.
    is_test = roles.TEST_USER in person.roles
    value = "" if is_test else value_of(person.claims, platform.match_claim)
    if value and (user := _matching(session, platform, value)):
        _usable(user)
        if user.id != logged_in_id and _needs_proof(session, platform, course_id, user):
            cause = say(
                "The LMS names you as {name}, an account that its word alone does not open. Log in "
                "to that account in this browser, then open the link in the LMS again."
            )
            raise ForbiddenError("lti-unproven", cause, name=quoted(user.username))
        identities.link(session, user, platform.provider, person.subject, actor)
        return user
    if not platform.create_accounts:
        raise ForbiddenError(
            "lti-no-account",
            "You have no account on the judge, and the LMS may not make one. Ask your instructor.",
        )
    # Never an id that nobody has vouched for: a roster would take the account for its owner's.
    names = [value] if value else [_pseudonym(person, is_test=is_test)]
    details = {"name": person.name, "email": "" if is_test else person.email}
    return _usable(
        identities.create_user(
            session, platform.provider, person.subject, names, **details, actor=actor
        )
    )


def _pseudonym(person: Person, *, is_test: bool) -> str:
    words = re.findall(r"[^\W_]+", "test student" if is_test else search_key(person.name))
    return f"{'-'.join(words)[:30].rstrip('-') or 'user'}-{secrets.token_hex(3)}"


def _usable(user: User) -> User:
    if user.role is Role.INSTRUCTOR:
        cause = say("{name} administers the judge, and cannot log in through an LMS.")
        raise ForbiddenError("lti-administrator", cause, name=quoted(user.username))
    if not user.active:
        raise ForbiddenError("deactivated", users.DEACTIVATED)
    return user


def _matching(session: Session, platform: LtiPlatform, value: str) -> User | None:
    if platform.match_claim != "email":
        return users.user_named(session, value)
    # The search key narrows them down, but takes accented letters for plain ones.
    alike = select(User).where(User.search_key.endswith(search_key(value), autoescape=True))
    found = [user for user in session.scalars(alike) if user.email.lower() == value.lower()]
    if len(found) > 1:
        cause = say("Several accounts have the email address {email}. Ask your instructor.")
        raise ConflictError("lti-ambiguous", cause, email=quoted(value, 100))
    return found[0] if found else None


def _needs_proof(
    session: Session, platform: LtiPlatform, course_id: int | None, user: User
) -> bool:
    """Whether a false claim would gain too much from this account.

    The LMS's instructors can write custom parameters. One therefore opens only an account whose
    password they could reset anyway: a student of this course and of no other.
    """
    places = session.scalars(select(Membership).filter_by(user_id=user.id)).all()
    if any(each.role is not CourseRole.STUDENT for each in places):
        return True
    if not platform.match_claim.startswith("custom."):
        return False
    has_identity = session.scalar(select(Identity.id).filter_by(user_id=user.id).limit(1))
    own = [each.course_id for each in places if each.course.approved]
    return bool(has_identity) or len(places) != 1 or own != [course_id]
