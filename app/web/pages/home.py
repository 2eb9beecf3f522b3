"""The first page."""

from collections import defaultdict
from datetime import datetime

from fastapi import APIRouter, Response

from app.domain.deadlines import AssignmentState
from app.domain.permissions import CourseRole
from app.services.core.paging import PageRequest, every
from app.services.grading import assignments, gradebook
from app.services.grading.assignment_views import AssignmentView, ScoreView
from app.services.problems import listing
from app.services.problems.search import ProblemFilter
from app.services.submissions import standings
from app.web.dependencies import CurrentVisit
from app.web.visit import Visit

router = APIRouter()

PROBLEMS_ON_A_PAGE = 50


@router.get("/")
def home_page(
    visit: CurrentVisit, q: str = "", tag: str = "", tried: str = "", cursor: str | None = None
) -> Response:
    context, actor = visit.context, visit.actor
    reached = standings.own_standings(context, actor)
    wanted = ProblemFilter(q, [tag], reached if tried else None)
    listed = listing.find_problems(context, actor, wanted)
    own = _own_assignments(visit)
    earned: defaultdict[str, list[tuple[AssignmentView, ScoreView]]] = defaultdict(list)
    for assignment in own:
        for cell in assignment.scores or ():
            if assignment.state is not AssignmentState.UPCOMING and not cell.counts_in:
                earned[cell.problem].append((assignment, cell))
    graded = {each.course for each in own if each.scores is not None}
    return visit.page(
        "home.html",
        assignments=[each for each in own if each.state is not AssignmentState.CLOSED],
        closed=[each for each in reversed(own) if each.state is AssignmentState.CLOSED],
        totals=[
            (each, gradebook.own_row(context, actor.in_course(each.slug)))
            for each in visit.courses
            if each.slug in graded and not actor.restrictions.is_locked_down
        ],
        listed=listed,
        problems=listed.summaries(PageRequest(PROBLEMS_ON_A_PAGE, cursor)),
        standings=reached,
        earned=earned,
    )


def _own_assignments(visit: Visit) -> list[AssignmentView]:
    """Of the courses that they take, and of the one that they teach in. The most pressing first."""

    def urgency(assignment: AssignmentView) -> tuple[bool, datetime]:
        return assignment.state is AssignmentState.UPCOMING, assignment.due_at

    slugs = [
        each.slug
        for each in visit.courses
        if each.role is CourseRole.STUDENT or each.slug == visit.actor.course
    ]
    listed = (
        every(assignments.list_assignments, visit.context, visit.actor.in_course(slug))
        for slug in slugs
    )
    return sorted((each for course in listed for each in course), key=urgency)
