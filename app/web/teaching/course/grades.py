"""The gradebooks: of one assignment, and of the whole course."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean, median
from typing import Any, TypeVar

from fastapi import APIRouter, Response

from app.domain.errors import ForbiddenError
from app.domain.lms_ids import Lms, LmsMatch
from app.domain.people import search_key
from app.http.bodies import attachment
from app.services.grading import (
    assignments,
    counted_sources,
    gradebook,
    gradebook_files,
    grading_queue,
    lms_files,
)
from app.services.grading.assignment_views import ScoreView
from app.services.grading.gradebook import AssignmentTotal, CourseRow, GradeRow, StudentRow
from app.services.grading.gradebook_files import FileFormat
from app.services.grading.lms_files import Export
from app.web.dependencies import CurrentVisit, filtered_by
from app.web.teaching.course import choices
from app.web.visit import Visit

Row = TypeVar("Row", bound=StudentRow)

router = APIRouter(prefix="/teach/assignments")

FILTERS = filtered_by("search", "section", "show", "order")
BANDS = 5
ORDERS: dict[str, Callable[[StudentRow], float]] = {
    "highest": lambda row: -row.total,
    "lowest": lambda row: row.total,
}
GROUPS: dict[str, Callable[[GradeRow], bool]] = {
    "missing": lambda row: not any(cell.attempts for cell in row.scores),
    "late": lambda row: any(cell.late_days for cell in row.scores),
    "flagged": lambda row: any(map(_is_flagged, row.scores)),
}
COURSE_GROUPS: dict[str, Callable[[CourseRow], bool]] = {
    "flagged": lambda row: any(map(_is_flagged, row.assignments)),
}


@router.get("/_gradebook", dependencies=FILTERS)
def course_page(visit: CurrentVisit) -> Response:
    rows = gradebook.course_page(visit.context, visit.actor).items
    return visit.page(
        "teaching/course/course_grades.html",
        assignments=choices.all_assignments(visit),
        **_listing(visit, rows, COURSE_GROUPS),
    )


@router.get("/_gradebook/download")
def download_course(
    visit: CurrentVisit, format: FileFormat | Lms = FileFormat.XLSX, match: LmsMatch | None = None
) -> Response:
    if isinstance(format, Lms):
        return attachment(*lms_files.file(visit.context, visit.actor, Export(format, match)))
    return attachment(*gradebook_files.course_file(visit.context, visit.actor, format))


@router.get("/_gradebook/lms")
def course_lms_page(
    visit: CurrentVisit, format: Lms = Lms.CANVAS, match: LmsMatch | None = None
) -> Response:
    return lms_page(visit, Export(format, match))


@router.get("/{slug}", dependencies=FILTERS)
def assignment_page(visit: CurrentVisit, slug: str) -> Response:
    assignment = assignments.get_assignment(visit.context, visit.actor, slug)
    try:
        rows = gradebook.assignment_page(visit.context, visit.actor, slug).items
    except ForbiddenError as error:  # an assistant, before an exam opens
        return visit.redirect(f"{visit.path}/extensions", warning=visit.explain(error))
    listing = _listing(visit, rows, GROUPS)
    totals = [row.total for row in listing["rows"] if row.max_total]
    return visit.page(
        "teaching/course/grades.html",
        assignment=assignment,
        cells=[cell for row in rows for cell in row.scores],
        submitted=sum(not GROUPS["missing"](row) for row in listing["rows"]),
        mean=fmean(totals) if totals else None,
        median=median(totals) if totals else None,
        ungraded=len(grading_queue.waiting_in(rows)),
        bands=bands(totals, assignment.max_total),
        **listing,
    )


@router.get("/{slug}/download")
def download_assignment(
    visit: CurrentVisit,
    slug: str,
    format: FileFormat | Lms = FileFormat.XLSX,
    match: LmsMatch | None = None,
) -> Response:
    if isinstance(format, Lms):
        return attachment(*lms_files.file(visit.context, visit.actor, Export(format, match, slug)))
    file = gradebook_files.assignment_file(visit.context, visit.actor, slug, format)
    return attachment(*file)


@router.get("/{slug}/lms")
def assignment_lms_page(
    visit: CurrentVisit, slug: str, format: Lms = Lms.CANVAS, match: LmsMatch | None = None
) -> Response:
    return lms_page(visit, Export(format, match, slug))


@router.get("/{slug}/sources")
def download_sources(visit: CurrentVisit, slug: str) -> Response:
    return attachment(*counted_sources.as_zip(visit.context, visit.actor, slug), "application/zip")


def lms_page(visit: Visit, export: Export) -> Response:
    """At `lms` below a gradebook's own address, beside its `download`."""
    return visit.page(
        "teaching/course/lms_file.html",
        export=export,
        preview=lms_files.preview(visit.context, visit.actor, export),
        source=visit.path.removesuffix("/lms"),
    )


def bands(totals: Sequence[float], most: float) -> list[tuple[str, int]]:
    """How many totals are in each fifth of the range. Full marks are a band of their own."""
    labels = [f"{round(most * band / BANDS, 2):g}–" for band in range(BANDS)] + [f"{most:g}"]
    found = [BANDS if total >= most else int(total * BANDS / most) for total in totals]
    return [(label, found.count(band)) for band, label in enumerate(labels)]


def _is_flagged(part: ScoreView | AssignmentTotal) -> bool:
    return bool(part.older_revision or part.pending or part.judge_errors)


def _listing(
    visit: Visit, rows: Sequence[Row], groups: Mapping[str, Callable[[Row], bool]]
) -> dict[str, Any]:
    """A class fits on one page, where the browser's own search finds anybody."""
    query = visit.request.query_params
    section, search = query.get("section"), search_key(query.get("search", "")).split()
    group = groups.get(choices.chosen(visit, "show", groups))
    shown = [
        row
        for row in sorted(rows, key=lambda row: (row.section, row.user))
        if not section or section in row.sections
        if all(word in search_key(row.user, row.name) for word in search)
        if group is None or group(row)
    ]
    if order := choices.chosen(visit, "order", ORDERS):
        shown.sort(key=ORDERS[order])
    sections = sorted({name for row in rows for name in row.sections})
    return {"rows": shown, "class_size": len(rows), "sections": sections, "groups": list(groups)}
