"""Puts accounts into courses and sections, and keeps the history that grades depend on."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models import User
from app.db.models.courses import Course, Membership, SectionStay
from app.domain.errors import ConflictError, ForbiddenError, InvalidInputError
from app.domain.lms_ids import LABELS, LmsIds
from app.domain.people import checked_detail
from app.domain.permissions import Actor, CourseRole, Permission, no_such_course
from app.domain.text import printable
from app.domain.wording import say
from app.services.core import audit

MAX_SECTIONS = 20
# Between the sections in the field `section`, as Canvas writes two.
AND = " and "


def find_course(session: Session, slug: str, *, to_change: bool = False) -> Course:
    """`to_change` makes changes to the course take turns, and refuses an archived one."""
    query = select(Course).filter_by(slug=printable(slug))
    course = session.scalar(query.with_for_update(key_share=True) if to_change else query)
    if course is None:
        raise no_such_course(slug)
    if to_change:
        require_unarchived(course)
    return course


def lock_course(session: Session, slug: str) -> Course:
    """For the few changes that an archived course may take."""
    course = find_course(session, slug)
    session.refresh(course, with_for_update={"key_share": True})
    return course


def require_unarchived(course: Course) -> None:
    if course.archived_at:
        cause = say("The course {slug} is archived, so nothing in it can change.")
        raise ConflictError("course-archived", cause, slug=course.slug)


def require_open_to_newcomers(actor: Actor, course: Course) -> None:
    """Whoever adds a student reads their work, and whoever makes an account holds its token."""
    if not (course.approved or actor.may(Permission.MANAGE_ACCOUNTS)):
        raise ForbiddenError(
            "course-unapproved",
            "Until an administrator approves this course, people join it only through the LMS.",
        )


def checked_sections(names: Iterable[str]) -> list[str]:
    """Tidied, without empty and repeated ones."""
    sections = list(
        dict.fromkeys(filter(None, (checked_detail("section", each) for each in names)))
    )
    if len(sections) > MAX_SECTIONS:
        cause = say("Somebody can be in at most {limit} sections.")
        raise InvalidInputError("too-many-sections", cause, limit=MAX_SECTIONS)
    return sections


class Enrolments:
    """Some accounts' places in one course, read in two queries, and the one way to change them."""

    def __init__(
        self, session: Session, course: Course, user_ids: Collection[int] | None = None
    ) -> None:
        self._session, self.course = session, course
        members = select(Membership).filter_by(course_id=course.id)
        stays = select(SectionStay).filter_by(course_id=course.id).order_by(SectionStay.id)
        if user_ids is not None:
            members = members.where(Membership.user_id.in_(user_ids))
            stays = stays.where(SectionStay.user_id.in_(user_ids))
        self._members = {each.user_id: each for each in session.scalars(members)}
        self._stays: defaultdict[int, list[SectionStay]] = defaultdict(list)
        for stay in session.scalars(stays):
            self._stays[stay.user_id].append(stay)

    def role(self, user_id: int) -> CourseRole | None:
        member = self._members.get(user_id)
        return member.role if member and not member.removed_at else None

    def knows(self, user_id: int) -> bool:
        """Whether they are a member, or have been."""
        return user_id in self._members

    def sections(self, user_id: int) -> list[str]:
        """A student's own, or those that an assistant is limited to."""
        role = self.role(user_id)
        if role is CourseRole.STUDENT:
            return self.last_sections(user_id)
        return list(self._members[user_id].limited_to) if role else []

    def last_sections(self, user_id: int) -> list[str]:
        """As a student, even if they have since been removed or made staff."""
        return [stay.section for stay in self._stays[user_id] if not stay.left_at]

    def last_limit(self, user_id: int) -> list[str]:
        """As an assistant, even if they have since been removed."""
        return list(self._members[user_id].limited_to) if user_id in self._members else []

    def lms_ids(self, user_id: int) -> LmsIds:
        """Even if they have since been removed."""
        member = self._members.get(user_id)
        return (member.lms_ids if member else None) or {}

    def set_lms_ids(self, actor: Actor, user: User, ids: LmsIds) -> None:
        """Of a member. The audit trail says which ones changed, as an id names a person."""
        old, member = self.lms_ids(user.id), self._members[user.id]
        if changed := [key for key in LABELS if old.get(key) != ids.get(key)]:
            member.lms_ids = dict(ids)
            self._record(actor, "member.identified", user, None, {"lms_ids": changed})

    def place(
        self,
        actor: Actor,
        user: User,
        role: CourseRole,
        sections: Sequence[str],
        *,
        from_the_start: bool = False,
    ) -> None:
        """Adds or changes a member. `from_the_start` forgets a student's earlier sections."""
        if sections and role is CourseRole.INSTRUCTOR:
            raise InvalidInputError("field-invalid", "An instructor cannot be limited to sections.")
        before = self._state(user.id)
        if user.id not in self._members:
            self._members[user.id] = Membership(course_id=self.course.id, user_id=user.id)
            self._session.add(self._members[user.id])
        member = self._members[user.id]
        member.role, member.removed_at = role, None
        member.limited_to = list(sections) if role is CourseRole.ASSISTANT else []
        after = {"role": role, "sections": sorted(sections)}
        if role is CourseRole.STUDENT:
            if from_the_start and self._stays[user.id]:
                after["from_the_start"] = "yes"
                for stay in self._stays.pop(user.id):
                    self._session.delete(stay)
            self._move(user.id, sections)
        self._record(actor, "member.changed" if before else "member.added", user, before, after)

    def remove(self, actor: Actor, user: User) -> None:
        self._record(actor, "member.removed", user, self._state(user.id), None)
        self._members[user.id].removed_at = now()

    def _move(self, user_id: int, sections: Sequence[str]) -> None:
        stays, current, moment = self._stays[user_id], self.last_sections(user_id), now()
        joined_at = moment if stays else None
        for stay in stays:
            if not stay.left_at and stay.section not in sections:
                stay.left_at = moment
        for name in sections:
            if name not in current:
                own = {"course_id": self.course.id, "user_id": user_id}
                stays.append(SectionStay(**own, section=name, joined_at=joined_at))
                self._session.add(stays[-1])

    def _state(self, user_id: int) -> audit.State | None:
        role = self.role(user_id)
        return {"role": role, "sections": sorted(self.sections(user_id))} if role else None

    def _record(
        self,
        actor: Actor,
        action: str,
        user: User,
        before: audit.State | None,
        after: audit.State | None,
    ) -> None:
        course_id = self.course.id
        audit.record(
            self._session, actor, action, before, after, course_id=course_id, user_id=user.id
        )
