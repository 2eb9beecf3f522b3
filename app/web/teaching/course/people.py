"""The list of a course's members, and adding one."""

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError, InvalidInputError, NotFoundError
from app.domain.permissions import CourseRole, Permission, Role
from app.domain.text import quoted
from app.services.accounts import users
from app.services.courses import members
from app.services.courses.members import MemberChange, MemberFilter
from app.web.dependencies import CurrentVisit, Paging, filtered_by
from app.web.teaching.course import choices
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach/people")

STATES = {"active": True, "deactivated": False}
# The forms' one field `role` stands for the account's and the member's.
ROLES = {
    "student": (Role.STUDENT, CourseRole.STUDENT),
    "assistant": (Role.STUDENT, CourseRole.ASSISTANT),
    "course-instructor": (Role.STUDENT, CourseRole.INSTRUCTOR),
    "instructor": (Role.INSTRUCTOR, CourseRole.STUDENT),
}


@router.get("", dependencies=filtered_by("role", "state"))
def people_page(visit: CurrentVisit, page: Paging, search: str = "", section: str = "") -> Response:
    database, actor = visit.context.database, visit.actor
    role = choices.chosen(visit, "role", list(CourseRole))
    wanted = MemberFilter(
        section=section or None,
        role=CourseRole(role) if role else None,
        active=STATES.get(choices.chosen(visit, "state", STATES)),
        search=search,
    )
    return visit.page(
        "teaching/course/people.html",
        people=members.list_members(database, actor, page, wanted),
        count=members.count_members(database, actor, wanted),
        sections=choices.all_sections(visit),
    )


@router.get("/_new")
def new_account_page(visit: CurrentVisit) -> Response:
    return _new_page(visit)


@router.post("/_new")
def add_account(visit: CurrentVisit) -> Response:
    """Answers with the page itself: a redirect would have to carry the password."""
    form, database, actor = visit.form, visit.context.database, visit.actor
    try:
        account_role, course_role = posted_roles(visit)
        is_staff = account_role is Role.INSTRUCTOR or course_role is not CourseRole.STUDENT
        made = users.add_user(
            database,
            actor,
            form.text("username"),
            account_role,
            with_password=is_staff or visit.context.settings.student_passwords,
            course=actor.course,
            course_role=course_role,
            **{field: form.text(field) for field in ("name", "section", "email")},
        )
    except MENDABLE as error:
        return _new_page(visit, error)
    return visit.page("teaching/course/account_made.html", person=made)


@router.post("/_add")
def add_member(visit: CurrentVisit) -> Response:
    """Somebody who has an account already."""
    database, actor, username = visit.context.database, visit.actor, visit.form.text("member")
    try:
        change = MemberChange(role=posted_roles(visit, "member_role")[1])
        added = members.put_member(database, actor, username, change, only_new=True)
    except (*MENDABLE, NotFoundError) as error:  # the name was typed into the form
        return _new_page(visit, error)
    return visit.redirect(
        f"{visit.base}/teach/people/{added.username}", visit.say("They are in the course now.")
    )


def posted_roles(
    visit: Visit, field: str = "role", usual: str = "student"
) -> tuple[Role, CourseRole]:
    if (name := visit.form.text(field, usual)) not in ROLES:
        raise InvalidInputError(
            "bad-option", "{text} is not one of: {all}.", text=quoted(name), all=", ".join(ROLES)
        )
    return ROLES[name]


def _new_page(visit: Visit, error: GridjudgeError | None = None) -> Response:
    visit.actor.require(Permission.MANAGE_MEMBERS)
    sections = choices.all_sections(visit)
    return visit.form_page("teaching/course/new_account.html", error, sections=sections)
