"""For instructors: wrong programs that fail alike, and one hint for all of them."""

from fastapi import APIRouter

from app.api.dependencies import AppContext, Caller, Paging, Slug
from app.http.parameters import Id
from app.services.reports import mistake_groups
from app.services.reports.mistake_groups import GroupingProgress, GroupsView, GroupView, TaughtHint

router = APIRouter(tags=["mistake groups"])
GROUPS = "/problems/{slug}/mistakes/groups"
HINT = GROUPS + "/{group_id}/hint"


@router.post(GROUPS, status_code=202)
def start_grouping(context: AppContext, caller: Caller, slug: Slug) -> GroupingProgress:
    """Groups the wrong programs so far in the background, and later ones as they come."""
    return mistake_groups.start(context, caller, slug)


@router.get(GROUPS)
def list_mistake_groups(
    context: AppContext, caller: Caller, slug: Slug, page: Paging
) -> GroupsView:
    """The groups with the most students first."""
    return mistake_groups.list_groups(context, caller, slug, page)


@router.delete(GROUPS, status_code=204)
def forget_mistake_groups(context: AppContext, caller: Caller, slug: Slug) -> None:
    """Drops the groups and their hints, and stops grouping."""
    mistake_groups.forget(context, caller, slug)


@router.put(HINT)
def teach_hint(
    context: AppContext, caller: Caller, slug: Slug, group_id: Id, hint: TaughtHint
) -> GroupView:
    """Every student whose program fails this way gets it, now or later."""
    return mistake_groups.set_hint(context, caller, slug, group_id, hint)


@router.delete(HINT, status_code=204)
def remove_taught_hint(context: AppContext, caller: Caller, slug: Slug, group_id: Id) -> None:
    mistake_groups.set_hint(context, caller, slug, group_id, None)
