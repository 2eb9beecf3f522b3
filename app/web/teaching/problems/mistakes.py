"""The groups of wrong programs that fail alike, each with a form for its hint."""

from functools import partial

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError
from app.http.errors import validated
from app.http.parameters import Id
from app.services.core.paging import PageRequest
from app.services.grids import inline_drawings
from app.services.reports import mistake_groups
from app.services.reports.mistake_groups import MOST_HINT_CHARACTERS, TaughtHint
from app.web.dependencies import CurrentVisit
from app.web.teaching.problems.frame import address, problem_page
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/problems/{slug}/mistakes")

GROUPS_PER_PAGE = 10


@router.get("")
def mistakes_page(visit: CurrentVisit, slug: str, cursor: str | None = None) -> Response:
    return _groups(visit, slug, cursor)


@router.post("")
def start_grouping(visit: CurrentVisit, slug: str) -> Response:
    try:
        mistake_groups.start(visit.context, visit.actor, slug)
    except MENDABLE as error:
        return _groups(visit, slug, None, error)
    return visit.redirect(address(slug, "/mistakes"))


@router.post("/forget")
def forget_groups(visit: CurrentVisit, slug: str) -> Response:
    mistake_groups.forget(visit.context, visit.actor, slug)
    return visit.redirect(address(slug, "/mistakes"))


@router.post("/{group_id}")
def teach_hint(visit: CurrentVisit, slug: str, group_id: Id, cursor: str | None = None) -> Response:
    """An empty text removes the hint. The cursor is of the page that the form is on."""
    text = visit.form.text(f"hint-{group_id}").strip()
    query = f"?cursor={first}" if (first := PageRequest(cursor=cursor).last_key) else ""
    try:
        hint = validated(TaughtHint, text=text.replace("\r\n", "\n")) if text else None
        mistake_groups.set_hint(visit.context, visit.actor, slug, group_id, hint)
    except MENDABLE as error:
        return _groups(visit, slug, cursor, error)
    return visit.redirect(address(slug, f"/mistakes{query}#group-{group_id}"))


def _groups(
    visit: Visit, slug: str, cursor: str | None, error: GridjudgeError | None = None
) -> Response:
    context, actor = visit.context, visit.actor
    groups = mistake_groups.list_groups(context, actor, slug, PageRequest(GROUPS_PER_PAGE, cursor))
    draw = partial(inline_drawings.of_counterexample, context, actor, slug)
    return problem_page(
        visit,
        slug,
        "mistakes",
        error,
        groups=groups,
        cursor=int(cursor or 0),
        drawings={each.id: draw(each.counterexample) for each in groups.items},
        most_characters=MOST_HINT_CHARACTERS,
    )
