"""One account: its details, its ways in, and its latest submissions."""

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError, NotFoundError
from app.domain.lms_ids import LABELS
from app.domain.permissions import CourseRole, Permission, Role
from app.http.errors import validated
from app.http.parameters import Id
from app.services.accounts import directory, passwords, users, ways_in
from app.services.accounts.directory import UserChange
from app.services.accounts.ways_in import IdentityView
from app.services.core.paging import PageRequest, every
from app.services.courses import members
from app.services.courses.members import MemberChange, MemberView
from app.services.grading import credited_history
from app.services.submissions.history_filters import HistoryFilter
from app.web.dependencies import CurrentVisit
from app.web.pages.account import LONGEST_LABEL
from app.web.teaching.course import choices, time_fields
from app.web.teaching.course.people import posted_roles
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach/people/{username}")

LATEST = PageRequest(10)


@router.get("")
def person_page(visit: CurrentVisit, username: str) -> Response:
    return _page(visit, username)


@router.post("")
def change_details(visit: CurrentVisit, username: str) -> Response:
    form, database, actor = visit.form, visit.context.database, visit.actor
    person = members.get_member(database, actor, username)
    try:
        account_role, course_role = posted_roles(visit, usual=role_in_form(person))
        sections = [] if course_role is CourseRole.INSTRUCTOR else form.texts("section") or None
        change = validated(
            MemberChange,
            role=course_role,
            sections=sections,
            from_the_start="from_the_start" in form,
            lms_ids={key: form.text(key) for key in LABELS if key in form},
            version=form.text("version"),
        )
        details = {field: form.text(field) for field in ("name", "email") if field in form}
        is_new_role = (account_role is Role.INSTRUCTOR) != person.administrator
        account = UserChange(**details, role=account_role if is_new_role else None)
        saved = members.put_member(
            database, actor, username, change, account if person.managed or is_new_role else None
        )
    except MENDABLE as error:
        return _page(visit, username, error)
    address = f"{visit.base}/teach/people/{username}"
    return visit.redirect(
        address, visit.say("The account is saved."), warning=" ".join(saved.notes)
    )


@router.post("/remove")
def remove_member(visit: CurrentVisit, username: str) -> Response:
    try:
        members.remove_member(visit.context.database, visit.actor, username)
    except MENDABLE as error:
        return _page(visit, username, error)
    flash = visit.say(
        "{user} has left the course. Adding them again restores their grades.", user=username
    )
    return visit.redirect(f"{visit.base}/teach/people", flash)


@router.post("/active")
def set_active(visit: CurrentVisit, username: str) -> Response:
    try:
        change = validated(UserChange, active=visit.form.text("active"))
        directory.change_user(visit.context.database, visit.actor, username, change)
    except MENDABLE as error:
        return _page(visit, username, error)
    if change.active:
        return _back(visit, username, visit.say("The account is active again."))
    return _back(visit, username, visit.say("The account is deactivated. Its submissions stay."))


@router.post("/password")
def reset_password(visit: CurrentVisit, username: str) -> Response:
    try:
        asked_at = time_fields.shown_at(visit)
        made = passwords.reset_password(
            visit.context.database,
            visit.actor,
            username,
            asked_at,
            student_passwords=visit.context.settings.student_passwords,
        )
    except MENDABLE as error:
        return _page(visit, username, error)
    return _page(visit, username, new_password=made.password)


@router.post("/tokens")
def add_token(visit: CurrentVisit, username: str) -> Response:
    label = visit.form.text("label")[:LONGEST_LABEL]
    try:
        made = users.add_token(visit.context.database, visit.actor, username, label)
    except MENDABLE as error:
        return _page(visit, username, error)
    return _page(visit, username, new_token=made.token)


@router.post("/tokens/{token_id}/revoke")
def revoke_token(visit: CurrentVisit, username: str, token_id: Id) -> Response:
    users.revoke_tokens(visit.context.database, visit.actor, username, token_id)
    return _back(visit, username, visit.say("The token is revoked."))


@router.post("/identities/{identity_id}/unlink")
def unlink_identity(visit: CurrentVisit, username: str, identity_id: Id) -> Response:
    ways_in.unlink(visit.context.database, visit.actor, username, identity_id)
    return _back(visit, username, visit.say("The identity is unlinked."))


def role_in_form(person: MemberView) -> str:
    is_plain = person.administrator or person.role is not CourseRole.INSTRUCTOR
    return person.role.value if is_plain else "course-instructor"


def _back(visit: Visit, username: str, flash: str) -> Response:
    return visit.redirect(f"{visit.base}/teach/people/{username}", flash)


def _identities(visit: Visit, username: str) -> list[IdentityView]:
    if not visit.actor.may(Permission.MANAGE_ACCOUNTS):
        return []
    return every(ways_in.list_identities, visit.context.database, visit.actor, username)


def _page(
    visit: Visit,
    username: str,
    error: GridjudgeError | None = None,
    *,
    new_password: str = "",
    new_token: str = "",
) -> Response:
    context, actor = visit.context, visit.actor
    try:
        person = members.get_member(context.database, actor, username)
    except NotFoundError:
        # A list of all submissions links here, so lead an administrator on to the person's course.
        if not actor.may(Permission.VIEW_ACCOUNTS):
            raise
        account = users.get_user(context.database, actor, username)
        places = members.courses_of(context.database, actor, username)
        return visit.page(
            "teaching/course/stranger.html",
            person=account,
            places=places,
            identities=_identities(visit, username),
        )
    has_tokens = actor.may(Permission.MANAGE_ACCOUNTS)
    tokens = every(users.list_tokens, context.database, actor, username) if has_tokens else []
    return visit.form_page(
        "teaching/course/person.html",
        error,
        person=person,
        role=role_in_form(person),
        sections=choices.all_sections(visit),
        tokens=[token for token in tokens if token.revoked_at is None],
        submissions=credited_history.list_lines(
            context, actor, HistoryFilter(user=username), LATEST
        ),
        identities=_identities(visit, username),
        may_have_password=ways_in.may_have_password(context, username),
        new_password=new_password,
        new_token=new_token,
        lms_labels=LABELS,
        longest_label=LONGEST_LABEL,
    )
