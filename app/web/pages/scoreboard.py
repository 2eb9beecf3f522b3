"""A contest's scoreboard, for a reader and for a projector, and its reveal."""

from datetime import datetime
from functools import lru_cache, partial
from types import SimpleNamespace
from typing import NamedTuple

from fastapi import APIRouter, Response
from markupsafe import Markup

from app.db.base import now
from app.domain.permissions import Permission
from app.domain.ranking import Cell, Rules
from app.http.errors import validated
from app.http.limiters import scoreboard_readers
from app.http.shared_bodies import SharedBody
from app.services.grading.scoreboards import freezes, reading, resolving
from app.services.grading.scoreboards.boards import Board, Row
from app.services.grading.scoreboards.reading import Reading
from app.services.grading.scoreboards.views import Reveal
from app.web import templating
from app.web.dependencies import CurrentVisit
from app.web.parts import asks_for_part
from app.web.visit import Visit

router = APIRouter(prefix="/assignments/{slug}/scoreboard")

# Between two requests of a page. Students are many, and staff few.
STUDENT_SECONDS, STAFF_SECONDS = 5, 1


class Setting(NamedTuple):
    """Besides the board, all that the shared part of the page depends on."""

    language: str
    address: str
    every: int
    on_projector: bool
    is_true: bool
    frozen: bool
    withheld: bool
    frozen_cells: int
    is_revealing: bool


class Ending(NamedTuple):
    """The rest of the live part, which is rendered for each reader."""

    own: Row | None
    # For staff, while some students have more time than the rest.
    overtime: int
    # While it runs on one clock for all.
    ends_at: datetime | None


@router.get("")
@scoreboard_readers.limit
def scoreboard_page(visit: CurrentVisit, slug: str, view: str = "") -> Response:
    return _show(visit, slug, public=view == "public", on_projector=False)


@router.get("/projector")
@scoreboard_readers.limit
def projector_page(visit: CurrentVisit, slug: str) -> Response:
    return _show(visit, slug, public=True, on_projector=True)


@router.post("/reveal")
def reveal(visit: CurrentVisit, slug: str) -> Response:
    wanted = validated(Reveal, action=visit.form.text("step", "next"))
    resolving.reveal(visit.context, visit.actor, slug, wanted)
    if asks_for_part(visit.request):
        return Response(status_code=204)
    return visit.redirect(f"{visit.base}/assignments/{slug}/scoreboard?view=public")


def _show(visit: Visit, slug: str, *, public: bool, on_projector: bool) -> Response:
    is_part, is_staff = asks_for_part(visit.request), visit.actor.may(Permission.VIEW_GRADES)
    found = reading.read(visit.context, visit.actor, slug, public=public, may_lag=is_part)
    summary, address = found.summary, f"{visit.base}/assignments/{found.contest.slug}/scoreboard"
    setting = Setting(
        visit.language,
        address + ("/projector" if on_projector else "?view=public" if public else ""),
        STAFF_SECONDS if is_staff else STUDENT_SECONDS,
        on_projector,
        summary.view == "true",
        summary.frozen,
        summary.withheld,
        summary.frozen_cells,
        summary.steps > 0,
    )
    shared = _shared_part(found.board, setting)
    ending = _ending(found, is_staff=is_staff, on_projector=on_projector)
    render_ending = partial(_render, "end", found.board, setting, **ending._asdict())
    if is_part:
        return shared.answer(visit.request, render_ending, ending)
    return visit.page(
        "projector.html" if on_projector else "scoreboard.html",
        contest=found.contest,
        summary=summary,
        address=address,
        live_part=Markup(shared.text + render_ending()),
        may_reveal=freezes.has_freeze(found.contest)
        and visit.actor.may(Permission.MANAGE_ASSIGNMENTS),
    )


def _ending(found: Reading, *, is_staff: bool, on_projector: bool) -> Ending:
    contest, moment = found.contest, now()
    is_running = contest.opens_at <= moment <= contest.due_at
    has_one_clock = not (contest.duration_minutes or contest.section_deadlines)
    return Ending(
        None if on_projector else found.own,
        found.summary.competing if is_staff and moment > contest.due_at else 0,
        contest.due_at if on_projector and is_running and has_one_clock else None,
    )


@lru_cache(maxsize=16)
def _shared_part(board: Board, setting: Setting) -> SharedBody:
    return SharedBody(_render("start", board, setting), "text/html")


def _render(part: str, board: Board, setting: Setting, **values: object) -> str:
    """Without the visit, so that nothing of one reader can get into what others are sent."""
    return templating.render(
        f"parts/scoreboard_{part}.html",
        visit=SimpleNamespace(language=setting.language),
        board=board,
        cells_of=partial(_cells, board.rules, setting.language),
        **setting._asdict(),
        **values,
    )


@lru_cache(maxsize=2048)
def _cells(rules: Rules, language: str, cells: tuple[Cell, ...]) -> Markup:
    """Few rows change from one board to the next."""
    reader = SimpleNamespace(language=language)
    return Markup(
        templating.render("parts/scoreboard_cells.html", visit=reader, rules=rules, cells=cells)
    )
