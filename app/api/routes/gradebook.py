"""Gradebooks, their frozen copies, and the sources that count."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response

from app.api.dependencies import AppContext, Caller, Paging
from app.api.routes.assignments import AssignmentSlug
from app.domain.lms_ids import Lms, LmsMatch
from app.http.bodies import attachment
from app.http.parameters import Id
from app.services.core.paging import Page
from app.services.grading import counted_sources, gradebook, gradebook_files, lms_files, snapshots
from app.services.grading.gradebook import CourseRow, GradeRow
from app.services.grading.gradebook_files import CSV_TYPE, XLSX_TYPE, FileFormat
from app.services.grading.lms_files import Export, LmsPreview
from app.services.grading.snapshots import FrozenRow, NewSnapshot, SnapshotView

router = APIRouter(tags=["gradebook"])

Format = Annotated[
    Literal["json", "csv", "excel-csv", "xlsx", "canvas", "moodle"],
    Query(description="A file holds all rows."),
]
MatchBy = Annotated[
    LmsMatch | None, Query(description="What Canvas or Moodle is to find students by.")
]
ZIP_TYPE = "application/zip"
FILES: dict[int | str, dict[str, Any]] = {200: {"content": {CSV_TYPE: {}, XLSX_TYPE: {}}}}


@router.get("/assignments/{slug}/gradebook", response_model=Page[GradeRow], responses=FILES)
def read_gradebook(
    context: AppContext,
    caller: Caller,
    slug: AssignmentSlug,
    page: Paging,
    format: Format = "json",
    match: MatchBy = None,
) -> Page[GradeRow] | Response:
    """For instructors. Lists every student who has the assignment."""
    if format == "json":
        return gradebook.assignment_page(context, caller, slug, page)
    if format in list(Lms):
        return attachment(*lms_files.file(context, caller, Export(Lms(format), match, slug)))
    return attachment(*gradebook_files.assignment_file(context, caller, slug, FileFormat(format)))


@router.get("/gradebook", response_model=Page[CourseRow], responses=FILES)
def read_course_gradebook(
    context: AppContext,
    caller: Caller,
    page: Paging,
    format: Format = "json",
    match: MatchBy = None,
) -> Page[CourseRow] | Response:
    """For instructors. Each student's totals in all assignments."""
    if format == "json":
        return gradebook.course_page(context, caller, page)
    if format in list(Lms):
        return attachment(*lms_files.file(context, caller, Export(Lms(format), match)))
    return attachment(*gradebook_files.course_file(context, caller, FileFormat(format)))


@router.get("/gradebook/lms")
def preview_lms_file(
    context: AppContext,
    caller: Caller,
    format: Lms = Lms.CANVAS,
    match: MatchBy = None,
    assignment: str | None = None,
    snapshot: Annotated[int | None, Query(ge=1, lt=2**63)] = None,
) -> LmsPreview:
    """For staff. Whom a file for Canvas or Moodle leaves out, and which grades it holds back."""
    return lms_files.preview(context, caller, Export(format, match, assignment, snapshot))


@router.get("/grades")
def read_own_grades(context: AppContext, caller: Caller) -> CourseRow:
    """A student's own total, and how it is made up."""
    return gradebook.own_row(context, caller)


@router.get(
    "/assignments/{slug}/sources",
    response_class=Response,
    responses={200: {"content": {ZIP_TYPE: {}}}},
)
def download_sources(context: AppContext, caller: Caller, slug: AssignmentSlug) -> Response:
    """For staff. A zip of the submissions that count."""
    return attachment(*counted_sources.as_zip(context, caller, slug), ZIP_TYPE)


@router.post("/gradebook/snapshots", status_code=201)
def freeze_grades(context: AppContext, caller: Caller, new: NewSnapshot) -> SnapshotView:
    """For instructors. Keeps a copy of the course's gradebook as it is now."""
    return snapshots.freeze(context, caller, new)


@router.get("/gradebook/snapshots")
def list_snapshots(context: AppContext, caller: Caller, page: Paging) -> Page[SnapshotView]:
    """For instructors. Newest first."""
    return snapshots.list_snapshots(context, caller, page)


@router.get("/gradebook/snapshots/{snapshot_id}", response_model=Page[FrozenRow], responses=FILES)
def read_snapshot(
    context: AppContext,
    caller: Caller,
    snapshot_id: Id,
    page: Paging,
    format: Format = "json",
    match: MatchBy = None,
) -> Page[FrozenRow] | Response:
    """For instructors."""
    if format == "json":
        return snapshots.snapshot_page(context, caller, snapshot_id, page)
    if format in list(Lms):
        export = Export(Lms(format), match, snapshot=snapshot_id)
        return attachment(*lms_files.file(context, caller, export))
    return attachment(*snapshots.snapshot_file(context, caller, snapshot_id, FileFormat(format)))
