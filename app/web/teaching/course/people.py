"""The list of accounts, and adding one."""

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError
from app.domain.permissions import Role
from app.http.errors import validated
from app.services.accounts import directory, users
from app.services.accounts.directory import UserChange, UserFilter
from app.web.dependencies import CurrentVisit, Paging, filtered_by
from app.web.teaching.course import choices
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach/people")

DETAILS = ("name", "section", "email")
STATES = {"active": True, "deactivated": False}


@router.get("", dependencies=filtered_by("role", "state"))
def people_page(visit: CurrentVisit, page: Paging, search: str = "", section: str = "") -> Response:
    database, actor = visit.context.database, visit.actor
    role = choices.chosen(visit, "role", list(Role))
    wanted = UserFilter(
        section=section or None,
        role=Role(role) if role else None,
        active=STATES.get(choices.chosen(visit, "state", STATES)),
        search=search,
    )
    return visit.page(
        "teaching/course/people.html",
        people=directory.list_users(database, actor, page, wanted),
        count=directory.count_users(database, actor, wanted),
        sections=choices.all_sections(visit),
    )


@router.get("/_new")
def new_account_page(visit: CurrentVisit) -> Response:
    return _new_page(visit)


@router.post("/_new")
def add_account(visit: CurrentVisit) -> Response:
    """Answers with the page itself: a redirect would have to carry the password."""
    form = visit.form
    try:
        made = users.add_user(
            visit.context.database,
            visit.actor,
            form.text("username"),
            posted_details(visit).role or Role.STUDENT,
            with_password=True,
            **{field: form.text(field) for field in DETAILS},
        )
    except MENDABLE as error:
        return _new_page(visit, error)
    return visit.page("teaching/course/account_made.html", person=made)


def posted_details(visit: Visit) -> UserChange:
    sent = {
        field: visit.form.text(field)
        for field in (*DETAILS, "role", "version")
        if field in visit.form
    }
    return validated(UserChange, **sent)


def _new_page(visit: Visit, error: GridjudgeError | None = None) -> Response:
    sections = choices.all_sections(visit)
    return visit.form_page("teaching/course/new_account.html", error, sections=sections)
