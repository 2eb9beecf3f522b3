"""The addresses that an LMS is given. Its posts carry a signed token in place of a CSRF token."""

from collections.abc import AsyncIterator
from urllib.parse import urlencode

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse, RedirectResponse

from app.domain.errors import ForbiddenError, NotFoundError
from app.domain.permissions import CourseRole
from app.domain.text import quoted
from app.http.addresses import OwnOrigin
from app.http.limiters import Limiter
from app.services.accounts import sessions
from app.services.grading import assignments
from app.services.lms import keys, launching, logins, registration
from app.services.lms.launching import Arrival
from app.web import cookies
from app.web.addresses import course_base
from app.web.dependencies import CurrentVisit
from app.web.forms import read_form
from app.web.lti.answers import bare_page, showing_refusals
from app.web.visit import Visit

router = APIRouter(prefix="/lti")

MAX_POST_BYTES = 256 * 1024
FRAMES = ("iframe", "frame", "embed", "object")
# These may wait for an LMS, and must leave the threads to other pages.
lms_callers = Limiter(8)


async def read_post(visit: CurrentVisit) -> AsyncIterator[None]:
    if visit.request.method != "POST":
        yield
        return
    async with read_form(visit.request) as visit.form:
        yield


@router.get("/jwks")
def public_keys(visit: CurrentVisit) -> Response:
    return JSONResponse(keys.public_keys(visit.context.database))


@router.get("/login")
@router.post("/login", max_body_size=MAX_POST_BYTES)
@showing_refusals
def begin_login(visit: CurrentVisit, origin: OwnOrigin) -> Response:
    """A frame gets a link to a window: there cookies are first-party, and the pages may be."""
    query, database = visit.request.query_params, visit.context.database
    given = {name: visit.form.text(name, query.get(name, "")) for name in logins.PARAMETERS}
    asked = {name: value for name, value in given.items() if value}
    if visit.request.headers.get("sec-fetch-dest") in FRAMES:
        logins.platform_for(database, asked)
        address = "/lti/login?" + urlencode(asked, errors="replace")
        return bare_page(visit, "frame.html", address=address)
    begun = logins.begin(database, asked, registration.tool_at(origin).launch_url)
    seconds = int(logins.LIFETIME.total_seconds())
    visit.cookies.set(_cookie(begun.state), begun.browser_secret, seconds)
    return visit.send(RedirectResponse(begun.auth_url, 302))


@router.post("/launch", max_body_size=MAX_POST_BYTES)
@lms_callers.limit
@showing_refusals
def launch(visit: CurrentVisit) -> Response:
    form, state = visit.form, visit.form.text("state")
    if "error" in form:
        told = quoted(f"{form.text('error')} {form.text('error_description')}", 200)
        raise ForbiddenError("lti-declined", "The LMS refused the launch: {cause}.", cause=told)
    ticket = logins.accept_token(visit.context.database, state, form.text("id_token"))
    if visit.cookies.get(_cookie(state)):
        return _finish(visit, state, ticket)
    return visit.redirect("/lti/finish?" + urlencode({"state": state, "ticket": ticket}))


@router.get("/finish")
@showing_refusals
def finish_launch(visit: CurrentVisit, state: str = "", ticket: str = "") -> Response:
    return _finish(visit, state, ticket)


@router.get("/register")
@lms_callers.limit
@showing_refusals
def register(
    visit: CurrentVisit,
    origin: OwnOrigin,
    key: str = "",
    openid_configuration: str = "",
    registration_token: str = "",
) -> Response:
    platform = registration.register(
        visit.context.database, key, openid_configuration, registration_token, origin
    )
    return bare_page(visit, "registered.html", platform=platform)


def _cookie(state: str) -> str:
    """One for each launch, so that several tabs can open at once."""
    return f"lti_{state[:8]}"


def _finish(visit: Visit, state: str, ticket: str) -> Response:
    database = visit.context.database
    platform_id, claims = logins.redeem(database, state, ticket, visit.cookies.get(_cookie(state)))
    visit.cookies.delete(_cookie(state))
    arrival = launching.launch(database, platform_id, claims, visit.user.id if visit.user else None)
    if arrival.session_secret:
        visit.keep_session(arrival.session_secret)
    return _lead_on(visit, arrival)


def _lead_on(visit: Visit, arrival: Arrival) -> Response:
    if arrival.link_id is None:
        warning = visit.say("The LMS named no course, or no role in it, so you have joined none.")
        return visit.redirect("/", warning=warning)
    if arrival.selection:
        return visit.redirect(f"/lti/choose/{arrival.selection}")
    if arrival.course is None:
        return visit.redirect(f"/lti/courses/{arrival.link_id}")
    base, is_student = course_base(arrival.course), arrival.role is CourseRole.STUDENT
    if not arrival.assignment:
        return visit.redirect("/" if is_student else f"{base}/teach")
    visit.user = sessions.actor_of(visit.context.database, visit.cookies.get(cookies.SESSION))
    try:
        actor = visit.actor.in_course(arrival.course)
        found = assignments.get_assignment(visit.context, actor, arrival.assignment)
    except NotFoundError:
        name = quoted(arrival.assignment)
        if arrival.role is CourseRole.INSTRUCTOR:
            warning = visit.say(
                "The LMS's link asks for the assignment {name}, which the linked course lacks. If "
                "the LMS's course is a copy, copy the earlier course here too, and link to that.",
                name=name,
            )
            return visit.redirect(f"/lti/courses/{arrival.link_id}", warning=warning)
        warning = visit.say("You have no assignment {name}. Ask your instructor.", name=name)
        return visit.redirect("/", warning=warning)
    return visit.redirect(f"{base}/assignments/{found.slug}")
