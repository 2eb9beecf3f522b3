"""The administrator's pages for learning management systems and the judge's keys."""

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError
from app.domain.permissions import Permission
from app.http.addresses import OwnOrigin
from app.http.errors import validated
from app.http.parameters import Id
from app.services.core.paging import PageRequest, every
from app.services.lms import course_links, keys, platforms, registration
from app.services.lms.platforms import NewPlatform, PlatformChange
from app.services.lms.registration import InvitationView
from app.web.dependencies import CurrentVisit, Paging
from app.web.forms import Form
from app.web.visit import MENDABLE, Visit

HOME = "/teach/platforms"
TEXTS = ("name", "client_id", "auth_url", "token_url", "jwks_url", "token_audience", "match_claim")
LISTS = ("deployment_ids", "service_origins")
SWITCHES = ("create_accounts", "create_courses", "enabled")

router = APIRouter(prefix=HOME)


@router.get("")
def platforms_page(visit: CurrentVisit, origin: OwnOrigin) -> Response:
    return _overview(visit, origin)


@router.post("/invite")
def invite(visit: CurrentVisit, origin: OwnOrigin) -> Response:
    invitation = registration.invite(visit.context.database, visit.actor, origin)
    return _overview(visit, origin, invitation)


@router.post("/keys")
def rotate_key(visit: CurrentVisit) -> Response:
    keys.rotate(visit.context.database, visit.actor)
    return visit.redirect(HOME, visit.say("The new key signs from now on."))


@router.post("/keys/withdraw")
def withdraw_key(visit: CurrentVisit) -> Response:
    keys.withdraw(visit.context.database, visit.actor, visit.form.text("kid"))
    return visit.redirect(HOME, visit.say("The key is withdrawn."))


@router.get("/new")
def new_platform_page(visit: CurrentVisit) -> Response:
    visit.actor.require(Permission.MANAGE_LMS)
    return visit.form_page("teaching/lti/platform.html", None, platform=None)


@router.post("/new")
def register_platform(visit: CurrentVisit) -> Response:
    visit.actor.require(Permission.MANAGE_LMS)
    try:
        new = validated(NewPlatform, **_fields(visit.form), issuer=visit.form.text("issuer"))
        platforms.register(visit.context.database, visit.actor, new)
    except MENDABLE as error:
        return visit.form_page("teaching/lti/platform.html", error, platform=None)
    return visit.redirect(HOME, visit.say("The platform is registered."))


@router.get("/{platform_id}")
def platform_page(visit: CurrentVisit, platform_id: Id, page: Paging) -> Response:
    return _platform(visit, platform_id, page)


@router.post("/{platform_id}")
def change_platform(visit: CurrentVisit, platform_id: Id, page: Paging) -> Response:
    form = visit.form
    try:
        change = validated(PlatformChange, **_fields(form), version=form.text("version"))
        platforms.change_platform(visit.context.database, visit.actor, platform_id, change)
    except MENDABLE as error:
        return _platform(visit, platform_id, page, error)
    return visit.redirect(visit.path, visit.say("It is saved."))


@router.post("/{platform_id}/delete")
def delete_platform(visit: CurrentVisit, platform_id: Id) -> Response:
    platforms.delete_platform(visit.context.database, visit.actor, platform_id)
    return visit.redirect(HOME, visit.say("The platform is deleted."))


def _fields(form: Form) -> dict[str, object]:
    return {
        **{name: form.text(name) for name in TEXTS},
        **{name: list(filter(str.strip, form.text(name).splitlines())) for name in LISTS},
        **{name: name in form for name in SWITCHES},
    }


def _overview(visit: Visit, origin: str, invitation: InvitationView | None = None) -> Response:
    database, actor = visit.context.database, visit.actor
    return visit.page(
        "teaching/lti/platforms.html",
        tool=registration.get_tool(actor, origin),
        platforms=every(platforms.list_platforms, database, actor),
        keys=every(keys.list_keys, database, actor),
        invitation=invitation,
    )


def _platform(
    visit: Visit, platform_id: int, page: PageRequest, error: GridjudgeError | None = None
) -> Response:
    database, actor = visit.context.database, visit.actor
    return visit.form_page(
        "teaching/lti/platform.html",
        error,
        platform=platforms.get_platform(database, actor, platform_id),
        links=course_links.list_links(database, actor, page, platform_id=platform_id),
    )
