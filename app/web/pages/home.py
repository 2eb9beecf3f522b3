"""The first page, and an assignment."""

from datetime import datetime
from functools import partial

from fastapi import APIRouter, Response

from app.domain.deadlines import AssignmentState
from app.services.grading import assignments
from app.services.grading.assignment_views import AssignmentView
from app.services.problems import catalog
from app.services.submissions import standings
from app.web.dependencies import CurrentVisit, every
from app.web.visit import Visit

router = APIRouter()


@router.get("/")
def home_page(visit: CurrentVisit) -> Response:
    own = own_assignments(visit)
    return visit.page(
        "home.html",
        assignments=[each for each in own if each.state is not AssignmentState.CLOSED],
        closed=[each for each in reversed(own) if each.state is AssignmentState.CLOSED],
        problems=catalog.titles(visit.context, visit.actor),
        standings=standings.own_standings(visit.context, visit.actor),
    )


@router.get("/assignments/{slug}")
def assignment_page(visit: CurrentVisit, slug: str) -> Response:
    assignment = assignments.get_assignment(visit.context, visit.actor, slug)
    return visit.page("assignment.html", assignment=assignment)


def own_assignments(visit: Visit, running_with: str | None = None) -> list[AssignmentView]:
    """The most pressing first."""

    def urgency(assignment: AssignmentView) -> tuple[bool, datetime]:
        return assignment.state is AssignmentState.UPCOMING, assignment.due_at

    listed = every(
        partial(assignments.list_assignments, visit.context, visit.actor, running_with=running_with)
    )
    return sorted(listed, key=urgency)
