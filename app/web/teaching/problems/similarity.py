"""Pairs of sources that resemble each other, and one pair side by side."""

from collections.abc import Iterable
from typing import Annotated

from fastapi import APIRouter, Query, Response

from app.services.reports import similarity
from app.similarity.ranking import LOWEST_SCORE
from app.similarity.tiling import Lines
from app.web import times
from app.web.dependencies import CurrentVisit, Paging
from app.web.teaching.problems.frame import assignments_with, problem_page
from app.web.visit import MENDABLE

router = APIRouter(prefix="/problems/{slug}/similarity")


@router.get("")
def similarity_page(
    visit: CurrentVisit,
    slug: str,
    page: Paging,
    threshold: Annotated[float, Query(ge=LOWEST_SCORE, le=100)] = similarity.DEFAULT_THRESHOLD,
    assignment: str = "",
    since: str = "",
    earlier_terms: bool = False,
) -> Response:
    report, refusal = None, None
    try:
        start = times.read_time(since, visit.zone) if since else None
        report = similarity.report(
            visit.context,
            visit.actor,
            slug,
            page,
            threshold,
            assignment or None,
            start,
            course=visit.actor.course if visit.has_several_courses else None,
            earlier_terms=earlier_terms,
        )
    except MENDABLE as error:
        refusal = error
    return problem_page(
        visit,
        slug,
        "similarity",
        refusal,
        report=report,
        assignments=assignments_with(visit, slug),
        wanted={
            "threshold": threshold,
            "assignment": assignment,
            "since": since,
            "earlier_terms": earlier_terms,
        },
        lowest=LOWEST_SCORE,
    )


@router.get("/pair")
def pair_page(visit: CurrentVisit, slug: str, left: str, right: str) -> Response:
    pair = similarity.pair(visit.context, visit.actor, slug, left, right)
    matches = sorted(pair.matches, key=lambda each: (each.left.file, each.left.first))
    return problem_page(
        visit,
        slug,
        "pair",
        pair=pair,
        matches=matches,
        left_marks=_marks(each.left for each in matches),
        right_marks=_marks(each.right for each in matches),
    )


def _marks(stretches: Iterable[Lines]) -> dict[tuple[int, int], int]:
    """The number of the match, from 1, by file and line."""
    return {
        (lines.file, line): number
        for number, lines in enumerate(stretches, start=1)
        for line in range(lines.first, lines.last + 1)
    }
