"""Brings a course's members in line with its LMS's, by Names and Role Provisioning (NRPS)."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from pydantic import BaseModel, Field
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from app.db.database import Database
from app.db.models import User
from app.db.models.courses import Membership
from app.db.models.lti import LtiContext, LtiMember
from app.domain.errors import (
    ConflictError,
    ForbiddenError,
    InvalidInputError,
    StaleEditError,
)
from app.domain.people import username_key
from app.domain.permissions import Actor, CourseRole, Permission, Role
from app.domain.text import quoted, shown
from app.domain.wording import Wording, say
from app.services.accounts import identities, memberships
from app.services.accounts.memberships import Enrolments, find_course
from app.services.core import grade_changes
from app.services.core.versions import version_of
from app.services.lms import grade_reports, people, roles
from app.services.lms.claims import Person, value_of
from app.services.lms.service_calls import CallFailedError, Service, unreadable

SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
MAX_MEMBERS = 10_000
# By code. A launch's own refusals speak to the person themselves.
REFUSALS = {
    "lti-role": say("They are no student, assistant or instructor in the LMS."),
    "lti-no-account": say("They have no account, and the LMS may not make one."),
    "lti-unproven": say("They must log in to their account here, then open a link in the LMS."),
    "deactivated": say("Their account is deactivated."),
}


class SyncAction(StrEnum):
    CHANGED = "changed"
    JOINED = "joined"
    LINKED = "linked"
    CREATED = "created"
    SKIPPED = "skipped"
    UNCHANGED = "unchanged"


class SyncedMember(BaseModel):
    name: str = Field(description="As the LMS has it.")
    email: str
    action: SyncAction
    username: str | None = Field(default=None, description="Null until one is chosen.")
    role: CourseRole | None = None
    previous_role: CourseRole | None = None
    reason: str | None = Field(default=None, description="Why they are skipped.")


class AbsentMember(BaseModel):
    username: str
    name: str
    role: CourseRole
    was_listed: bool = Field(description="Whether the LMS has ever named them.")
    removed: bool = False


class SyncRequest(BaseModel, extra="forbid"):
    version: str | None = Field(
        default=None, description="A preview's. Nothing changes if the LMS's list has since."
    )
    remove: list[str] = Field(
        default=[], max_length=MAX_MEMBERS, description="User names among the `absent`."
    )


class SyncView(BaseModel):
    dry_run: bool
    items: list[SyncedMember]
    absent: list[AbsentMember] = Field(description="Members whom the LMS does not list.")
    notes: list[str]
    version: str


@dataclass(frozen=True)
class _Entry:
    context_id: int
    person: Person


@dataclass(frozen=True)
class _Before:
    """A course before some people are admitted, to tell what that does to each."""

    roles: dict[int, CourseRole]
    linked_ids: set[int]
    newest_user_id: int

    @classmethod
    def of(cls, session: Session, course_id: int) -> "_Before":
        places = select(Membership.user_id, Membership.role)
        linked = select(LtiMember.user_id).join(LtiContext).filter_by(course_id=course_id)
        return cls(
            dict(session.execute(places.filter_by(course_id=course_id, removed_at=None)).all()),
            set(session.scalars(linked)),
            session.scalar(select(func.max(User.id))) or 0,
        )


def sync(database: Database, actor: Actor, request: SyncRequest, *, dry_run: bool) -> SyncView:
    """From all the LMS courses that are linked. Nothing is stored until every page has been read.

    People are admitted a few at a time, so that verdicts need not wait. A second call finishes
    one that was cut short.
    """
    actor.require(Permission.MANAGE_MEMBERS)
    readable, notes = _lms_courses(database, actor)
    entries = [_Entry(each.id, person) for each in readable for person in _listed(database, each)]
    version = version_of(
        sorted(
            (each.context_id, each.person.subject, sorted(each.person.roles)) for each in entries
        )
    )
    if request.version not in (None, version):
        cause = say("The LMS's list has changed since the preview, so nothing was stored.")
        raise StaleEditError("edit-stale", cause)
    context_ids = [each.id for each in readable]
    if dry_run or request.remove:
        items, listed_ids = _admit_all(database, actor, entries, dry_run=True)
        with database.read() as session:
            absent = _absent(session, actor, context_ids, listed_ids)
            _choose(absent, request.remove)
    if not dry_run:
        items, listed_ids = _admit_all(database, actor, entries, dry_run=False)
        with database.write() as session:
            course = find_course(session, actor.course, to_change=True)
            absent = _absent(session, actor, context_ids, listed_ids)
            _choose(absent, request.remove)
            leaving = [user_id for user_id, each in absent.items() if each.removed]
            places = Enrolments(session, course, leaving)
            for user_id in leaving:
                places.remove(actor, session.get_one(User, user_id))
            # So that the LMS can bring them back.
            known = delete(LtiMember).where(LtiMember.context_id.in_(context_ids))
            session.execute(known.where(LtiMember.user_id.in_(leaving)))
            grade_changes.note(session, course_id=course.id)
    is_new = any(each.action is SyncAction.CREATED for each in items)
    if dry_run and is_new and not all(each.was_listed for each in absent.values()):
        notes.append(
            say(
                "Some get a new account while others of the course are not in the LMS's list. If "
                "they are the same people, do not confirm: ask an administrator to choose the "
                "claim that matches existing accounts."
            )
        )
    return SyncView(
        dry_run=dry_run,
        items=items,
        absent=list(absent.values()),
        notes=shown(notes, actor.language),
        version=version,
    )


def _lms_courses(database: Database, actor: Actor) -> tuple[list[LtiContext], list[Wording]]:
    """Those whose list can be read, and a note on each of the others."""
    with database.read() as session:
        course = find_course(session, actor.course)
        memberships.require_unarchived(course)
        linked = grade_reports.linked_to(session, course.id)
        readable = [each for each in linked if each.platform.enabled and each.memberships_url]
    if not readable:
        raise ConflictError(
            "lms-no-roster",
            "No LMS offers this course its list of members. Allow that in the LMS, then open one "
            "of its links to the judge.",
        )
    note = say("{title} offers no list of members, and was left out.")
    return readable, [
        note.format(title=quoted(each.title)) for each in linked if each not in readable
    ]


def _listed(database: Database, lms_course: LtiContext) -> list[Person]:
    """The active members, each once."""
    service, count = Service(database, lms_course.platform, SCOPE), 0
    found: dict[str, Person] = {}
    for page in service.pages(lms_course.memberships_url or "", MEDIA_TYPE):
        members = page.get("members") if isinstance(page, dict) else None
        if not isinstance(members, list) or not all(isinstance(each, dict) for each in members):
            raise unreadable()
        if (count := count + len(members)) > MAX_MEMBERS:
            cause = say("The LMS lists more than {limit:,} members.", limit=MAX_MEMBERS)
            raise CallFailedError("lms-endless", cause)
        for member in members:
            person = Person.of_member(member)
            if not person.subject:
                raise unreadable()
            if (member.get("status") or "Active") == "Active":
                first = found.setdefault(person.subject, person)
                first.roles.extend([each for each in person.roles if each not in first.roles])
    return list(found.values())


def _admit_all(
    database: Database, actor: Actor, entries: Sequence[_Entry], *, dry_run: bool
) -> tuple[list[SyncedMember], set[int]]:
    """Also returns the ids of their accounts. A preview does the same, and undoes it."""
    items: list[SyncedMember] = []
    user_ids: set[int] = set()

    def admit_some(session: Session, some: Sequence[_Entry]) -> None:
        course = find_course(session, actor.course, to_change=True)
        before = _Before.of(session, course.id)
        with session.begin_nested() as batch:
            for entry in some:
                lms_course = session.get(LtiContext, entry.context_id)
                if lms_course is None or lms_course.course_id != course.id:
                    cause = say("The LMS's course has just been unlinked from this one.")
                    raise ConflictError("lms-no-roster", cause)
                item, user = _admit(session, actor, lms_course, entry.person, before)
                is_made_up = item.action is SyncAction.CREATED and dry_run
                if user and not is_made_up:
                    user_ids.add(user.id)
                if user and (lms_course.platform.match_claim or not is_made_up):
                    item.username = user.username
                items.append(item)
            if dry_run:
                batch.rollback()

    database.write_in_batches(entries, admit_some)
    return items, user_ids


def _admit(
    session: Session, actor: Actor, lms_course: LtiContext, person: Person, before: _Before
) -> tuple[SyncedMember, User | None]:
    item = SyncedMember(name=person.name[:200], email=person.email[:200], action=SyncAction.SKIPPED)
    platform, user = lms_course.platform, None
    try:
        with session.begin_nested():
            user = identities.find_user(session, platform.provider, person.subject)
            people.required_role(person)
            if not user:
                _require_matchable(platform.match_claim, person)
            user = people.admit(session, lms_course, person, actor).user
    except (ForbiddenError, ConflictError, InvalidInputError) as error:
        item.reason = REFUSALS.get(error.code, error.message).in_language(actor.language)
        return item, user
    place = {"course_id": lms_course.course_id, "user_id": user.id, "removed_at": None}
    item.role = session.scalar(select(Membership.role).filter_by(**place))
    item.previous_role = before.roles.get(user.id)
    if item.role is None:
        item.reason = say("They were removed from the course here.").in_language(actor.language)
    elif item.previous_role is None:
        item.action = SyncAction.CREATED if user.id > before.newest_user_id else SyncAction.JOINED
    elif item.previous_role is not item.role:
        item.action = SyncAction.CHANGED
    else:
        item.action = SyncAction.UNCHANGED if user.id in before.linked_ids else SyncAction.LINKED
    return item, user


def _require_matchable(claim: str, person: Person) -> None:
    """A roster has fewer claims than a launch. A new account would keep them from their own."""
    if claim and roles.TEST_USER not in person.roles and not value_of(person.claims, claim):
        cause = say("The list lacks their {claim}, so they join when they first open a link.")
        raise InvalidInputError("lti-claim", cause, claim=claim)


def _absent(
    session: Session, actor: Actor, context_ids: list[int], listed_ids: set[int]
) -> dict[int, AbsentMember]:
    """By user id: students, and the staff who came from the LMS. Never the caller."""
    course = find_course(session, actor.course)
    known = select(LtiMember.user_id).join(LtiContext).filter_by(course_id=course.id)
    were_read = LtiContext.id.in_(context_ids)
    once_listed = set(session.scalars(known.where(were_read)))
    present = {actor.id, *listed_ids, *session.scalars(known.where(~were_read))}
    members = select(User, Membership.role).join(Membership).filter_by(course_id=course.id)
    members = members.where(Membership.removed_at.is_(None), User.role == Role.STUDENT)
    return {
        user.id: AbsentMember(
            username=user.username, name=user.name, role=role, was_listed=user.id in once_listed
        )
        for user, role in session.execute(members.order_by(User.username_key))
        if user.id not in present and (role is CourseRole.STUDENT or user.id in once_listed)
    }


def _choose(absent: dict[int, AbsentMember], usernames: list[str]) -> None:
    by_name = {username_key(each.username): each for each in absent.values()}
    for name in usernames:
        if username_key(name) not in by_name:
            cause = say("{name} is not among the members whom the LMS does not list.")
            raise InvalidInputError("not-absent", cause, name=quoted(name))
        by_name[username_key(name)].removed = True
