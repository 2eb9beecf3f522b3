"""Sources that resemble each other."""

from typing import Annotated

from fastapi import APIRouter, Query

from app.api.dependencies import AppContext, Caller, Paging, Slug
from app.services.core.moments import Moment
from app.services.reports import similarity
from app.services.reports.similarity_views import PairView, SimilarityReport
from app.similarity.ranking import LOWEST_SCORE

router = APIRouter(tags=["similarity"])

Key = Annotated[str, Query(description="A submission's id, or a `key` from the report.")]
CourseSlug = Annotated[str | None, Query(description="Only its students, and its assignment.")]
Threshold = Annotated[float, Query(ge=LOWEST_SCORE, le=100, description="The lowest score shown.")]


@router.get("/problems/{slug}/similarity")
def report_similarity(
    context: AppContext,
    caller: Caller,
    slug: Slug,
    page: Paging,
    threshold: Threshold = similarity.DEFAULT_THRESHOLD,
    assignment: Annotated[str | None, Query(description="Only what counts for it.")] = None,
    since: Moment | None = None,
    course: CourseSlug = None,
    earlier_terms: Annotated[
        bool, Query(description="Also against the course's earlier terms.")
    ] = False,
) -> SimilarityReport:
    """For instructors. The most alike come first. A score is a reason to look, not a finding."""
    return similarity.report(
        context,
        caller,
        slug,
        page,
        threshold,
        assignment,
        since,
        course=course,
        earlier_terms=earlier_terms,
    )


@router.get("/problems/{slug}/similarity/pair")
def compare_pair(
    context: AppContext,
    caller: Caller,
    slug: Slug,
    left: Key,
    right: Key,
    course: CourseSlug = None,
) -> PairView:
    """For instructors. Both sources, and the lines that match."""
    return similarity.pair(context, caller, slug, left, right, course)
