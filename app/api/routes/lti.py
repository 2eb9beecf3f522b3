"""Registering learning management systems, the judge's keys, and the links between courses."""

from typing import Annotated

from fastapi import APIRouter, Query

from app.api.dependencies import AppContext, Caller, Paging
from app.db.base import MAX_ID
from app.http.addresses import OwnOrigin
from app.http.parameters import Id
from app.services.core.paging import Page
from app.services.lms import course_links, keys, platforms, registration
from app.services.lms.course_links import LinkChange, LinkView
from app.services.lms.keys import KeyView
from app.services.lms.platforms import NewPlatform, PlatformChange, PlatformView
from app.services.lms.registration import InvitationView, ToolView

router = APIRouter(prefix="/lti", tags=["lms"])


@router.get("/tool")
def get_tool(caller: Caller, origin: OwnOrigin) -> ToolView:
    """What to enter in an LMS. For administrators."""
    return registration.get_tool(caller, origin)


@router.get("/platforms")
def list_platforms(context: AppContext, caller: Caller, page: Paging) -> Page[PlatformView]:
    """For administrators."""
    return platforms.list_platforms(context.database, caller, page)


@router.post("/platforms", status_code=201)
def register_platform(context: AppContext, caller: Caller, new: NewPlatform) -> PlatformView:
    """For administrators."""
    return platforms.register(context.database, caller, new)


@router.get("/platforms/{platform_id}")
def get_platform(context: AppContext, caller: Caller, platform_id: Id) -> PlatformView:
    """For administrators."""
    return platforms.get_platform(context.database, caller, platform_id)


@router.patch("/platforms/{platform_id}")
def change_platform(
    context: AppContext, caller: Caller, platform_id: Id, change: PlatformChange
) -> PlatformView:
    """For administrators."""
    return platforms.change_platform(context.database, caller, platform_id, change)


@router.delete("/platforms/{platform_id}", status_code=204)
def delete_platform(context: AppContext, caller: Caller, platform_id: Id) -> None:
    """With its links. Accounts, courses and grades stay. For administrators."""
    platforms.delete_platform(context.database, caller, platform_id)


@router.post("/invitations", status_code=201)
def invite_platform(context: AppContext, caller: Caller, origin: OwnOrigin) -> InvitationView:
    """A one-time address for dynamic registration, in place of any earlier. For administrators."""
    return registration.invite(context.database, caller, origin)


@router.get("/keys")
def list_keys(context: AppContext, caller: Caller, page: Paging) -> Page[KeyView]:
    """Those that are published. The first signs. For administrators."""
    return keys.list_keys(context.database, caller, page)


@router.post("/keys", status_code=201)
def rotate_key(context: AppContext, caller: Caller) -> KeyView:
    """Makes the key that signs from now on. For administrators."""
    return keys.rotate(context.database, caller)


@router.delete("/keys/{kid}", status_code=204)
def withdraw_key(context: AppContext, caller: Caller, kid: str) -> None:
    """Stops publishing a replaced key at once. For administrators."""
    keys.withdraw(context.database, caller, kid)


@router.get("/courses")
def list_lms_courses(
    context: AppContext,
    caller: Caller,
    page: Paging,
    course: str | None = None,
    platform_id: Annotated[int | None, Query(ge=1, le=MAX_ID)] = None,
) -> Page[LinkView]:
    """The LMSs' courses whose link you may change."""
    return course_links.list_links(
        context.database, caller, page, course=course, platform_id=platform_id
    )


@router.patch("/courses/{link_id}")
def link_lms_course(
    context: AppContext, caller: Caller, link_id: Id, change: LinkChange
) -> LinkView:
    """Links it to another course, or unlinks it."""
    return course_links.change_link(context.database, caller, link_id, change)


@router.post("/courses/{link_id}/new-course", status_code=201)
def link_new_course(context: AppContext, caller: Caller, link_id: Id) -> LinkView:
    """Makes an empty course, and links it to that."""
    return course_links.link_new_course(context.database, caller, link_id)
