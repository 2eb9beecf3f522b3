"""Logging in and out, and the choices that need no account."""

from anyio import to_thread
from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from app.domain.errors import InvalidInputError, NotAuthenticatedError, RateLimitedError
from app.domain.text import quoted
from app.domain.wording import LANGUAGES, say
from app.http.bodies import MAX_LOGIN_BYTES
from app.http.limiters import password_checkers
from app.services.accounts import sessions, ways_in
from app.web import cookies, security, times
from app.web.dependencies import CurrentVisit
from app.web.pages import sign_on
from app.web.parts import asks_for_part

router = APIRouter()
router.include_router(sign_on.router)


@router.get("/login")
def login_page(visit: CurrentVisit, next: str = "/", username: str = "") -> Response:
    """A script gets the dialog in which `username` logs in again."""
    if asks_for_part(visit.request):
        has_lms = ways_in.is_lms_in_use(visit.context.database)
        return visit.fragment("parts/login_dialog.html", username=username, has_lms=has_lms)
    destination = security.local_address(next)
    if visit.user:
        return visit.redirect(destination)
    return visit.page("login.html", next=destination)


@router.post("/login", max_body_size=MAX_LOGIN_BYTES)
async def log_in(visit: CurrentVisit) -> Response:
    form, context = visit.form, visit.context
    destination = security.local_address(form.text("next"))
    username, password = form.text("username"), form.text("password")
    try:
        secret = await password_checkers.run(
            sessions.log_in, context, username, password, visit.client_address
        )
    except (NotAuthenticatedError, RateLimitedError) as error:
        if asks_for_part(visit.request):
            raise
        return visit.form_page("login.html", error, next=destination)
    await to_thread.run_sync(visit.keep_session, secret)
    return visit.redirect(destination)


@router.get("/logged-in")
def logged_in_page(visit: CurrentVisit) -> Response:
    """Where the tab ends that the dialog has opened for a sign-on."""
    return visit.page("logged_in.html", name=visit.actor.name or visit.actor.username)


@router.get("/session")
def current_session(visit: CurrentVisit) -> Response:
    """Tells a page's script who is logged in now, and the token that forms need."""
    user = visit.user and visit.user.username
    return visit.send(JSONResponse({"user": user, security.CSRF_FIELD: visit.csrf_token}))


@router.post("/logout")
def log_out(visit: CurrentVisit) -> Response:
    if secret := visit.cookies.get(cookies.SESSION):
        sessions.log_out(visit.context.database, secret)
    visit.cookies.delete(cookies.SESSION)
    if visit.sign_on_providers:
        visit.cookies.set(cookies.ASK_AGAIN, "yes")
    return visit.redirect("/login", visit.say("You are logged out."))


@router.post("/preferences")
def set_preferences(visit: CurrentVisit) -> Response:
    """They belong to the browser, so that the login page has them too."""
    choices = {cookies.LANGUAGE: LANGUAGES, cookies.ZONE: times.zone_names()}
    for name, offered in choices.items():
        if name not in visit.form:
            continue
        if not (value := visit.form.text(name)):
            visit.cookies.delete(name)
        elif value in offered:
            visit.cookies.set(name, value, cookies.YEAR_SECONDS)
        else:
            cause = say("There is no {name} {value}.")
            raise InvalidInputError("bad-option", cause, name=name, value=quoted(value))
    return visit.redirect(security.local_address(visit.form.text("next")))
