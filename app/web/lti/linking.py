"""An instructor links an LMS's course to one of ours, and chooses assignments for its links."""

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError, InvalidInputError
from app.domain.permissions import CourseRole
from app.http.addresses import OwnOrigin
from app.http.parameters import Id
from app.services.core.paging import every
from app.services.grading import assignments
from app.services.lms import course_links, deep_linking, registration
from app.services.lms.course_links import LinkChange
from app.web import security
from app.web.addresses import course_base
from app.web.dependencies import CurrentVisit
from app.web.lti.answers import bare_page
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/lti")


@router.get("/courses/{link_id}")
def link_page(visit: CurrentVisit, link_id: Id, next: str = "") -> Response:
    return _link_page(visit, link_id, next)


@router.post("/courses/{link_id}")
def change_link(visit: CurrentVisit, link_id: Id) -> Response:
    form, database, actor = visit.form, visit.context.database, visit.actor
    version, after = form.text("version"), form.text("next")
    try:
        if "new" in form:
            link = course_links.link_new_course(database, actor, link_id, version)
        else:
            wanted = None if "unlink" in form else form.text("course")
            change = LinkChange(course=wanted, version=version)
            link = course_links.change_link(database, actor, link_id, change)
    except MENDABLE as error:
        return _link_page(visit, link_id, after, error)
    if link.course is None:
        # Whoever does not teach it in the LMS has just lost its page.
        return visit.redirect("/teach", visit.say("The LMS's course is unlinked."))
    address = security.local_address(after, f"{course_base(link.course)}/teach")
    return visit.redirect(address, visit.say("The LMS's course is linked."))


@router.get("/choose/{key}")
def choice_page(visit: CurrentVisit, key: str) -> Response:
    return _choice_page(visit, key)


@router.post("/choose/{key}")
def choose(visit: CurrentVisit, key: str, origin: OwnOrigin) -> Response:
    is_cancelled = "cancel" in visit.form
    slugs = [] if is_cancelled else visit.form.texts("assignment")
    launch_url = registration.tool_at(origin).launch_url
    try:
        if not (slugs or is_cancelled):
            raise InvalidInputError("field-invalid", "Choose what the link is to open.")
        reply = deep_linking.reply(visit.context.database, visit.actor, key, slugs, launch_url)
    except MENDABLE as error:
        return _choice_page(visit, key, error)
    return bare_page(visit, "reply.html", framed=False, reply=reply)


def _link_page(
    visit: Visit, link_id: int, after: str, error: GridjudgeError | None = None
) -> Response:
    link = course_links.get_link(visit.context.database, visit.actor, link_id)
    offered = [
        (each.slug, f"{each.title} ({each.slug})")
        for each in reversed(visit.courses)
        if each.role in (None, CourseRole.INSTRUCTOR) and not each.archived
    ]
    return visit.form_page("lti/link.html", error, link=link, offered=offered, next=after)


def _choice_page(visit: Visit, key: str, error: GridjudgeError | None = None) -> Response:
    selection = deep_linking.get_selection(visit.context.database, visit.actor, key)
    relink = f"/lti/courses/{selection.link_id}?next={visit.path}"
    if selection.course is None:
        return visit.redirect(relink)
    visit.enter(selection.course)
    listed = every(assignments.list_assignments, visit.context, visit.actor)
    return visit.form_page(
        "lti/choose.html",
        error,
        selection=selection,
        relink=relink,
        assignments=sorted(listed, key=lambda each: each.due_at),
    )
