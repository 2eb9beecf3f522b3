"""One account: its details, its ways in, and its latest submissions."""

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError
from app.http.errors import validated
from app.http.parameters import Id
from app.services.accounts import directory, passwords, users
from app.services.accounts.directory import UserChange
from app.services.core.paging import PageRequest
from app.services.submissions import history
from app.services.submissions.history_filters import HistoryFilter
from app.web.dependencies import CurrentVisit, every
from app.web.pages.account import LONGEST_LABEL
from app.web.teaching.course import choices, time_fields
from app.web.teaching.course.people import posted_details
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach/people/{username}")

LATEST = PageRequest(10)


@router.get("")
def person_page(visit: CurrentVisit, username: str) -> Response:
    return _page(visit, username)


@router.post("")
def change_details(visit: CurrentVisit, username: str) -> Response:
    try:
        directory.change_user(visit.context.database, visit.actor, username, posted_details(visit))
    except MENDABLE as error:
        return _page(visit, username, error)
    return _back(visit, username, visit.say("The account is saved."))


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
        made = passwords.reset_password(visit.context.database, visit.actor, username, asked_at)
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


def _back(visit: Visit, username: str, flash: str) -> Response:
    return visit.redirect(f"/teach/people/{username}", flash)


def _page(
    visit: Visit,
    username: str,
    error: GridjudgeError | None = None,
    *,
    new_password: str = "",
    new_token: str = "",
) -> Response:
    context, actor = visit.context, visit.actor
    person = users.get_user(context.database, actor, username)
    tokens = every(users.list_tokens, context.database, actor, username)
    return visit.form_page(
        "teaching/course/person.html",
        error,
        person=person,
        sections=choices.all_sections(visit),
        tokens=[token for token in tokens if token.revoked_at is None],
        submissions=history.list_lines(context, actor, HistoryFilter(user=username), LATEST),
        new_password=new_password,
        new_token=new_token,
        longest_label=LONGEST_LABEL,
    )
