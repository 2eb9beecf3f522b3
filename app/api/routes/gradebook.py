"""Scores, and what rejudges did to them."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response

from app.api.dependencies import AppContext, Caller, Paging, Slug
from app.api.routes.assignments import AssignmentSlug
from app.http.bodies import attachment
from app.http.parameters import Id
from app.services.core.paging import Page
from app.services.grading import gradebook, gradebook_files
from app.services.grading.gradebook import CourseRow, GradeRow
from app.services.grading.gradebook_files import CSV_TYPE, XLSX_TYPE, FileFormat
from app.services.submissions import rejudge_reports
from app.services.submissions.rejudge_reports import ChangeView, RejudgeReport

router = APIRouter(tags=["gradebook"])

Format = Annotated[
    Literal["json", "csv", "excel-csv", "xlsx"], Query(description="A file holds all rows.")
]
FILES: dict[int | str, dict[str, Any]] = {200: {"content": {CSV_TYPE: {}, XLSX_TYPE: {}}}}


@router.get("/assignments/{slug}/gradebook", response_model=Page[GradeRow], responses=FILES)
def read_gradebook(
    context: AppContext, caller: Caller, slug: AssignmentSlug, page: Paging, format: Format = "json"
) -> Page[GradeRow] | Response:
    """For instructors. Lists every student who has the assignment."""
    if format == "json":
        return gradebook.assignment_page(context, caller, slug, page)
    return attachment(*gradebook_files.assignment_file(context, caller, slug, FileFormat(format)))


@router.get("/gradebook", response_model=Page[CourseRow], responses=FILES)
def read_course_gradebook(
    context: AppContext, caller: Caller, page: Paging, format: Format = "json"
) -> Page[CourseRow] | Response:
    """For instructors. Each student's totals in all assignments."""
    if format == "json":
        return gradebook.course_page(context, caller, page)
    return attachment(*gradebook_files.course_file(context, caller, FileFormat(format)))


@router.get("/problems/{slug}/rejudges")
def list_rejudges(
    context: AppContext, caller: Caller, slug: Slug, page: Paging
) -> Page[RejudgeReport]:
    """For instructors. Newest first."""
    return rejudge_reports.list_rejudges(context, caller, slug, page)


@router.get("/rejudges/{rejudge_id}")
def get_rejudge(context: AppContext, caller: Caller, rejudge_id: Id) -> RejudgeReport:
    """For instructors."""
    return rejudge_reports.get_rejudge(context, caller, rejudge_id)


@router.get("/rejudges/{rejudge_id}/changes")
def list_changes(
    context: AppContext, caller: Caller, rejudge_id: Id, page: Paging
) -> Page[ChangeView]:
    """For instructors. The submissions whose verdict or score has changed so far."""
    return rejudge_reports.list_changes(context, caller, rejudge_id, page)
