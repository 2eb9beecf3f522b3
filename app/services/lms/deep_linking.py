"""Deep linking: an instructor chooses assignments, and the LMS gets a signed link for each."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.database import Database
from app.db.models import User
from app.db.models.lti import LtiContext, LtiSelection
from app.domain.errors import ConflictError, ForbiddenError, InvalidInputError, NotFoundError
from app.domain.origins import checked_origin
from app.domain.permissions import Actor, CourseRole, Permission
from app.domain.text import printable
from app.domain.wording import say
from app.services.core import audit
from app.services.grading import assignments, lms_grades
from app.services.lms import grade_schedule, grade_service, platforms
from app.services.lms.claims import ASSIGNMENT_PARAMETER, DEEP_LINKING, DeepLinkingSettings

LIFETIME = timedelta(hours=1)
RESOURCE_LINK = "ltiResourceLink"


@dataclass(frozen=True)
class Selection:
    link_id: int
    # None while the LMS's course is not linked.
    course: str | None
    takes_several: bool


@dataclass(frozen=True)
class Reply:
    """For the browser to post."""

    url: str
    jwt: str


def begin(
    session: Session, context: LtiContext, user: User, role: CourseRole, asked: DeepLinkingSettings
) -> str:
    """Stores the request, and returns its key."""
    if role is not CourseRole.INSTRUCTOR:
        cause = say("Only an instructor of the course may add the judge's links to the LMS.")
        raise ForbiddenError("permission-denied", cause)
    if RESOURCE_LINK not in asked.accept_types:
        cause = say("This place in the LMS takes no LTI links. Add the judge as an assignment.")
        raise InvalidInputError("lti-placement", cause)
    checked_origin(asked.deep_link_return_url)
    session.execute(delete(LtiSelection).where(LtiSelection.expires_at <= now()))
    selection = LtiSelection(
        context=context,
        user_id=user.id,
        key=secrets.token_urlsafe(16),
        settings=asked.model_dump(),
        expires_at=now() + LIFETIME,
    )
    session.add(selection)
    return selection.key


def get_selection(database: Database, actor: Actor, key: str) -> Selection:
    with database.read() as session:
        selection = _find(session, actor, key)
        course = selection.context.course
        is_plural = bool(selection.settings["accept_multiple"])
        return Selection(selection.context_id, course.slug if course else None, is_plural)


def reply(
    database: Database, actor: Actor, key: str, slugs: Sequence[str], launch_url: str
) -> Reply:
    """With no slugs it cancels. The empty slug stands for the whole course."""
    from pylti1p3.deep_link import DeepLink

    from app.services.lms.connector import registration_of

    with database.write() as session:
        selection = _find(session, actor, key)
        context, asked = selection.context, DeepLinkingSettings(**selection.settings)
        platforms.require_enabled(platform := context.platform)
        if len(slugs := list(dict.fromkeys(slugs))) > 1 and not asked.accept_multiple:
            raise InvalidInputError("lti-too-many", "The LMS takes only one link here.")
        items = [_item(session, actor, context, asked, slug, launch_url) for slug in slugs]
        grade_schedule.sweep_soon(session, context.id)
    signer = DeepLink(registration_of(database, platform), context.deployment_id, {})
    message = signer.get_message_jwt([])
    # The library's nonce holds this machine's hardware address, and its items have no `window`.
    message |= {"nonce": secrets.token_urlsafe(16), DEEP_LINKING + "content_items": items}
    message[DEEP_LINKING + "data"] = asked.data
    given = {name: value for name, value in message.items() if value is not None}
    return Reply(asked.deep_link_return_url, signer.encode_jwt(given))  # type: ignore[no-untyped-call]


def _find(session: Session, actor: Actor, key: str) -> LtiSelection:
    own = select(LtiSelection).filter_by(key=printable(key), user_id=actor.id)
    if (selection := session.scalar(own.where(LtiSelection.expires_at > now()))) is None:
        cause = say("This request of the LMS has expired. Add the link in the LMS again.")
        raise NotFoundError("no-selection", cause)
    if course := selection.context.course:
        actor.in_course(course.slug).require(Permission.MANAGE_ASSIGNMENTS)
    return selection


def _item(
    session: Session,
    actor: Actor,
    context: LtiContext,
    asked: DeepLinkingSettings,
    slug: str,
    launch_url: str,
) -> dict[str, object]:
    """It names the assignment by slug alone, so a copy of the link works in a copied course."""
    if (course := context.course) is None:
        raise ConflictError("lti-unlinked", "Link this course of the LMS to a course first.")
    item: dict[str, object] = {"type": RESOURCE_LINK, "url": launch_url, "title": course.title}
    if "window" in asked.accept_presentation_document_targets:
        item["window"] = {"targetName": "_blank"}
    if slug:
        assignment = assignments.find(session, actor.in_course(course.slug), slug)
        item |= {"title": assignment.title, "custom": {ASSIGNMENT_PARAMETER: assignment.slug}}
        if asked.accept_lineitem is not False and lms_grades.maximum_of(assignment):
            item["lineItem"] = grade_service.column_message(assignment)
    told = {"in": context.title}
    audit.record(
        session, actor, "lti.link_made", None, told, course_id=course.id, assignment=slug or None
    )
    return item
